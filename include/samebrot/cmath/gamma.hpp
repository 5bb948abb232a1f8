// tgamma and lgamma: a series around 2, carried down to 0 by division; Stirling's formula from 2.5;
// and the reflection formula for negative arguments.
#pragma once

#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"
#include "samebrot/cmath/trigonometric.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

// gamma(x) = e^exponent / divisor
template <class Real>
struct Gamma {
  Pair<Real> exponent;
  Pair<Real> divisor;
};

// For 2^-60 <= x < 2^60.
template <class Real>
SAMEBROT_MATH_FUNCTION Gamma<Real> positive_gamma(Real x) {
  if (x >= Real{2.5}) {
    const Real t = reciprocal(x);
    const Pair<Real> power = multiply(long_log(x), ordered_sum(x, Real{-0.5}));
    const Pair<Real> offset = constant::log_root_two_pi<Real>();
    const Pair<Real> rest = ordered_sum(-x, offset.hi);
    const Real small = raw_fma(t, stirling_tail(t * t), offset.lo);
    return {tidy(plus(power, {rest.hi, rest.lo + small})), {1, 0}};
  }
  const Whole<Real> n = nearest_whole(x, Real{1});
  const Real r = x - n.value;
  const Pair<Real> curve = constant::lgamma_curve<Real>();
  const Pair<Real> bend = times<Real>({curve.hi, raw_fma(r, lgamma_tail(r), curve.lo)}, r);
  const Pair<Real> divisor =
      n.as_int == 0 ? ordered_fma(x, x, x) : Pair<Real>{n.as_int == 1 ? x : 1, 0};
  return {times(add(constant::lgamma_slope<Real>(), bend), r), divisor};
}

// gamma(x) = -pi / (|x| sin(pi |x|) gamma(|x|)), for an x <= -2^-60 that is no integer.
template <class Real>
SAMEBROT_MATH_FUNCTION Gamma<Real> negative_gamma(Real x) {
  const Gamma<Real> mirror = positive_gamma(-x);
  const AngleOf<Real> angle = reduce_half_turns(within_turn(-x));
  const Pair<Real> wave =
      tidy((angle.quadrant & 1) != 0 ? cos_near_zero(angle.r) : sin_near_zero(angle.r));
  const Pair<Real> product = times(wave, (angle.quadrant & 2) != 0 ? -x : x);
  return {scaled(mirror.exponent, -1),
          tidy(quotient(product, multiply(mirror.divisor, constant::pi<Real>())))};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real gamma_value(Gamma<Real> parts) {
  const Octaves<Real> power = long_exp(parts.exponent);
  return scale_widely(rounded(quotient(power.rest, parts.divisor)), power.k);
}

// For a positive divisor.
template <class Real>
SAMEBROT_MATH_FUNCTION Real gamma_log(Gamma<Real> parts) {
  return rounded(plus(parts.exponent, scaled(tidy(log_of_pair(parts.divisor)), -1)));
}

// Beyond this size, tgamma is infinite or zero.
template <class Real>
SAMEBROT_MATH_FUNCTION Real gamma_limit() {
  return for_type<Real>(46.0F, 190.0);
}

// Minus infinity counts.
template <class Real>
SAMEBROT_MATH_FUNCTION bool is_negative_integer(Real x) {
  const Real wholes = two_to<Real>(Layout<Real>::digits - 1);
  return x < 0 && (x <= -wholes || (x - wholes) + wholes == x);
}

template <class Real>
SAMEBROT_MATH_RARE Real other_tgamma(Real x) {
  if (is_nan(x) || is_negative_integer(x)) return not_a_number<Real>();
  if (magnitude(x) < Real{0x1p-60}) return 1 / x;
  if (x > 0) return infinite<Real>();
  const Gamma<Real> parts = negative_gamma(x);
  return x < -gamma_limit<Real>() ? times_sign(Real{0}, parts.divisor.hi) : gamma_value(parts);
}

template <class Real>
SAMEBROT_MATH_RARE Real other_lgamma(Real x) {
  if (!is_finite(x) || is_negative_integer(x)) return nan_unless(!is_nan(x), infinite<Real>());
  if (magnitude(x) < Real{0x1p-60}) return -cmath::log(magnitude(x));
  // x (ln x - 1), scaled so that only the last product can overflow.
  if (x > 0) return rounded(times(add(tidy(long_log(x)), {-1, 0}), x / 1024)) * 1024;
  const Gamma<Real> parts = negative_gamma(x);
  return gamma_log<Real>(
      {parts.exponent, scaled(parts.divisor, times_sign(Real{1}, parts.divisor.hi))});
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real tgamma(Real x) {
  using namespace detail;
  if (!is_between(x, Real{0x1p-60}, gamma_limit<Real>())) return other_tgamma(x);
  return gamma_value(positive_gamma(x));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real lgamma(Real x) {
  using namespace detail;
  if (!is_between(x, Real{0x1p-60}, Real{0x1p60})) return other_lgamma(x);
  const Gamma<Real> parts = positive_gamma(x);
  return x >= Real{2.5} ? parts.exponent.hi : gamma_log(parts);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
