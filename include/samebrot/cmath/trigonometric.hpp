// sin, cos and tan, and sinpi and cospi. Each writes its angle as n pi/2 + r, with |r| <= pi/4.
#pragma once

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/pair.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

struct FloatAngle {
  int quadrant;  // Only its last two bits count.
  Pair<float> r;
};
template <class Real>
using AngleOf = Either<is_float<Real>, FloatAngle, Angle>;

// Payne and Hanek's method, in integers. No float is nearer than 2^-30 to a multiple of pi/2, so 32
// of the fraction's 62 bits always survive.
SAMEBROT_MATH_RARE FloatAngle reduce_huge_angle(float x) {
  const Uint64 significand = (to_bits(x) & 0x7f'ffff) | 0x80'0000;
  const int exponent = normal_exponent(x) - 23;
  const Uint64 quadrants = significand * two_over_pi_window(exponent - 1) +
                           (significand * (two_over_pi_window(exponent + 63) >> 32) >> 32);
  constexpr Uint32 piece = (1U << 20) - 1;
  const auto quadrant = static_cast<int>((quadrants + (Uint64{1} << 61)) >> 62);
  const auto top = static_cast<int>(static_cast<Int64>(quadrants << 2) >> 42);
  const auto middle = static_cast<Uint32>(quadrants >> 20) & piece;
  const auto bottom = static_cast<Uint32>(quadrants) & piece;
  const Pair<float> fraction =
      add(ordered_sum(static_cast<float>(top) * 0x1p-23F, static_cast<float>(middle) * 0x1p-43F),
          {static_cast<float>(bottom) * 0x1p-63F, 0});
  const Pair<float> r = multiply(fraction, constant::pi<float>());
  return has_sign(x) ? FloatAngle{-quadrant, scaled(r, -1)} : FloatAngle{quadrant, r};
}

SAMEBROT_MATH_FUNCTION bool is_moderate_angle(float x) { return magnitude(x) < 0x1p17F; }

// Subtracts n pi/2 in three parts, which leaves enough bits however much cancels.
SAMEBROT_MATH_FUNCTION FloatAngle reduce_moderate_angle(float x) {
  const Whole<float> n = nearest_whole(x, 2 * constant::inverse_pi<float>().hi);
  const Pair<float> step = scaled(constant::pi<float>(), -0.5F);
  const float first = raw_fma(n.value, step.hi, x);  // Exact.
  const float hi = first + n.value * step.lo;
  const float lo = raw_fma(n.value, step.lo, first - hi);
  return {n.as_int, {hi, raw_fma(n.value, -0.5F * constant::float_pi_rest, lo)}};
}

// pi x, for |x| < 2^(digits - 3).
template <class Real>
SAMEBROT_MATH_FUNCTION AngleOf<Real> reduce_half_turns(Real x) {
  const Whole<Real> n = nearest_whole(x, Real{2});
  return {n.as_int, times(constant::pi<Real>(), raw_fma(n.value, Real{-0.5}, x))};
}

// A finite x >= 0, less the nearest even number.
template <class Real>
SAMEBROT_MATH_FUNCTION Real within_turn(Real x) {
  const Real evens = two_to<Real>(Layout<Real>::digits);  // From here on, all numbers are even.
  return x < evens ? x - ((x + evens) - evens) : 0;
}

SAMEBROT_MATH_FUNCTION double sin_tail(double v) { return sin_or_cos_tail(0, v); }
SAMEBROT_MATH_FUNCTION double cos_tail(double v) { return sin_or_cos_tail(1, v); }

// The low part reaches 11% of the high one.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> sin_near_zero(Pair<Real> r) {
  const Real square = r.hi * r.hi;
  return {r.hi, raw_fma(r.hi, raw_fma(square, sin_tail(square), Real{-0.5} * r.hi * r.lo), r.lo)};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> cos_near_zero(Pair<Real> r) {
  const Real square = r.hi * r.hi;
  const Pair<Real> head = ordered_fma(Real{-0.5} * r.hi, r.hi, 1);
  return {head.hi, raw_fma(square * square, cos_tail(square), raw_fma(-r.hi, r.lo, head.lo))};
}

// sin(angle + shift pi/2)
SAMEBROT_MATH_FUNCTION float shifted_sin(FloatAngle angle, int shift) {
  const auto quadrant = static_cast<Uint32>(angle.quadrant + shift);
  const Pair<float> r = angle.r;
  const float square = raw_fma(r.hi, r.hi, (r.hi + r.hi) * r.lo);
  const float sine = r.hi + raw_fma(r.hi, square * sin_tail(square), r.lo);
  const float cosine = raw_fma(raw_fma(cos_tail(square), square, -0.5F), square, 1.0F);
  return from_bits(to_bits((quadrant & 1) != 0 ? cosine : sine) ^ (quadrant << 30 & 0x8000'0000));
}

// tan(r), or -1 / tan(r) in the odd quadrants.
SAMEBROT_MATH_FUNCTION float tangent(FloatAngle angle) {
  const Pair<float> r = angle.r;
  const Pair<float> square = exact_product(r.hi, r.hi);
  const float factor = r.hi * tan_tail(square.hi);
  const Pair<float> head = ordered_fma(square.hi, factor, r.hi);
  const float slope = raw_fma(head.hi, head.hi, 1.0F);
  const float lo = raw_fma(r.lo, slope, raw_fma(square.lo, factor, head.lo));
  const float even = head.hi + lo;
  const float y = rough_reciprocal(-even);
  const float miss = raw_fma(y, lo, raw_fma(y, head.hi, 1.0F));
  const float odd = raw_fma(raw_fma(miss, miss, miss), y, y);
  return (angle.quadrant & 1) != 0 ? odd : even;
}

SAMEBROT_MATH_FUNCTION double tangent(Angle angle) {
  const DoubleDouble sine = tidy(sin_near_zero(angle.r));
  const DoubleDouble cosine = tidy(cos_near_zero(angle.r));
  const bool odd = (angle.quadrant & 1) != 0;
  return negate_if(odd, rounded(quotient(odd ? cosine : sine, odd ? sine : cosine)));
}

SAMEBROT_MATH_RARE float extreme_shifted_sin(float x, int shift) {
  return is_finite(x) ? shifted_sin(reduce_huge_angle(x), shift) : not_a_number<float>();
}

template <class Real>
SAMEBROT_MATH_RARE Real extreme_tan(Real x) {
  return is_finite(x) ? tangent(reduce_huge_angle(x)) : not_a_number<Real>();
}

// Adding zero turns -0 into +0.
template <class Real>
SAMEBROT_MATH_RARE Real extreme_shifted_sinpi(Real x, int shift) {
  if (!is_finite(x)) return not_a_number<Real>();
  const Real size = magnitude(x);
  if (size < 1 && shift == 0) {  // Scaled, so that the low part does not underflow.
    return times_sign(rounded(times(constant::pi<Real>(), size * Real{0x1p64})) * Real{0x1p-64}, x);
  }
  const Real result = shifted_sin(reduce_half_turns(within_turn(size)), shift) + 0;
  return shift == 0 ? times_sign(result, x) : result;
}

}  // namespace detail

namespace cmath {

SAMEBROT_MATH_FUNCTION float sin(float x) {
  if (!detail::is_moderate_angle(x)) return detail::extreme_shifted_sin(x, 0);
  const float result = detail::shifted_sin(detail::reduce_moderate_angle(x), 0);
  return x == 0 ? x : result;
}
SAMEBROT_MATH_FUNCTION double sin(double x) { return samebrot::sin(x); }

SAMEBROT_MATH_FUNCTION float cos(float x) {
  if (!detail::is_moderate_angle(x)) return detail::extreme_shifted_sin(x, 1);
  return detail::shifted_sin(detail::reduce_moderate_angle(x), 1);
}
SAMEBROT_MATH_FUNCTION double cos(double x) { return samebrot::cos(x); }

template <class Real>
SAMEBROT_MATH_FUNCTION void sincos(Real x, Real* sine, Real* cosine) {
  using namespace detail;
  if (!is_moderate_angle(x)) {
    *sine = extreme_shifted_sin(x, 0);
    *cosine = extreme_shifted_sin(x, 1);
    return;
  }
  const AngleOf<Real> angle = reduce_moderate_angle(x);
  const Real result = shifted_sin(angle, 0);
  *sine = x == 0 ? x : result;
  *cosine = shifted_sin(angle, 1);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real tan(Real x) {
  if (SAMEBROT_MATH_AT_COMPILE_TIME && x == 0) return x;  // 1 / 0 is no constant.
  if (!detail::is_moderate_angle(x)) return detail::extreme_tan(x);
  const Real result = detail::tangent(detail::reduce_moderate_angle(x));
  return x == 0 ? x : result;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real sinpi(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (!is_between(size, Real{0x1p-60}, Real{0x1p21})) return extreme_shifted_sinpi(x, 0);
  return times_sign(shifted_sin(reduce_half_turns(size), 0) + 0, x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real cospi(Real x) {
  using namespace detail;
  if (!(magnitude(x) < Real{0x1p21})) return extreme_shifted_sinpi(x, 1);
  return shifted_sin(reduce_half_turns(magnitude(x)), 1) + 0;
}

template <class Real>
SAMEBROT_MATH_FUNCTION void sincospi(Real x, Real* sine, Real* cosine) {
  *sine = cmath::sinpi(x);
  *cosine = cmath::cospi(x);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
