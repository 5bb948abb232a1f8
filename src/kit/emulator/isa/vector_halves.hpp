// The vector kernels of half and bfloat16, which work in floats, and of floats that round in a
// direction, which work in doubles.
#pragma once

#include "isa/vector_floats.hpp"

namespace samebrot::isa {
namespace {

// a * b + c, with the last bit set if any were lost, so that it can be rounded again.
SAMEBROT_MATH_INLINE double odd_sum(float a, float b, float c) {
  const double product = double{a} * double{b};
  const double addend = c;
  const double total = product + addend;
  const double from_addend = total - product;
  const double error = (product - (total - from_addend)) + (addend - from_addend);
  const std::uint64_t is_inexact = all_if<std::uint64_t>(std::abs(error) > 0) & 1;
  const std::uint64_t too_far = (to_word(error) ^ to_word(total)) >> 63 & is_inexact;
  return std::bit_cast<double>((to_word(total) - too_far) | is_inexact);
}

struct Truncated {
  std::uint32_t bits, is_inexact;
};

SAMEBROT_MATH_INLINE Truncated truncated(double a) {
  const auto nearest = static_cast<float>(a);
  const std::uint64_t back = to_word(double{nearest});
  const auto too_far = static_cast<std::uint32_t>((to_word(a) - back) >> 63);
  const auto too_near = static_cast<std::uint32_t>((back - to_word(a)) >> 63);
  return {to_word(nearest) - too_far, too_far | too_near};
}

// Leaves NaNs, and the signs of zeros, to the scalar kernel.
template <Rounding rounding>
Tentative<std::uint32_t> directed_fma(float a, float b, float c) {
  const auto [bits, is_inexact] = truncated(odd_sum(a, b, c));
  const std::uint32_t magnitude = bits & ~sign_bit<float>;
  std::uint32_t grows = 0;
  if constexpr (rounding == Rounding::down) grows = bits >> 31;
  if constexpr (rounding == Rounding::up) grows = ~bits >> 31;
  return {bits + (is_inexact & grows),
          all_if<std::uint32_t>((magnitude == 0) | (magnitude > 0x7f80'0000))};
}

template <Rounding rounding>
Tentative<std::uint32_t> directed_sum(float a, float b) {
  return directed_fma<rounding>(a, 1, b);
}

template <Rounding rounding>
Kernel directed_kernel(Form form) {
  if (form.op == Op::add) return vectorized<directed_sum<rounding>>;
  return form.op == Op::fma ? vectorized<directed_fma<rounding>> : nullptr;
}

// Both formats read the lower half of a word, and write a word whose upper half is clear.
struct Bfloat {
  static float widen(std::uint32_t a) { return std::bit_cast<float>(a << 16); }

  static std::uint32_t narrow(float a) {
    const std::uint32_t bits = to_word(a);
    return choose<std::uint32_t>(a != a, 0x7fff, (bits + 0x7fff + (bits >> 16 & 1)) >> 16);
  }
};

struct Half {
  static constexpr std::uint32_t bias_gap = (127 - 15) << 23;

  static float widen(std::uint32_t a) {
    const auto magnitude = static_cast<std::int32_t>(a & 0x7fff);
    const std::uint32_t normal = (to_word(magnitude) << 13) + bias_gap;
    std::uint32_t bits = choose(magnitude >= 0x7c00, normal + bias_gap, normal);
    bits = choose(magnitude < 0x400, to_word(static_cast<float>(magnitude) * 0x1p-24F), bits);
    return std::bit_cast<float>(bits | (a & 0x8000) << 16);
  }

  static std::uint32_t narrow(float a) {
    const float magnitude = std::abs(a);
    const std::uint32_t wide = to_word(magnitude);
    const std::uint32_t normal = (wide - bias_gap + 0xfff + (wide >> 13 & 1)) >> 13;
    // The last bit of 0.5 is worth as much as that of a subnormal half.
    const std::uint32_t subnormal = to_word(magnitude + 0.5F) - to_word(0.5F);
    const std::uint32_t bits = choose(magnitude < 0x1p-14F, subnormal, least(normal, 0x7c00U));
    return choose<std::uint32_t>(a != a, 0x7fff, bits | (to_word(a) >> 16 & 0x8000));
  }
};

SAMEBROT_MATH_INLINE float odd_float(double a) {
  const auto [bits, is_inexact] = truncated(a);
  return std::bit_cast<float>(bits | is_inexact);
}

SAMEBROT_MATH_INLINE float odd_fma(float a, float b, float c) {
  return odd_float(odd_sum(a, b, c));
}

// A float has more than twice their bits, so rounding a sum or product twice does no harm.
template <class Format, auto function, bool is_pair, class... Words>
SAMEBROT_MATH_INLINE std::uint32_t in_floats(Words... sources) {
  std::uint32_t result = Format::narrow(function(Format::widen(sources)...));
  if constexpr (is_pair) result |= Format::narrow(function(Format::widen(sources >> 16)...)) << 16;
  return result;
}

template <class Format, bool is_pair>
Kernel half_kernel(Form form) {
  using Bits = std::uint32_t;
  if (form.ftz != 0) return nullptr;
  switch (form.op) {
    case Op::add:
      return vectorized<in_floats<Format, sum<float>, is_pair, Bits, Bits>>;
    case Op::sub:
      return vectorized<in_floats<Format, difference<float>, is_pair, Bits, Bits>>;
    case Op::mul:
      return vectorized<in_floats<Format, product<float>, is_pair, Bits, Bits>>;
    case Op::fma:
      return vectorized<in_floats<Format, odd_fma, is_pair, Bits, Bits, Bits>>;
    default:
      return nullptr;
  }
}

inline std::uint32_t half_as_float(std::uint32_t a) { return with_gpu_nan(Half::widen(a)); }

template <class Format>
std::uint32_t narrow_two(float high, float low) {
  return Format::narrow(high) << 16 | Format::narrow(low);
}

inline Kernel half_conversion_kernel(Form form) {
  if (form.ftz != 0 || form.rounding != Rounding::nearest_even) return nullptr;
  if (form.type == Type::f32) {
    return form.source == Type::f16 ? vectorized<half_as_float> : vectorized<Bfloat::widen>;
  }
  if (form.source != Type::f32) return nullptr;
  if (form.type == Type::f16) return vectorized<Half::narrow>;
  if (form.type == Type::bf16) return vectorized<Bfloat::narrow>;
  return form.type == Type::f16x2 ? vectorized<narrow_two<Half>> : vectorized<narrow_two<Bfloat>>;
}

}  // namespace
}  // namespace samebrot::isa
