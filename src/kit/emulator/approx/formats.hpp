// Floating-point numbers as bit patterns. Nothing here depends on the host's rounding mode, or on
// how it treats subnormal numbers and NaNs.
#pragma once

#include <cstdint>

#include "samebrot/math/bits.hpp"

namespace samebrot::approx {

using Bits = std::uint32_t;

enum class Rounding { toward_zero, nearest };

template <Rounding Mode>
SAMEBROT_INLINE Bits shift_right(std::uint64_t digits, int count) {
  if constexpr (Mode == Rounding::nearest) {
    digits += (std::uint64_t{1} << (count - 1)) - 1 + (digits >> count & 1);
  }
  return static_cast<Bits>(digits >> count);
}

template <int ExponentBits, int FractionBits>
struct Format {
  static constexpr int fraction_bits = FractionBits;
  static constexpr int bias = (1 << (ExponentBits - 1)) - 1;
  static constexpr Bits sign = Bits{1} << (ExponentBits + FractionBits);
  static constexpr Bits least_normal = Bits{1} << FractionBits;
  static constexpr Bits one = bias * least_normal;
  static constexpr Bits infinity = sign - least_normal;
  /// The only NaN that the GPU makes in these formats.
  static constexpr Bits nan = sign - 1;

  static SAMEBROT_INLINE Bits magnitude(Bits x) { return x & ~sign; }
  static SAMEBROT_INLINE Bits fraction(Bits x) { return x & (least_normal - 1); }
  static SAMEBROT_INLINE bool is_negative(Bits x) { return (x & sign) != 0; }
  static SAMEBROT_INLINE bool is_nan(Bits x) { return magnitude(x) > infinity; }
  static SAMEBROT_INLINE bool is_finite(Bits x) { return magnitude(x) < infinity; }
  /// Zero or subnormal.
  static SAMEBROT_INLINE bool is_tiny(Bits x) { return magnitude(x) < least_normal; }
  static SAMEBROT_INLINE Bits flush(Bits x) { return is_tiny(x) ? x & sign : x; }

  /// |x| is significand(x) 2^(exponent(x) - fraction_bits).
  static SAMEBROT_INLINE int exponent(Bits x) {
    return (is_tiny(x) ? 1 : static_cast<int>(magnitude(x) >> fraction_bits)) - bias;
  }
  static SAMEBROT_INLINE std::int64_t significand(Bits x) {
    return fraction(x) | (is_tiny(x) ? 0 : least_normal);
  }

  /// value 2^scale, for 0 <= value < 2^53. Either rounding overflows to infinity.
  template <Rounding Mode = Rounding::toward_zero>
  static SAMEBROT_INLINE Bits pack(std::int64_t value, int scale) {
    if (value == 0) return 0;
    const std::uint64_t normalised = detail::to_bits(static_cast<double>(value));  // Exact.
    const int field = static_cast<int>(normalised >> 52) - 1023 + scale + bias;
    const std::uint64_t digits = (normalised & detail::fraction_mask) | std::uint64_t{1} << 52;
    constexpr int excess = 52 - fraction_bits;
    if (field > 2 * bias) return infinity;
    if (field > 0) return (field - 1) * least_normal + shift_right<Mode>(digits, excess);
    return field < -fraction_bits ? 0 : shift_right<Mode>(digits, excess + 1 - field);
  }
};

using Float = Format<8, 23>;
using Half = Format<5, 10>;
/// The upper half of a double.
using UpperWord = Format<11, 20>;

/// Rounds toward zero.
template <class To, class From>
SAMEBROT_INLINE Bits convert(Bits x) {
  if (From::is_nan(x)) return To::nan;
  const Bits sign = From::is_negative(x) ? To::sign : 0;
  if (!From::is_finite(x)) return sign | To::infinity;
  return sign | To::pack(From::significand(x), From::exponent(x) - From::fraction_bits);
}

/// The float 2^exponent, which must be normal.
SAMEBROT_INLINE constexpr Bits power_of_two(int exponent) {
  return static_cast<Bits>(exponent + Float::bias) << Float::fraction_bits;
}

/// |a b| 2^scale, for finite floats.
template <Rounding Mode>
SAMEBROT_INLINE Bits finite_product(Bits a, Bits b, int scale = 0) {
  scale += Float::exponent(a) + Float::exponent(b) - 2 * Float::fraction_bits;
  return Float::pack<Mode>(Float::significand(a) * Float::significand(b), scale);
}

/// The GPU's product of floats.
template <Rounding Mode = Rounding::nearest>
SAMEBROT_INLINE Bits multiply(Bits a, Bits b) {
  const Bits sign = (a ^ b) & Float::sign;
  if (Float::is_finite(a) && Float::is_finite(b)) return sign | finite_product<Mode>(a, b);
  const bool has_zero = Float::magnitude(a) == 0 || Float::magnitude(b) == 0;
  return has_zero || Float::is_nan(a) || Float::is_nan(b) ? Float::nan : sign | Float::infinity;
}

/// The same with .ftz. A product is flushed if it is subnormal once rounded to a full 24 bits.
SAMEBROT_INLINE Bits multiply_ftz(Bits a, Bits b) {
  a = Float::flush(a);
  b = Float::flush(b);
  const Bits product = multiply(a, b);
  if (Float::magnitude(product) != Float::least_normal) return Float::flush(product);
  const Bits doubled = finite_product<Rounding::nearest>(a, b, 1);
  return doubled < 2 * Float::least_normal ? product & Float::sign : product;
}

}  // namespace samebrot::approx
