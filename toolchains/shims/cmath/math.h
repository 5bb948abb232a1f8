// Stands in front of <math.h> on MinGW, so that samebrot/cmath.hpp takes its names no sooner than
// this.
#pragma GCC system_header

#if defined(SAMEBROT_CMATH_IS_WAITING)
extern "C++" {
#include "samebrot/cmath/names/replace.hpp"
}
#endif
#include_next <math.h>
