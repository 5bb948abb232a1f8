// The tensor cores' sums of floats: a block of products is aligned with the sum so far, cut, and
// added at once.
#pragma once

#include "isa/vector_halves.hpp"
#include "isa/vector_sets.hpp"

namespace samebrot::isa {
namespace {

constexpr unsigned columns_at_once = 8;

inline float float_power(std::int32_t exponent) {
  return std::bit_cast<float>(to_word(exponent + 127) << 23);
}
inline double double_power(std::int32_t exponent) {
  return std::bit_cast<double>(std::uint64_t{to_word(exponent + 1023)} << 52);
}

/// Each is significand * 2^exponent. A subnormal keeps its format's least exponent.
struct Unpacked {
  explicit Unpacked(const Factors& factors) {
    // So that a zero takes no part in the alignment.
    constexpr std::int32_t no_exponent = -4096;
    const auto [values, count, padding, fraction_bits, bias, largest, infinity, sign] = factors;
    const float unit = sign * float_power(-fraction_bits);
    std::int32_t top = 0;
    for (std::size_t index = 0; index < count; ++index) {
      const auto x =
          static_cast<std::int32_t>(static_cast<std::uint32_t>(values[index]) >> padding);
      const std::int32_t magnitude = x & largest, field = most(magnitude >> fraction_bits, 1);
      const std::int32_t digits = magnitude - ((field - 1) << fraction_bits);
      significands[index] = static_cast<float>(x == magnitude ? digits : -digits) * unit;
      exponents[index] = magnitude == 0 ? no_exponent : field - bias;
      magnitudes[index] = magnitude;
      top = most(top, magnitude);
    }
    are_finite = top < infinity;
  }

  /// Good enough to tell the infinities and NaNs of a sum by.
  [[nodiscard]] float rough(const Factors& factors, std::size_t index) const {
    const std::int32_t magnitude = magnitudes[index];
    const bool is_nan = magnitude > factors.infinity || magnitude == factors.largest;
    const std::uint32_t scale = is_nan                          ? 0x7fc0'0000
                                : magnitude == factors.infinity ? 0x7f80'0000
                                                                : to_word(1.0F);
    return significands[index] * std::bit_cast<float>(scale);
  }

  alignas(64) float significands[Factors::most];
  std::int32_t exponents[Factors::most], magnitudes[Factors::most];
  bool are_finite;
};

struct FloatSum {
  static constexpr std::int32_t least_exponent = -126, exponent_of_zero = -133;

  static float widen(std::uint32_t bits) { return std::bit_cast<float>(bits); }
  static std::uint32_t narrow(float a) { return with_gpu_nan(a); }
  static std::uint32_t round(double a, int kept_bits) {
    const std::uint32_t too_large = all_if<std::uint32_t>(std::abs(a) >= 0x1p128) & 1;
    const auto [cut, is_inexact] = truncated(a);
    const std::uint32_t bits = (cut + (too_large & is_inexact)) & ~0U << most(23 - kept_bits, 0);
    return bits & all_if<std::uint32_t>(bits != sign_bit<float>);
  }
};

struct HalfSum : Half {
  static constexpr std::int32_t least_exponent = -14, exponent_of_zero = -21;

  static std::uint32_t round(double a, int /*kept_bits*/) {
    const std::uint32_t bits = narrow(odd_float(a));
    return bits & all_if<std::uint32_t>(bits != 0x8000);
  }
};

template <class Sum>
class BlockAdder {
 public:
  explicit BlockAdder(const BlockProduct& product)
      : product_(product), count_(product.rows * product.columns), a_(product.a), b_(product.b) {}

  void add_block(std::size_t depth) {
    const std::size_t count = count_, columns = product_.columns;
    Bits* const sums = product_.sums;
    for (std::size_t index = 0; index < count; ++index) {
      const float sum = Sum::widen(static_cast<std::uint32_t>(sums[index]));
      const auto exponent = static_cast<std::int32_t>(to_word(sum) >> 23 & 0xff) - 127;
      tops_[index] = sum == 0 ? Sum::exponent_of_zero : most(exponent, Sum::least_exponent);
      before_[index] = sum;
    }
    for (std::size_t row = 0; row < product_.rows; ++row) {
      for (std::size_t column = 0; column < columns; column += columns_at_once)
        add_products(row * product_.depth + depth, column, row * columns + column);
    }
    if (!a_.are_finite || !b_.are_finite) add_roughly(depth);
    const int kept_bits = product_.kept_bits;
    for (std::size_t index = 0; index < count; ++index) {
      const float sum = before_[index];
      const auto is_finite = all_if<std::uint32_t>(std::abs(sum) <= 0x1.fffffep127F);
      const std::int32_t last_place = tops_[index] - kept_bits;
      const auto part = static_cast<std::int32_t>(
          double{std::bit_cast<float>(to_word(sum) & is_finite)} * double_power(-last_place));
      const double total = (static_cast<double>(totals_[index]) + part) * double_power(last_place);
      sums[index] = blend(is_finite, Sum::round(total, kept_bits), Sum::narrow(sum));
    }
  }

 private:
  // `first` is a place in A, and `index` one among the sums.
  void add_products(std::size_t first, std::size_t column, std::size_t index) {
    const std::size_t end = first + product_.block;
    const auto partner = [&](std::size_t at) {
      return product_.partners[at] * product_.columns + column;
    };
    std::int32_t tops[columns_at_once], totals[columns_at_once] = {};
    for (unsigned each = 0; each < columns_at_once; ++each) tops[each] = tops_[index + each];
    for (std::size_t at = first; at < end; ++at) {
      const std::int32_t exponent = a_.exponents[at], *const row = b_.exponents + partner(at);
      for (unsigned each = 0; each < columns_at_once; ++each)
        tops[each] = most(tops[each], exponent + row[each]);
    }
    // Sixteen products, each below 2^27, just fit.
    for (std::size_t at = first; at < end; ++at) {
      const std::int32_t exponent = a_.exponents[at] + product_.kept_bits;
      const std::int32_t* const exponents = b_.exponents + partner(at);
      const float significand = a_.significands[at], *const row = b_.significands + partner(at);
      for (unsigned each = 0; each < columns_at_once; ++each) {
        totals[each] += static_cast<std::int32_t>(
            significand * row[each] *
            float_power(most(exponent + exponents[each] - tops[each], -64)));
      }
    }
    for (unsigned each = 0; each < columns_at_once; ++each) {
      tops_[index + each] = tops[each];
      totals_[index + each] = totals[each];
    }
  }

  void add_roughly(std::size_t depth) {
    for (std::size_t index = 0; index < count_; ++index) {
      const std::size_t first = index / product_.columns * product_.depth + depth;
      float total = 0;
      for (std::size_t at = first; at < first + product_.block; ++at) {
        total += a_.rough(product_.a, at) *
                 b_.rough(product_.b,
                          product_.partners[at] * product_.columns + index % product_.columns);
      }
      if (total - total != 0) before_[index] += total;
    }
  }

  const BlockProduct product_;
  const std::size_t count_;
  const Unpacked a_, b_;
  alignas(64) float before_[Factors::most];
  std::int32_t tops_[Factors::most], totals_[Factors::most];
};

template <class Sum>
void add_blocks_of(const BlockProduct& product) {
  BlockAdder<Sum> adder(product);
  for (std::size_t depth = 0; depth < product.depth; depth += product.block) adder.add_block(depth);
}

inline void add_blocks(const BlockProduct& product) {
  product.has_half_sums ? add_blocks_of<HalfSum>(product) : add_blocks_of<FloatSum>(product);
}

}  // namespace
}  // namespace samebrot::isa
