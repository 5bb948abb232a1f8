// What the GPU's special function unit computes: the machine instruction MUFU. It truncates its
// results, and except in tanh takes subnormal numbers for zero.
#pragma once

#include <cstdint>

#include "formats.hpp"
#include "interpolator.hpp"
#include "segments.hpp"

namespace samebrot::approx::unit {

/// A range of the argument is cut into 2^index_bits segments.
inline constexpr int index_bits = 6;
inline constexpr int reciprocal_index_bits = 7;

inline constexpr std::int64_t sum_of_one = std::int64_t{1} << -sum_scale;

/// The last bits of a logarithm's sum are lost, even where the result has room for them.
inline constexpr std::int64_t log2_resolution = 32;

/// tanh x is x below the binade of 2^-8, and 1 above that of 4.
inline constexpr int tanh_first_exponent = -8;
inline constexpr int tanh_last_exponent = 2;

struct TanhBinade {
  int first_segment;
  int index_bits;
  int scale;
};

SAMEBROT_INLINE TanhBinade tanh_binade(int exponent) {
  static constexpr std::uint8_t firsts[] = {0, 1, 2, 3, 5, 7, 11, 15, 19, 27, 43};
  static constexpr std::uint8_t bits[] = {0, 0, 0, 1, 1, 2, 2, 2, 3, 4, 3};
  const int row = exponent - tanh_first_exponent;
  return {firsts[row], bits[row], sum_scale + (exponent < 0 ? exponent : 0)};
}

template <class F>
SAMEBROT_INLINE Bits position(Bits x) {
  return F::fraction(x) << (Float::fraction_bits - F::fraction_bits);
}

/// The tables of roots cover [1, 2), then [2, 4).
template <class F>
SAMEBROT_INLINE std::int64_t root_sum(const Segment* segments, Bits x) {
  const int odd = F::exponent(x) & 1;
  if ((odd | F::fraction(x)) == 0) return sum_of_one;
  return interpolate(segments + (odd << index_bits), index_bits, position<F>(x));
}

/// floor(|x| 2^places), modulo 2^32.
SAMEBROT_INLINE Bits fixed_point(Bits x, int places) {
  const int shift = Float::exponent(x) - Float::fraction_bits + places;
  if (shift <= -32 || shift >= 32) return 0;
  return static_cast<Bits>(static_cast<std::uint64_t>(Float::significand(x)) << (shift + 32) >> 32);
}

template <class F>
SAMEBROT_INLINE Bits reciprocal(Bits x) {
  const Bits sign = x & F::sign;
  if (F::is_tiny(x)) return sign | F::infinity;
  if (!F::is_finite(x)) return F::is_nan(x) ? F::nan : sign;
  const std::int64_t sum = F::fraction(x) == 0 ? sum_of_one
                                               : interpolate(reciprocal_segments(),
                                                             reciprocal_index_bits, position<F>(x));
  return sign | F::flush(F::pack(sum, sum_scale - F::exponent(x)));
}

template <class F>
SAMEBROT_INLINE Bits reciprocal_root(Bits x) {
  if (F::is_tiny(x)) return (x & F::sign) | F::infinity;
  if (x >= F::infinity) return x == F::infinity ? 0 : F::nan;
  return F::pack(root_sum<F>(reciprocal_root_segments(), x), sum_scale - (F::exponent(x) >> 1));
}

SAMEBROT_INLINE Bits root(Bits x) {
  if (Float::is_tiny(x)) return x & Float::sign;
  if (x >= Float::infinity) return x == Float::infinity ? x : Float::nan;
  return Float::pack(root_sum<Float>(root_segments(), x), sum_scale + (Float::exponent(x) >> 1));
}

SAMEBROT_INLINE Bits exp2(Bits x) {
  if (Float::is_nan(x)) return Float::nan;
  if (Float::exponent(x) >= 7) return Float::is_negative(x) ? 0 : Float::infinity;
  const Bits magnitude = fixed_point(x, Float::fraction_bits);
  // Only whole numbers are negated exactly.
  const Bits negated = ~magnitude + (Float::fraction(magnitude) == 0 ? 1 : 0);
  const Bits fixed = Float::is_negative(x) ? negated : magnitude;
  const std::int64_t sum = interpolate(exp2_segments(), index_bits, Float::fraction(fixed));
  const int whole = static_cast<std::int32_t>(fixed) >> Float::fraction_bits;
  return Float::flush(Float::pack(sum, sum_scale + whole));
}

SAMEBROT_INLINE Bits log2(Bits x) {
  if (Float::is_tiny(x)) return Float::sign | Float::infinity;
  if (x >= Float::infinity) return x == Float::infinity ? x : Float::nan;
  if (x == Float::one) return 0;
  const std::int64_t sum = Float::exponent(x) * sum_of_one +
                           interpolate(log2_segments(), index_bits, Float::fraction(x));
  const std::int64_t magnitude = (sum < 0 ? ~sum : sum) & -log2_resolution;
  return (sum < 0 ? Float::sign : 0) | Float::pack(magnitude, sum_scale);
}

/// sin(2 pi (|turns| + quarters / 4)), negated if `sign` is set.
SAMEBROT_INLINE Bits wave(Bits turns, Bits quarters, Bits sign) {
  if (!Float::is_finite(turns)) return Float::nan;
  const Bits phase = fixed_point(turns, Float::fraction_bits + 2);
  const Bits quadrant = (phase >> Float::fraction_bits) + quarters;
  const Bits mirrored = Float::fraction(phase ^ (quadrant & 1) * ~Bits{0});
  sign ^= (quadrant >> 1 & 1) * Float::sign;
  return sign | Float::pack(interpolate(sine_segments(), index_bits, mirrored), sum_scale);
}

SAMEBROT_INLINE Bits sine(Bits turns) { return wave(turns, 0, turns & Float::sign); }
SAMEBROT_INLINE Bits cosine(Bits turns) { return wave(turns, 1, 0); }

SAMEBROT_INLINE Bits tanh(Bits x) {
  if (Float::is_nan(x)) return Float::nan;
  const Bits sign = x & Float::sign;
  const int exponent = Float::exponent(x);
  if (exponent < tanh_first_exponent) return x;
  if (exponent > tanh_last_exponent) return sign | Float::one;
  const TanhBinade binade = tanh_binade(exponent);
  const std::int64_t sum =
      interpolate(tanh_segments() + binade.first_segment, binade.index_bits, Float::fraction(x));
  return sign | Float::pack(sum, binade.scale);
}

}  // namespace samebrot::approx::unit
