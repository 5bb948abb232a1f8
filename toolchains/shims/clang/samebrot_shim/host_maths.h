// Functions that nvcc offers to host code too, and clang only to the device.
#pragma once
#pragma GCC system_header

// No template argument fits this parameter, so max<int>(a, b) stays a call of std::max.
#define SAMEBROT_HOST \
  template <int&...>  \
  inline

#define SAMEBROT_EXTREMES(min, max, Result, A, B)                                              \
  SAMEBROT_HOST Result min(A a, B b) { return (Result)a < (Result)b ? (Result)a : (Result)b; } \
  SAMEBROT_HOST Result max(A a, B b) { return (Result)a > (Result)b ? (Result)a : (Result)b; }
#define SAMEBROT_INTEGER_EXTREMES(Signed, Unsigned)         \
  SAMEBROT_EXTREMES(min, max, Signed, Signed, Signed)       \
  SAMEBROT_EXTREMES(min, max, Unsigned, Unsigned, Unsigned) \
  SAMEBROT_EXTREMES(min, max, Unsigned, Signed, Unsigned)   \
  SAMEBROT_EXTREMES(min, max, Unsigned, Unsigned, Signed)
#define SAMEBROT_REAL_EXTREMES(Result, suffix, A, B)                                \
  SAMEBROT_HOST Result min(A a, B b) { return fmin##suffix((Result)a, (Result)b); } \
  SAMEBROT_HOST Result max(A a, B b) { return fmax##suffix((Result)a, (Result)b); }

SAMEBROT_INTEGER_EXTREMES(int, unsigned)
SAMEBROT_INTEGER_EXTREMES(long, unsigned long)
SAMEBROT_INTEGER_EXTREMES(long long, unsigned long long)
SAMEBROT_EXTREMES(umin, umax, unsigned, unsigned, unsigned)
SAMEBROT_EXTREMES(llmin, llmax, long long, long long, long long)
SAMEBROT_EXTREMES(ullmin, ullmax, unsigned long long, unsigned long long, unsigned long long)
SAMEBROT_REAL_EXTREMES(float, f, float, float)
SAMEBROT_REAL_EXTREMES(double, , double, double)
SAMEBROT_REAL_EXTREMES(double, , float, double)
SAMEBROT_REAL_EXTREMES(double, , double, float)

SAMEBROT_HOST float erfinv(float x) { return erfinvf(x); }
#ifdef __GLIBC__
SAMEBROT_HOST float exp10(float x) { return exp10f(x); }
SAMEBROT_HOST void sincos(float x, float* sine, float* cosine) { sincosf(x, sine, cosine); }
SAMEBROT_HOST float j0(float x) { return j0f(x); }
SAMEBROT_HOST float j1(float x) { return j1f(x); }
SAMEBROT_HOST float jn(int n, float x) { return jnf(n, x); }
SAMEBROT_HOST float y0(float x) { return y0f(x); }
SAMEBROT_HOST float y1(float x) { return y1f(x); }
SAMEBROT_HOST float yn(int n, float x) { return ynf(n, x); }
#endif

SAMEBROT_HOST unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
SAMEBROT_HOST unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
SAMEBROT_HOST unsigned long long __nv_bswap64(unsigned long long x) { return __builtin_bswap64(x); }

#undef SAMEBROT_REAL_EXTREMES
#undef SAMEBROT_INTEGER_EXTREMES
#undef SAMEBROT_EXTREMES
#undef SAMEBROT_HOST
