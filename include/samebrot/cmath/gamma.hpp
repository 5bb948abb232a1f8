// tgamma and lgamma: a series around 2, carried up to 8 by products; Stirling's formula from there;
// and the reflection formula for negative arguments.
#pragma once

#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"
#include "samebrot/cmath/trigonometric.hpp"

namespace samebrot {
namespace detail {

// |gamma(x)| = e^exponent over / under
template <class Real>
struct Gamma {
  Pair<Real> exponent;
  Pair<Real> over;
  Pair<Real> under;
  bool negative;
};

template <class Real>
SAMEBROT_MATH_FUNCTION Gamma<Real> positive_gamma(Real x) {
  if (x >= 8) {
    const Real t = reciprocal(x);
    const Pair<Real> power = multiply(tidy(long_log(x)), ordered_sum(x, Real{-0.5}));
    const Pair<Real> rest = add(constant::log_root_two_pi<Real>(), {t * stirling_tail(t * t), 0});
    return {add(add(power, {-x, 0}), rest), {1, 0}, {1, 0}, false};
  }
  const Whole<Real> n = nearest_whole(x, Real{1});
  const Real r = x - n.value;
  const Pair<Real> curve = constant::lgamma_curve<Real>();
  const Pair<Real> bend = times<Real>({curve.hi, raw_fma(r, lgamma_tail(r), curve.lo)}, r);
  Gamma<Real> result = {times(add(constant::lgamma_slope<Real>(), bend), r), {1, 0}, {1, 0}, false};
  if (n.as_int < 2) result.under = n.as_int == 1 ? Pair<Real>{x, 0} : times(ordered_sum(1, x), x);
  for (int step = 2; step < n.as_int; ++step) result.over = times(result.over, --x);
  return result;
}

// For 2^-60 <= |x| < 2^60, not at a pole.
template <class Real>
SAMEBROT_MATH_FUNCTION Gamma<Real> gamma_parts(Real x) {
  const Gamma<Real> mirror = positive_gamma(magnitude(x));
  if (x > 0) return mirror;
  const AngleOf<Real> angle = reduce_half_turns(-x);
  const Pair<Real> wave =
      tidy((angle.quadrant & 1) != 0 ? cos_near_zero(angle.r) : sin_near_zero(angle.r));
  return {scaled(mirror.exponent, -1), multiply(mirror.under, constant::pi<Real>()),
          multiply(mirror.over, times(wave, times_sign(-x, wave.hi))),
          has_sign(wave.hi) == ((angle.quadrant & 2) != 0)};
}

// Minus infinity counts.
template <class Real>
SAMEBROT_MATH_FUNCTION bool is_negative_integer(Real x) {
  const Real wholes = two_to<Real>(Layout<Real>::digits - 1);
  return x < 0 && (x <= -wholes || (x - wholes) + wholes == x);
}

// x (ln x - 1), scaled so that only the last product can overflow.
template <class Real>
SAMEBROT_MATH_RARE Real huge_lgamma(Real x) {
  if (!is_finite(x)) return with_one_nan(x);
  return rounded(times(add(tidy(long_log(x)), {-1, 0}), x / 1024)) * 1024;
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real tgamma(Real x) {
  using namespace detail;
  if (is_nan(x) || is_negative_integer(x)) return not_a_number<Real>();
  if (magnitude(x) < Real{0x1p-60}) return 1 / x;
  const Real limit = for_type<Real>(46.0F, 190.0);  // Beyond it, results are infinite or zero.
  if (x > limit) return infinite<Real>();
  const Gamma<Real> parts = gamma_parts(x);
  if (x < -limit) return negate_if(parts.negative, Real{0});
  const Octaves<Real> power = long_exp(parts.exponent);
  const Real size = rounded(multiply(tidy(power.rest), quotient(parts.over, parts.under)));
  return negate_if(parts.negative, scale_widely(size, power.k));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real lgamma(Real x) {
  using namespace detail;
  if (is_negative_integer(x)) return infinite<Real>();
  if (magnitude(x) < Real{0x1p-60}) return -cmath::log(magnitude(x));
  if (!(x < Real{0x1p60})) return huge_lgamma(x);
  const Gamma<Real> parts = gamma_parts(x);
  if (x >= 8) return parts.exponent.hi;
  return rounded(plus(parts.exponent, log_of_pair(tidy(quotient(parts.over, parts.under)))));
}

}  // namespace cmath
}  // namespace samebrot
