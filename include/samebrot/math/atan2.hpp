// atan2, as n pi/4 +- atan(t) with |t| <= 1/2, with the special cases of C's Annex F.
#pragma once

#include "samebrot/math/coefficients.hpp"
#include "samebrot/math/double_double.hpp"

namespace samebrot {
namespace detail {

// atan2(|y|, x) = eighths pi/4 + atan(numerator / denominator)
struct Slope {
  double eighths;
  double numerator;
  DoubleDouble denominator;
};

// For arguments whose sum is finite, not both zero.
SAMEBROT_MATH_FUNCTION Slope reduce_slope(double y, double x) {
  const bool steep = magnitude(y) > magnitude(x);
  const double lesser = magnitude(steep ? x : y);
  const double greater = magnitude(steep ? y : x);
  // Near a diagonal, measure from that. The difference is then exact.
  const bool diagonal = lesser + lesser > greater;
  int eighths = diagonal ? 1 : 0;
  if (steep) eighths = 2 - eighths;
  if (has_sign(x)) eighths = 4 - eighths;
  return {static_cast<double>(eighths),
          negate_if(steep != has_sign(x), diagonal ? lesser - greater : lesser),
          ordered_sum(greater, diagonal ? lesser : 0)};
}

// For a denominator whose reciprocal is normal, and a remainder that cannot underflow.
SAMEBROT_MATH_FUNCTION double slope_angle(Slope slope) {
  const double inverse = 1 / slope.denominator.hi;
  const double t = slope.numerator * inverse;
  const double t_lo =
      raw_fma(-t, slope.denominator.lo, raw_fma(-t, slope.denominator.hi, slope.numerator)) *
      inverse;
  const double square = t * t;
  const double tail = raw_fma(square, raw_fma(t, atan_tail(square), -t_lo), t_lo);
  // The product is exact, because pi as a double ends in three zero bits.
  const DoubleDouble head = ordered_sum(slope.eighths * (half_pi_hi / 2), t);
  return head.hi + (head.lo + raw_fma(slope.eighths, half_pi_lo / 2, tail));
}

SAMEBROT_MATH_FUNCTION bool is_moderate_side(double x) {
  return high_magnitude(x) - high_word_of_power(-400) <
         high_word_of_power(400) - high_word_of_power(-400);
}

// atan2(|y|, x) for sides that are zero, tiny, huge or infinite, but not NaN.
SAMEBROT_MATH_RARE double extreme_angle(double y, double x) {
  if (!is_finite(x) || !is_finite(y)) {
    x = negate_if(has_sign(x), is_finite(x) ? 0 : 1);
    y = is_finite(y) ? 0 : 1;
  }
  if (y == 0) return has_sign(x) ? 2 * half_pi_hi : 0;
  if (SAMEBROT_MATH_AT_COMPILE_TIME && x == 0) return half_pi_hi;  // 1 / 0 is no constant.
  const double ratio = magnitude(y / x);
  if (ratio < 0x1p-60) return has_sign(x) ? 2 * half_pi_hi : ratio;
  if (ratio > 0x1p60) return half_pi_hi;
  const double scale = magnitude(x) > 1 ? 0x1p-600 : 0x1p600;
  return slope_angle(reduce_slope(y * scale, x * scale));
}

}  // namespace detail

SAMEBROT_MATH_FUNCTION double atan2(double y, double x) {
  if (detail::is_moderate_side(x) && detail::is_moderate_side(y)) {
    return detail::negate_if(detail::has_sign(y), detail::slope_angle(detail::reduce_slope(y, x)));
  }
  if (detail::is_nan(x) || detail::is_nan(y)) return detail::canonical_nan<double>();
  return detail::negate_if(detail::has_sign(y), detail::extreme_angle(y, x));
}

SAMEBROT_MATH_FUNCTION float atan2(float y, float x) {
  const auto rise = static_cast<double>(y);
  const auto run = static_cast<double>(x);
  double angle = 0;
  if (detail::is_moderate_side(run) && detail::is_moderate_side(rise)) {
    const detail::Slope slope = detail::reduce_slope(rise, run);
    const double t = slope.numerator / slope.denominator.hi;
    angle = raw_fma(t, detail::atan_estimate(t * t), slope.eighths * (detail::half_pi_hi / 2));
  } else {
    if (detail::is_nan(x) || detail::is_nan(y)) return detail::canonical_nan<float>();
    angle = detail::extreme_angle(rise, run);
  }
  return static_cast<float>(detail::negate_if(detail::has_sign(rise), angle));
}

}  // namespace samebrot
