// The functions that samebrot/cmath.hpp replaces. Each list calls X(result, name, (parameters),
// (arguments)) for its functions, with R for the floating-point type. The underscores keep the
// parameters clear of a source's own macros.
#pragma once

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_CMATH_OF_1(X, R, name) X(R, name, (R _x), (_x))
#define SAMEBROT_CMATH_OF_2(X, R, name) X(R, name, (R _x, R _y), (_x, _y))
#define SAMEBROT_CMATH_OF_3(X, R, name) X(R, name, (R _x, R _y, R _z), (_x, _y, _z))
#define SAMEBROT_CMATH_OF_4(X, R, name) X(R, name, (R _x, R _y, R _z, R _w), (_x, _y, _z, _w))

#define SAMEBROT_CMATH_UNARY(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, acos) SAMEBROT_CMATH_OF_1(X, R, acosh) \
  SAMEBROT_CMATH_OF_1(X, R, asin) SAMEBROT_CMATH_OF_1(X, R, asinh) \
  SAMEBROT_CMATH_OF_1(X, R, atan) SAMEBROT_CMATH_OF_1(X, R, atanh) \
  SAMEBROT_CMATH_OF_1(X, R, cbrt) SAMEBROT_CMATH_OF_1(X, R, cos) \
  SAMEBROT_CMATH_OF_1(X, R, cosh) SAMEBROT_CMATH_OF_1(X, R, erf) \
  SAMEBROT_CMATH_OF_1(X, R, erfc) SAMEBROT_CMATH_OF_1(X, R, exp) \
  SAMEBROT_CMATH_OF_1(X, R, exp2) SAMEBROT_CMATH_OF_1(X, R, expm1) \
  SAMEBROT_CMATH_OF_1(X, R, lgamma) SAMEBROT_CMATH_OF_1(X, R, log) \
  SAMEBROT_CMATH_OF_1(X, R, log10) SAMEBROT_CMATH_OF_1(X, R, log1p) \
  SAMEBROT_CMATH_OF_1(X, R, log2) SAMEBROT_CMATH_OF_1(X, R, sin) \
  SAMEBROT_CMATH_OF_1(X, R, sinh) SAMEBROT_CMATH_OF_1(X, R, sqrt) \
  SAMEBROT_CMATH_OF_1(X, R, tan) SAMEBROT_CMATH_OF_1(X, R, tanh) \
  SAMEBROT_CMATH_OF_1(X, R, tgamma) X(int, ilogb, (R _x), (_x)) \
  SAMEBROT_CMATH_OF_1(X, R, round) X(long, lround, (R _x), (_x)) X(long long, llround, (R _x), (_x))

#define SAMEBROT_CMATH_BINARY(X, R) \
  SAMEBROT_CMATH_OF_2(X, R, atan2) SAMEBROT_CMATH_OF_2(X, R, fdim) \
  SAMEBROT_CMATH_OF_2(X, R, fmax) SAMEBROT_CMATH_OF_2(X, R, fmin) \
  SAMEBROT_CMATH_OF_2(X, R, fmod) SAMEBROT_CMATH_OF_2(X, R, hypot) \
  SAMEBROT_CMATH_OF_2(X, R, nextafter) SAMEBROT_CMATH_OF_2(X, R, pow) \
  SAMEBROT_CMATH_OF_2(X, R, remainder)

#define SAMEBROT_CMATH_STANDARD(X, R) \
  SAMEBROT_CMATH_UNARY(X, R) SAMEBROT_CMATH_BINARY(X, R) SAMEBROT_CMATH_OF_3(X, R, fma) \
  X(R, frexp, (R _x, int* _n), (_x, _n)) X(R, ldexp, (R _x, int _n), (_x, _n)) \
  X(R, scalbn, (R _x, int _n), (_x, _n)) X(R, scalbln, (R _x, long _n), (_x, _n)) \
  X(R, remquo, (R _x, R _y, int* _n), (_x, _y, _n)) X(R, modf, (R _x, R* _y), (_x, _y))

// Those that glibc has as well as CUDA.
#define SAMEBROT_CMATH_GNU(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, exp10) X(void, sincos, (R _x, R* _y, R* _z), (_x, _y, _z)) \
  SAMEBROT_CMATH_OF_1(X, R, j0) SAMEBROT_CMATH_OF_1(X, R, j1) X(R, jn, (int _n, R _x), (_n, _x)) \
  SAMEBROT_CMATH_OF_1(X, R, y0) SAMEBROT_CMATH_OF_1(X, R, y1) X(R, yn, (int _n, R _x), (_n, _x))

// CUDA's additions, by whether it has them for the host too, and overloads them for float.
#define SAMEBROT_CMATH_CUDA_HOST(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, cospi) SAMEBROT_CMATH_OF_1(X, R, erfcinv) \
  SAMEBROT_CMATH_OF_1(X, R, erfcx) SAMEBROT_CMATH_OF_1(X, R, normcdf) \
  SAMEBROT_CMATH_OF_1(X, R, normcdfinv) SAMEBROT_CMATH_OF_1(X, R, rcbrt) \
  SAMEBROT_CMATH_OF_1(X, R, rsqrt) SAMEBROT_CMATH_OF_1(X, R, sinpi) \
  X(void, sincospi, (R _x, R* _y, R* _z), (_x, _y, _z))
#define SAMEBROT_CMATH_CUDA_ERFINV(X, R) SAMEBROT_CMATH_OF_1(X, R, erfinv)
#define SAMEBROT_CMATH_CUDA_BESSEL(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, cyl_bessel_i0) SAMEBROT_CMATH_OF_1(X, R, cyl_bessel_i1)
#define SAMEBROT_CMATH_CUDA_LENGTHS(X, R) \
  SAMEBROT_CMATH_OF_2(X, R, rhypot) \
  SAMEBROT_CMATH_OF_3(X, R, norm3d) SAMEBROT_CMATH_OF_3(X, R, rnorm3d) \
  SAMEBROT_CMATH_OF_4(X, R, norm4d) SAMEBROT_CMATH_OF_4(X, R, rnorm4d) \
  X(R, norm, (int _n, const R* _x), (_n, _x)) X(R, rnorm, (int _n, const R* _x), (_n, _x))

#define SAMEBROT_CMATH_CUDA_OVERLOADED(X, R) \
  SAMEBROT_CMATH_CUDA_HOST(X, R) SAMEBROT_CMATH_CUDA_ERFINV(X, R) SAMEBROT_CMATH_CUDA_BESSEL(X, R)
#define SAMEBROT_CMATH_CUDA(X, R) \
  SAMEBROT_CMATH_CUDA_OVERLOADED(X, R) SAMEBROT_CMATH_CUDA_LENGTHS(X, R)

#define SAMEBROT_CMATH_COMPLEX(X, R) \
  X(R, acos) X(R, acosh) X(R, asin) X(R, asinh) X(R, atan) X(R, atanh) X(R, cos) X(R, cosh) \
  X(R, exp) X(R, log) X(R, sin) X(R, sinh) X(R, sqrt) X(R, tan) X(R, tanh)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#if defined(__clang__) && (defined(__CUDA__) || !defined(__CUDACC__))
#define SAMEBROT_CMATH_CLANG
#endif
#if __has_include(<gnu/libc-version.h>)
#define SAMEBROT_CMATH_GLIBC
#endif

#if defined(__CUDACC__) || defined(SAMEBROT_CMATH_GLIBC)
#define SAMEBROT_CMATH_HAS_GNU_NAMES
#endif

#if defined(__CUDACC__)
#define SAMEBROT_CMATH_ALL(X, R) \
  SAMEBROT_CMATH_STANDARD(X, R) SAMEBROT_CMATH_GNU(X, R) SAMEBROT_CMATH_CUDA(X, R)
#elif defined(SAMEBROT_CMATH_HAS_GNU_NAMES)
#define SAMEBROT_CMATH_ALL(X, R) SAMEBROT_CMATH_STANDARD(X, R) SAMEBROT_CMATH_GNU(X, R)
#else
#define SAMEBROT_CMATH_ALL(X, R) SAMEBROT_CMATH_STANDARD(X, R)
#endif
