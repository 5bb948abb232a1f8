// The functions that samebrot/cmath.hpp replaces. Each list calls X(result, name, (parameters),
// (arguments)) for its functions, with R for the floating-point type.
#pragma once

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_CMATH_OF_1(X, R, name) X(R, name, (R x), (x))
#define SAMEBROT_CMATH_OF_2(X, R, name) X(R, name, (R x, R y), (x, y))
#define SAMEBROT_CMATH_OF_3(X, R, name) X(R, name, (R x, R y, R z), (x, y, z))
#define SAMEBROT_CMATH_OF_4(X, R, name) X(R, name, (R x, R y, R z, R w), (x, y, z, w))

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
  SAMEBROT_CMATH_OF_1(X, R, tgamma) X(int, ilogb, (R x), (x)) \
  SAMEBROT_CMATH_OF_1(X, R, round) X(long, lround, (R x), (x)) X(long long, llround, (R x), (x))

#define SAMEBROT_CMATH_BINARY(X, R) \
  SAMEBROT_CMATH_OF_2(X, R, atan2) SAMEBROT_CMATH_OF_2(X, R, fdim) \
  SAMEBROT_CMATH_OF_2(X, R, fmax) SAMEBROT_CMATH_OF_2(X, R, fmin) \
  SAMEBROT_CMATH_OF_2(X, R, fmod) SAMEBROT_CMATH_OF_2(X, R, hypot) \
  SAMEBROT_CMATH_OF_2(X, R, nextafter) SAMEBROT_CMATH_OF_2(X, R, pow) \
  SAMEBROT_CMATH_OF_2(X, R, remainder)

#define SAMEBROT_CMATH_STANDARD(X, R) \
  SAMEBROT_CMATH_UNARY(X, R) SAMEBROT_CMATH_BINARY(X, R) SAMEBROT_CMATH_OF_3(X, R, fma) \
  X(R, frexp, (R x, int* n), (x, n)) X(R, ldexp, (R x, int n), (x, n)) \
  X(R, scalbn, (R x, int n), (x, n)) X(R, scalbln, (R x, long n), (x, n)) \
  X(R, remquo, (R x, R y, int* n), (x, y, n)) X(R, modf, (R x, R* y), (x, y))

// Those that glibc has as well as CUDA.
#define SAMEBROT_CMATH_GNU(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, exp10) X(void, sincos, (R x, R* y, R* z), (x, y, z)) \
  SAMEBROT_CMATH_OF_1(X, R, j0) SAMEBROT_CMATH_OF_1(X, R, j1) X(R, jn, (int n, R x), (n, x)) \
  SAMEBROT_CMATH_OF_1(X, R, y0) SAMEBROT_CMATH_OF_1(X, R, y1) X(R, yn, (int n, R x), (n, x))

// CUDA overloads these for float...
#define SAMEBROT_CMATH_CUDA_OVERLOADED(X, R) \
  SAMEBROT_CMATH_OF_1(X, R, cyl_bessel_i0) SAMEBROT_CMATH_OF_1(X, R, cyl_bessel_i1) \
  SAMEBROT_CMATH_OF_1(X, R, cospi) SAMEBROT_CMATH_OF_1(X, R, erfcinv) \
  SAMEBROT_CMATH_OF_1(X, R, erfcx) SAMEBROT_CMATH_OF_1(X, R, erfinv) \
  SAMEBROT_CMATH_OF_1(X, R, normcdf) SAMEBROT_CMATH_OF_1(X, R, normcdfinv) \
  SAMEBROT_CMATH_OF_1(X, R, rcbrt) SAMEBROT_CMATH_OF_1(X, R, rsqrt) \
  SAMEBROT_CMATH_OF_1(X, R, sinpi) X(void, sincospi, (R x, R* y, R* z), (x, y, z))

// ...but not the others.
#define SAMEBROT_CMATH_CUDA(X, R) \
  SAMEBROT_CMATH_CUDA_OVERLOADED(X, R) SAMEBROT_CMATH_OF_2(X, R, rhypot) \
  SAMEBROT_CMATH_OF_3(X, R, norm3d) SAMEBROT_CMATH_OF_3(X, R, rnorm3d) \
  SAMEBROT_CMATH_OF_4(X, R, norm4d) SAMEBROT_CMATH_OF_4(X, R, rnorm4d) \
  X(R, norm, (int n, const R* x), (n, x)) X(R, rnorm, (int n, const R* x), (n, x))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on

#if defined(__CUDACC__) || defined(__GLIBC__)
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

// These define `name`, or `namef`, with the specifiers in SAMEBROT_CMATH_ENTRY.
#define SAMEBROT_CMATH_DEFINE(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result name parameters) { return ::samebrot::cmath::name arguments; }
#define SAMEBROT_CMATH_DEFINE_F(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result name##f parameters) { return ::samebrot::cmath::name arguments; }
