// asin, acos, atan and atan2. Each is a multiple of pi/4, plus a series in a t of at most 1/2.
#pragma once

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/roots.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

// eighths pi/4 + factor angle, for a factor of 1 or 2 in size.
template <class Real>
SAMEBROT_MATH_FUNCTION Real turned(Real eighths, Real factor, Pair<Real> angle) {
  const Pair<Real> eighth = scaled(constant::short_pi<Real>(), 0.25);
  const Pair<Real> head = ordered_fma(factor, angle.hi, eighths * eighth.hi);
  return head.hi + raw_fma(factor, angle.lo, raw_fma(eighths, eighth.lo, head.lo));
}

// asin(size) up to 1/2. Beyond that, acos(size) / 2, which is asin(sqrt((1 - size) / 2)).
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> folded_asin(Real size) {
  const bool folded = size > Real{0.5};
  const Real half_gap = raw_fma(size, Real{-0.5}, Real{0.5});
  const Pair<Real> t = folded ? rough_square_root(half_gap) : Pair<Real>{size, 0};
  const Real square = folded ? half_gap : size * size;
  return {t.hi, raw_fma(rounded(t) * square, asin_tail(square), t.lo)};
}

// atan(numerator / denominator), for a ratio of at most 1/2.
SAMEBROT_MATH_FUNCTION Pair<float> small_atan(float numerator, Pair<float> denominator) {
  const Pair<float> t = quotient<float>({numerator, -0.0F}, denominator);
  const float square = t.hi * t.hi;
  return {t.hi, raw_fma(square, raw_fma(t.hi, atan_tail(square), -t.lo), t.lo)};
}

// atan2(rise, run) for sides that are not negative, or pi minus that if `behind`.
SAMEBROT_MATH_FUNCTION float direction(float rise, float run, bool behind) {
  const bool steep = rise > run;
  const float lesser = steep ? run : rise;
  const float greater = steep ? rise : run;
  const float diagonal = lesser + lesser > greater ? 1.0F : 0.0F;  // If so, measure from there.
  const Pair<float> angle = small_atan(raw_fma(-diagonal, greater, lesser),  // Exact.
                                       ordered_fma(diagonal, lesser, greater));
  const float factor = steep != behind ? -1.0F : 1.0F;
  const float axis = steep ? 2.0F : (behind ? 4.0F : 0.0F);
  return turned(raw_fma(factor, diagonal, axis), factor, angle);
}

// atan2 for sides that are zero, tiny, huge, infinite or NaN.
SAMEBROT_MATH_RARE float extreme_direction(float y, float x) {
  if (is_nan(x) || is_nan(y)) return not_a_number<float>();
  float rise = magnitude(y);
  float run = magnitude(x);
  if (!is_finite(x) || !is_finite(y) || y == 0) {
    rise = is_finite(y) ? 0.0F : 1.0F;
    run = is_finite(x) && y != 0 ? 0.0F : 1.0F;
  }
  if (!has_sign(x) && rise * 0x1p30F < run) return times_sign(rise / run, y);
  const float greater = at_least(rise, run);
  const float scale = greater > 0x1p20F ? 0x1p-70F : (greater < 0x1p-20F ? 0x1p100F : 1.0F);
  return times_sign(direction(rise * scale, run * scale, has_sign(x)), y);
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real asin(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  const Pair<Real> angle = folded_asin(size);
  const Real result = size > Real{0.5} ? turned<Real>(2, -2, angle) : rounded(angle);
  return nan_unless(size <= 1, times_sign(result, x));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real acos(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  const bool folded = size > Real{0.5};
  const Real factor = times_sign(folded ? Real{2} : Real{-1}, x);
  return nan_unless(size <= 1, turned(folded ? 2 - factor : 2, factor, folded_asin(size)));
}

// Measures from the x axis up to 1/2, from the diagonal up to 2, and then from the y axis.
SAMEBROT_MATH_FUNCTION float atan(float x) {
  using namespace detail;
  const float size = cmath::fmin(magnitude(x), 0x1p40F);
  const float across = size < 2 ? 1.0F : 0.0F;
  const float up = size > 0.5F ? 1.0F : 0.0F;
  const Pair<float> angle = small_atan(raw_fma(size, across, -up), ordered_fma(size, up, across));
  return nan_unless(!is_nan(x), times_sign(turned(up - across + 1, 1.0F, angle), x));
}
SAMEBROT_MATH_FUNCTION double atan(double x) { return samebrot::atan2(x, 1.0); }

SAMEBROT_MATH_FUNCTION float atan2(float y, float x) {
  using namespace detail;
  const float rise = magnitude(y);
  const float run = magnitude(x);
  if (!(rise + run < 0x1p50F && rise > 0x1p-50F)) return extreme_direction(y, x);
  return times_sign(direction(rise, run, has_sign(x)), y);
}
SAMEBROT_MATH_FUNCTION double atan2(double y, double x) { return samebrot::atan2(y, x); }

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
