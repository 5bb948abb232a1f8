// The macros that go with our functions, once <math.h> has been read.
#pragma once

// What our ilogb returns.
#undef FP_ILOGB0
#undef FP_ILOGBNAN
#define FP_ILOGB0 (-2147483647 - 1)
#define FP_ILOGBNAN (-2147483647 - 1)
