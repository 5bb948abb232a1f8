// The functions under test, called by their usual names, for host and device.
#pragma once

#include <cmath>
#include <cstdint>

#include "../math/functions.hpp"
#include "samebrot/cmath/functions.hpp"

// CASE(name, arguments, low, high, float's bound, double's bound, expression in x, y and z)
// Programs mostly use arguments from low to high. A bound is the promised error in ULP, where 0.5
// is correct rounding.
// clang-format off
#define SAMEBROT_COMPUTED_CASES(CASE) \
  CASE(exp, 1, -10, 10, 0.99, 0.99, std::exp(x)) \
  CASE(exp2, 1, -10, 10, 0.99, 0.99, std::exp2(x)) \
  CASE(exp10, 1, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(exp10, x)) \
  CASE(expm1, 1, -4, 4, 0.99, 0.99, std::expm1(x)) \
  CASE(log, 1, 0, 10, 0.99, 0.99, std::log(x)) \
  CASE(log2, 1, 0, 10, 0.99, 0.99, std::log2(x)) \
  CASE(log10, 1, 0, 10, 0.99, 0.99, std::log10(x)) \
  CASE(log1p, 1, -1, 4, 0.99, 0.99, std::log1p(x)) \
  CASE(pow, 2, 0, 10, 0.99, 0.99, std::pow(x, y)) \
  CASE(sqrt, 1, 0, 10, 0.5, 0.5, std::sqrt(x)) \
  CASE(rsqrt, 1, 0, 10, 0.99, 0.99, SAMEBROT_EXTRA(rsqrt, x)) \
  CASE(cbrt, 1, -10, 10, 0.99, 0.99, std::cbrt(x)) \
  CASE(rcbrt, 1, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(rcbrt, x)) \
  CASE(hypot, 2, -10, 10, 0.99, 0.99, std::hypot(x, y)) \
  CASE(rhypot, 2, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(rhypot, x, y)) \
  CASE(norm3d, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(norm3d, x, y, z)) \
  CASE(rnorm3d, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(rnorm3d, x, y, z)) \
  CASE(sin, 1, -10, 10, 0.99, 0.99, std::sin(x)) \
  CASE(cos, 1, -10, 10, 0.99, 0.99, std::cos(x)) \
  CASE(tan, 1, -10, 10, 0.99, 0.99, std::tan(x)) \
  CASE(sinpi, 1, -4, 4, 0.99, 0.99, SAMEBROT_EXTRA(sinpi, x)) \
  CASE(cospi, 1, -4, 4, 0.99, 0.99, SAMEBROT_EXTRA(cospi, x)) \
  CASE(asin, 1, -1, 1, 0.99, 0.99, std::asin(x)) \
  CASE(acos, 1, -1, 1, 0.99, 0.99, std::acos(x)) \
  CASE(atan, 1, -4, 4, 0.99, 0.99, std::atan(x)) \
  CASE(atan2, 2, -10, 10, 0.99, 0.99, std::atan2(x, y)) \
  CASE(sinh, 1, -4, 4, 0.99, 0.99, std::sinh(x)) \
  CASE(cosh, 1, -4, 4, 0.99, 0.99, std::cosh(x)) \
  CASE(tanh, 1, -4, 4, 0.99, 0.99, std::tanh(x)) \
  CASE(asinh, 1, -4, 4, 0.99, 0.99, std::asinh(x)) \
  CASE(acosh, 1, 1, 10, 0.99, 0.99, std::acosh(x)) \
  CASE(atanh, 1, -1, 1, 0.99, 0.99, std::atanh(x)) \
  CASE(erf, 1, -4, 4, 1.5, 1.5, std::erf(x)) \
  CASE(erfc, 1, -4, 10, 4, 4, std::erfc(x)) \
  CASE(erfcx, 1, -4, 10, 4, 4, SAMEBROT_EXTRA(erfcx, x)) \
  CASE(erfinv, 1, -1, 1, 4, 4, SAMEBROT_EXTRA(erfinv, x)) \
  CASE(erfcinv, 1, 0, 2, 4, 4, SAMEBROT_EXTRA(erfcinv, x)) \
  CASE(normcdf, 1, -10, 4, 5, 5, SAMEBROT_EXTRA(normcdf, x)) \
  CASE(normcdfinv, 1, 0, 1, 4, 4, SAMEBROT_EXTRA(normcdfinv, x)) \
  CASE(tgamma, 1, 0, 20, 1.5, 1.5, std::tgamma(x)) \
  CASE(lgamma, 1, 0, 20, 3, 3, std::lgamma(x)) \
  CASE(j0, 1, -20, 20, 5, 5, SAMEBROT_EXTRA(j0, x)) \
  CASE(j1, 1, -20, 20, 5, 5, SAMEBROT_EXTRA(j1, x)) \
  CASE(y0, 1, 0, 20, 5, 5, SAMEBROT_EXTRA(y0, x)) \
  CASE(y1, 1, 0, 20, 5, 5, SAMEBROT_EXTRA(y1, x)) \
  CASE(cyl_bessel_i0, 1, -20, 20, 7, 7, SAMEBROT_EXTRA(cyl_bessel_i0, x)) \
  CASE(cyl_bessel_i1, 1, -20, 20, 7, 7, SAMEBROT_EXTRA(cyl_bessel_i1, x)) \
  CASE(fmod, 2, -10, 10, 0.5, 0.5, std::fmod(x, y)) \
  CASE(remainder, 2, -10, 10, 0.5, 0.5, std::remainder(x, y))

// These are not timed: they are other forms of the above, or a few instructions. Of those from floor
// on, most are the platform's own, which must agree but for the bits of a NaN.
#define SAMEBROT_OTHER_CASES(CASE) \
  CASE(norm4d, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(norm4d, x, y, z, y)) \
  CASE(rnorm4d, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(rnorm4d, x, y, z, y)) \
  CASE(norm, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(norm, 6, (Six<Real>{{x, y, z, x, y, z}}.parts))) \
  CASE(rnorm, 3, -10, 10, 0.99, 0.99, SAMEBROT_EXTRA(rnorm, 6, (Six<Real>{{x, y, z, x, y, z}}.parts))) \
  CASE(sincos, 2, -10, 10, 0.99, 0.99, (SAMEBROT_EXTRA(sincos, x, &x, &z), y < 0 ? x : z)) \
  CASE(sincospi, 2, -4, 4, 0.99, 0.99, (SAMEBROT_EXTRA(sincospi, x, &x, &z), y < 0 ? x : z)) \
  CASE(jn, 2, -40, 40, 24, 24, SAMEBROT_EXTRA(jn, any_order(y), x)) \
  CASE(yn, 2, 0, 40, 24, 24, SAMEBROT_EXTRA(yn, any_order(y), x)) \
  CASE(fma, 3, -10, 10, 0.5, 0.5, std::fma(x, y, z)) \
  CASE(fmin, 2, -10, 10, 0.5, 0.5, std::fmin(x, y)) \
  CASE(fmax, 2, -10, 10, 0.5, 0.5, std::fmax(x, y)) \
  CASE(fdim, 2, -10, 10, 0.5, 0.5, std::fdim(x, y)) \
  CASE(nextafter, 2, -10, 10, 0.5, 0.5, std::nextafter(x, y)) \
  CASE(remquo, 2, -10, 10, 0.5, 0.5, (std::remquo(x, y, &n), Real(n))) \
  CASE(ldexp, 2, -10, 10, 0.5, 0.5, std::ldexp(x, any_exponent(y))) \
  CASE(scalbn, 2, -10, 10, 0.5, 0.5, std::scalbn(x, any_exponent(y))) \
  CASE(scalbln, 2, -10, 10, 0.5, 0.5, std::scalbln(x, long{any_exponent(y)})) \
  CASE(frexp, 2, -10, 10, 0.5, 0.5, (z = std::frexp(x, &n), y < 0 ? z : Real(n))) \
  CASE(ilogb, 1, -10, 10, 0.5, 0.5, Real(std::ilogb(x))) \
  CASE(floor, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::floor(x))) \
  CASE(ceil, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::ceil(x))) \
  CASE(trunc, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::trunc(x))) \
  CASE(round, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::round(x))) \
  CASE(rint, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::rint(x))) \
  CASE(nearbyint, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::nearbyint(x))) \
  CASE(lround, 1, -10, 10, 0.5, 0.5, Real(std::lround(within(x, 0x1p30)))) \
  CASE(llround, 1, -10, 10, 0.5, 0.5, Real(std::llround(within(x, 0x1p62)))) \
  CASE(lrint, 1, -10, 10, 0.5, 0.5, Real(std::lrint(within(x, 0x1p30)))) \
  CASE(llrint, 1, -10, 10, 0.5, 0.5, Real(std::llrint(within(x, 0x1p62)))) \
  CASE(logb, 1, -10, 10, 0.5, 0.5, detail::with_one_nan(std::logb(x))) \
  CASE(modf, 2, -10, 10, 0.5, 0.5, (x = std::modf(x, &z), detail::with_one_nan(y < 0 ? x : z)))
// clang-format on

#define SAMEBROT_CASES(CASE) SAMEBROT_COMPUTED_CASES(CASE) SAMEBROT_OTHER_CASES(CASE)

// Only CUDA has global names for its extra functions, and its own serve the device alone.
#if defined(__CUDACC__)
#define SAMEBROT_CALLER static __device__ __forceinline__
#define SAMEBROT_EXTRA(name, ...)                                       \
  detail::for_type<Real>([](auto... all) { return ::name##f(all...); }, \
                         [](auto... all) { return ::name(all...); })(__VA_ARGS__)
#else
#define SAMEBROT_CALLER static inline
#define SAMEBROT_EXTRA(name, ...) cmath::name(__VA_ARGS__)
#endif

namespace samebrot::cmath_test {

using math_test::Arguments;
using math_test::real;
using math_test::Results;

#define SAMEBROT_NAME(name, ...) name,
enum class Function { SAMEBROT_CASES(SAMEBROT_NAME) };
#undef SAMEBROT_NAME

template <class Real>
struct Six {
  Real parts[6];
};

/// An exponent that reaches past both ends of the range.
template <class Real>
SAMEBROT_MATH_INLINE int any_exponent(Real seed) {
  constexpr int reach = 3 * detail::Layout<Real>::bias;
  return static_cast<int>(math_test::scramble(detail::to_bits(seed)) % (2 * reach)) - reach;
}

/// A Bessel function's order, from -32 to 32.
template <class Real>
SAMEBROT_MATH_INLINE int any_order(Real seed) {
  return static_cast<int>(math_test::scramble(detail::to_bits(seed)) % 65) - 32;
}

template <class Real>
SAMEBROT_MATH_INLINE Real within(Real x, double limit) {
  return std::fabs(x) < static_cast<Real>(limit) ? x : 0;
}

template <Function F, class Real>
SAMEBROT_CALLER Real call(Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z) {
  [[maybe_unused]] int n = 0;
#define SAMEBROT_CALL(name, arity, low, high, float_bound, double_bound, ...) \
  if constexpr (F == Function::name) return __VA_ARGS__;
  SAMEBROT_CASES(SAMEBROT_CALL)
#undef SAMEBROT_CALL
}

template <class Real>
SAMEBROT_CALLER Real call(Function function, Real x, Real y, Real z) {
  switch (function) {
#define SAMEBROT_CALL(name, ...) \
  case Function::name:           \
    return call<Function::name>(x, y, z);
    SAMEBROT_CASES(SAMEBROT_CALL)
#undef SAMEBROT_CALL
  }
  return 0;
}

}  // namespace samebrot::cmath_test
