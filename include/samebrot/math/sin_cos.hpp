// sin and cos. Both write x as n pi/2 + r, with |r| <= pi/4; the cosine is the sine one quadrant
// on.
#pragma once

#include "samebrot/math/coefficients.hpp"
#include "samebrot/math/double_double.hpp"

namespace samebrot {
namespace detail {

struct Angle {
  int quadrant;  // Only its last two bits count.
  DoubleDouble r;
};

SAMEBROT_MATH_FUNCTION bool is_moderate_angle(double x) {
  return high_magnitude(x) < high_word_of_power(31);
}

// Subtracts n pi/2 in three parts, which leaves enough bits however much cancels.
SAMEBROT_MATH_FUNCTION Angle reduce_moderate_angle(double x) {
  const Integer n = unshift(raw_fma(x, two_over_pi, integer_shift));
  const double first = raw_fma(n.value, -half_pi_hi, x);  // Exact.
  const double hi = first - n.value * half_pi_lo;
  const double lo = raw_fma(n.value, -half_pi_lo, first - hi);
  return {n.as_int, {hi, raw_fma(n.value, -half_pi_rest, lo)}};
}

// 64 bits of 2/pi, starting at the one worth 2^-position, for a position above -64.
SAMEBROT_MATH_FUNCTION Uint64 two_over_pi_window(int position) {
  const int word = (position + 63) / 64;
  const int shift = (position + 63) % 64;
  return two_over_pi_word(word) << shift | two_over_pi_word(word + 1) >> 1 >> (63 - shift);
}

// Payne and Hanek's method: multiplies by only those bits of 2/pi that decide x 2/pi modulo 4.
SAMEBROT_MATH_RARE Angle reduce_huge_angle(double x) {
  const auto [significand, exponent] = unpack(x);
  Uint128 quadrants = wide_product(significand, two_over_pi_window(exponent + 63));
  quadrants.high += significand * two_over_pi_window(exponent - 1);
  quadrants =
      wide_sum(quadrants, {0, wide_product(significand, two_over_pi_window(exponent + 127)).high});

  // Two bits of quadrant, then a signed fraction of 126 bits that three doubles hold exactly. No
  // double is nearer than 2^-62 to a multiple of pi/2, so 64 of those bits always survive.
  constexpr Uint64 piece = (Uint64{1} << 42) - 1;
  const auto quadrant = static_cast<int>((quadrants.high + (Uint64{1} << 61)) >> 62);
  const auto top = static_cast<double>(static_cast<Int64>(quadrants.high << 2) >> 22);
  const auto middle = static_cast<double>((quadrants.high << 22 | quadrants.low >> 42) & piece);
  const auto bottom = static_cast<double>(quadrants.low & piece);
  const DoubleDouble fraction =
      add(ordered_sum(top * 0x1p-42, middle * 0x1p-84), {bottom * 0x1p-126, 0});
  const DoubleDouble r = multiply(fraction, {half_pi_hi, half_pi_lo});
  return has_sign(x) ? Angle{-quadrant, {-r.hi, -r.lo}} : Angle{quadrant, r};
}

SAMEBROT_MATH_FUNCTION Angle reduce_angle(double x) {
  return is_moderate_angle(x) ? reduce_moderate_angle(x) : reduce_huge_angle(x);
}

// sin(angle + shift pi/2). The sine and cosine of r share one polynomial's instructions, because
// neighbouring threads would take a branch between them differently.
SAMEBROT_MATH_FUNCTION double shifted_sin(Angle angle, int shift) {
  const int quadrant = angle.quadrant + shift;
  const bool cosine = (quadrant & 1) != 0;
  const DoubleDouble r = angle.r;
  const double square = r.hi * r.hi;
  const double cross = r.hi * r.lo;
  const DoubleDouble cos_head = ordered_fma(-0.5 * r.hi, r.hi, 1);  // 1 - r^2/2
  const double sin_lo = raw_fma(-0.5 * r.hi, cross, r.lo);
  const double cos_lo = cos_head.lo - cross;
  const double rest = raw_fma(square * (cosine ? square : r.hi),
                              sin_or_cos_tail(quadrant & 1, square), cosine ? cos_lo : sin_lo);
  return negate_if((quadrant & 2) != 0, (cosine ? cos_head.hi : r.hi) + rest);
}

SAMEBROT_MATH_RARE double extreme_shifted_sin(double x, int shift) {
  return is_finite(x) ? shifted_sin(reduce_huge_angle(x), shift) : canonical_nan<double>();
}

SAMEBROT_MATH_FUNCTION double shifted_sin(double x, int shift) {
  if (!is_moderate_angle(x)) return extreme_shifted_sin(x, shift);
  const double result = shifted_sin(reduce_moderate_angle(x), shift);
  return shift == 0 && high_magnitude(x) == 0 ? x : result;  // Keeps the sign of zero.
}

// sin(x + shift pi/2) to estimate_error, for a moderate x. Reducing by whole half-turns needs one
// polynomial.
SAMEBROT_MATH_FUNCTION double estimate_shifted_sin(double x, int shift) {
  const double half_turns = shift == 0 ? x * (two_over_pi / 2) : raw_fma(x, two_over_pi / 2, 0.5);
  const Integer turns = unshift(half_turns + integer_shift);
  const double n = shift == 0 ? turns.value : turns.value - 0.5;
  const double r = raw_fma(n, -2 * half_pi_lo, raw_fma(n, -2 * half_pi_hi, x));
  return negate_if((turns.as_int & 1) != 0, r * sin_estimate(r * r));
}

// Floats that are huge, or whose estimate leaves the rounding in doubt. The last resort is Taylor's
// series to about 90 bits.
SAMEBROT_MATH_RARE float round_shifted_sin(double x, int shift) {
  if (!is_finite(x)) return canonical_nan<float>();
  if (!is_moderate_angle(x)) {
    const RoundedEstimate result = round_estimate(extreme_shifted_sin(x, shift));
    if (result.certain) return result.value;
  }
  const Angle angle = reduce_angle(x);
  const int quadrant = angle.quadrant + shift;
  const bool cosine = (quadrant & 1) != 0;
  const DoubleDouble r = ordered_sum(angle.r.hi, angle.r.lo);
  const DoubleDouble square = multiply(r, r);
  DoubleDouble sum = {1, 0};
  for (int n = cosine ? 24 : 25; n > 1; n -= 2) {
    sum = add({1, 0}, divide(multiply(sum, square), n * (1 - n)));
  }
  const float result = round_to_float(cosine ? sum : multiply(sum, r));
  return (quadrant & 2) != 0 ? -result : result;
}

SAMEBROT_MATH_FUNCTION float shifted_sin(float x, int shift) {
  const auto wide = static_cast<double>(x);
  if (is_moderate_angle(wide)) {
    const RoundedEstimate result = round_estimate(estimate_shifted_sin(wide, shift));
    if (result.certain) return result.value;
  }
  return round_shifted_sin(wide, shift);
}

}  // namespace detail

SAMEBROT_MATH_FUNCTION double sin(double x) { return detail::shifted_sin(x, 0); }
SAMEBROT_MATH_FUNCTION double cos(double x) { return detail::shifted_sin(x, 1); }
SAMEBROT_MATH_FUNCTION float sin(float x) { return detail::shifted_sin(x, 0); }
SAMEBROT_MATH_FUNCTION float cos(float x) { return detail::shifted_sin(x, 1); }

}  // namespace samebrot
