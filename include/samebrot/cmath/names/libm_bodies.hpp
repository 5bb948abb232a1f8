// Defines what libm.hpp declares, and C's complex functions beside it.
#pragma once

#include "samebrot/cmath/complex.hpp"
#include "samebrot/cmath/names/effects.hpp"
#include "samebrot/cmath/names/libm.hpp"

namespace samebrot::libm {

SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE, double)
SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE_F, float)

#if defined(__GNUC__)
// nvcc has no such type on the device.
#if defined(SAMEBROT_CMATH_CLANG)
#define SAMEBROT_CMATH_C99 static SAMEBROT_HOST_DEVICE inline
#else
#define SAMEBROT_CMATH_C99 static inline
#endif

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_CMATH_CONVERSIONS(Real)                                            \
  SAMEBROT_CMATH_C99 detail::annex_g::Complex<Real> from_c99(__complex__ Real z) {  \
    return {__real__ z, __imag__ z};                                                \
  }                                                                                 \
  SAMEBROT_CMATH_C99 __complex__ Real to_c99(detail::annex_g::Complex<Real> from) { \
    __complex__ Real z;                                                             \
    __real__ z = detail::with_one_nan(from.x);                                      \
    __imag__ z = detail::with_one_nan(from.y);                                      \
    return z;                                                                       \
  }
#define SAMEBROT_CMATH_DEFINE_C99(Real, suffix, name)                                        \
  SAMEBROT_CMATH_C99 __complex__ Real builtin_c##name##suffix(__complex__ Real z) noexcept { \
    return to_c99(SAMEBROT_CMATH_CALL_COMPLEX(name, (from_c99(z))));                         \
  }
#define SAMEBROT_CMATH_DEFINE_BOTH_C99(unused, name) \
  SAMEBROT_CMATH_DEFINE_C99(double, , name) SAMEBROT_CMATH_DEFINE_C99(float, f, name)
#define SAMEBROT_CMATH_DEFINE_OTHER_C99(Real, suffix)                                     \
  SAMEBROT_CMATH_C99 Real builtin_cabs##suffix(__complex__ Real z) noexcept {             \
    return SAMEBROT_CMATH_CALL_COMPLEX(abs, (from_c99(z)));                               \
  }                                                                                       \
  SAMEBROT_CMATH_C99 Real builtin_carg##suffix(__complex__ Real z) noexcept {             \
    return SAMEBROT_CMATH_CALL_COMPLEX(arg, (from_c99(z)));                               \
  }                                                                                       \
  SAMEBROT_CMATH_C99 __complex__ Real builtin_cpow##suffix(__complex__ Real z,            \
                                                           __complex__ Real w) noexcept { \
    return to_c99(SAMEBROT_CMATH_CALL_COMPLEX(pow, (from_c99(z), from_c99(w))));          \
  }
// NOLINTEND(bugprone-macro-parentheses)

SAMEBROT_CMATH_CONVERSIONS(double)
SAMEBROT_CMATH_CONVERSIONS(float)
SAMEBROT_CMATH_COMPLEX(SAMEBROT_CMATH_DEFINE_BOTH_C99, )
SAMEBROT_CMATH_DEFINE_OTHER_C99(double, )
SAMEBROT_CMATH_DEFINE_OTHER_C99(float, f)
#endif

}  // namespace samebrot::libm
