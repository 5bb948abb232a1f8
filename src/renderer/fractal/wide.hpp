// Complex numbers with an extended exponent, for offsets and slopes beyond a double's range.
#pragma once

#include "fractal/lanes.hpp"

namespace samebrot::fractal {

/// The exponent of zero, and the negated ceiling of bounded(). Three may be added without overflow.
constexpr std::int32_t zero_exponent = -(1 << 28);

/// (x + i y) 2^exponent. It is normal when 1 <= max(|x|, |y|) < 2, or zero with zero_exponent.
/// Sums and products take numbers near normal, and leave normalising to the caller.
template <class Real>
struct Wide {
  Real x = 0, y = 0;
  std::int32_t exponent = zero_exponent;
};

/// Subnormal parts, and exponents that sink to zero_exponent, give zero.
template <class Real>
SAMEBROT_INLINE Wide<Real> normalized(const Wide<Real>& a) {
  using Traits = RealTraits<Real>;
  const int shift =
      static_cast<int>(size_bits(a.x, a.y) >> Traits::top_fraction_bits) - Traits::exponent_bias;
  const bool zero = shift == -Traits::exponent_bias || a.exponent + shift <= zero_exponent;
  const Real scale = power_of_two<Real>(zero ? -Traits::exponent_bias : -shift);
  return {a.x * scale, a.y * scale, zero ? zero_exponent : a.exponent + shift};
}

/// Normal, with a ceiling on the exponent, for products that may grow without end.
template <class Real>
SAMEBROT_INLINE Wide<Real> bounded(const Wide<Real>& a) {
  Wide<Real> result = normalized(a);
  result.exponent = smaller(result.exponent, -zero_exponent);
  return result;
}

template <class Real>
SAMEBROT_INLINE Wide<Real> operator*(const Wide<Real>& a, const Wide<Real>& b) {
  return {raw_fma(a.x, b.x, -(a.y * b.y)), raw_fma(a.x, b.y, a.y * b.x), a.exponent + b.exponent};
}

template <class Real>
SAMEBROT_INLINE Wide<Real> operator+(const Wide<Real>& a, const Wide<Real>& b) {
  using Traits = RealTraits<Real>;
  const auto exponent = larger(a.exponent, b.exponent);
  const auto a_gap = a.exponent - exponent;
  const auto b_gap = b.exponent - exponent;
  const Real a_scale =
      power_of_two<Real>(a_gap < -Traits::negligible_bits ? -Traits::exponent_bias : a_gap);
  const Real b_scale =
      power_of_two<Real>(b_gap < -Traits::negligible_bits ? -Traits::exponent_bias : b_gap);
  return {raw_fma(a.x, a_scale, b.x * b_scale), raw_fma(a.y, a_scale, b.y * b_scale), exponent};
}

template <class Real>
SAMEBROT_INLINE Wide<Real> twice(const Wide<Real>& a) {
  return {a.x, a.y, a.exponent + 1};
}

template <class Real>
SAMEBROT_INLINE Wide<Real> wide_one() {
  return {1, 0, 0};
}

/// Compares normal numbers by size_bits().
template <class Real>
SAMEBROT_INLINE bool is_smaller(const Wide<Real>& a, const Wide<Real>& b) {
  return a.exponent == b.exponent ? size_bits(a.x, a.y) < size_bits(b.x, b.y)
                                  : a.exponent < b.exponent;
}

/// A normal number as a plain one: zero below the normal range, and not finite above it.
template <class Real>
SAMEBROT_INLINE Complex<Real> to_plain(const Wide<Real>& a) {
  constexpr int exponent_bias = RealTraits<Real>::exponent_bias;
  const Real scale =
      power_of_two<Real>(larger(smaller(a.exponent, exponent_bias + 1), -exponent_bias));
  return {a.x * scale, a.y * scale};
}

/// A normal number with its exponent folded in, if plain arithmetic can go on from there.
template <class Real>
SAMEBROT_INLINE Wide<Real> folded(const Wide<Real>& a) {
  const bool fits = a.exponent >= RealTraits<Real>::lowest_plain_exponent;
  const Real scale = power_of_two<Real>(fits ? a.exponent : 0);
  return {a.x * scale, a.y * scale, fits ? 0 : a.exponent};
}

template <class Real>
SAMEBROT_INLINE Wide<Real> rounded_to(const Wide<double>& a) {
  return normalized(Wide<Real>{static_cast<Real>(a.x), static_cast<Real>(a.y), a.exponent});
}

/// log2 |a| of a normal number, at most 0.05 too low: the norm's bits, read as a straight line.
SAMEBROT_INLINE double rough_log2(const Wide<double>& a) {
  const double top = top_bits(a.x * a.x + a.y * a.y);
  return a.exponent + 0.5 * (top * 0x1p-20 - RealTraits<double>::exponent_bias);
}

}  // namespace samebrot::fractal
