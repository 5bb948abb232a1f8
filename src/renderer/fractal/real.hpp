// The bits of float and double that the iteration relies on.
#pragma once

#include <cstdint>
#include <cstring>

#include "samebrot/compat.hpp"

namespace samebrot::fractal {

template <class To, class From>
SAMEBROT_INLINE To bit_copy(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof to);
  return to;
}

template <class Real>
struct RealTraits;

template <>
struct RealTraits<double> {
  using Bits = std::uint64_t;
  static constexpr int exponent_bias = 1023;
  /// Fraction bits in the top 32 bits.
  static constexpr int top_fraction_bits = 20;
  /// From here up a plain number can lose 53 bits to cancellation and still be squared.
  static constexpr int lowest_plain_exponent = -400;
  /// An addend this many bits below the other is dropped, which keeps subnormals out.
  static constexpr int negligible_bits = 200;
};

template <>
struct RealTraits<float> {
  using Bits = std::uint32_t;
  static constexpr int exponent_bias = 127;
  static constexpr int top_fraction_bits = 23;
  static constexpr int lowest_plain_exponent = -36;
  static constexpr int negligible_bits = 60;
};

/// Sign, exponent and leading fraction bits: all of a float, half of a double.
template <class Real>
SAMEBROT_INLINE std::uint32_t top_bits(Real value) {
  const auto bits = bit_copy<typename RealTraits<Real>::Bits>(value);
  return static_cast<std::uint32_t>(bits >> (8 * sizeof(Real) - 32));
}

template <class Real>
SAMEBROT_INLINE Real from_top_bits(std::uint32_t top) {
  return bit_copy<Real>(typename RealTraits<Real>::Bits{top} << (8 * sizeof(Real) - 32));
}

/// 2^exponent for a normal result; 0 for the exponent -exponent_bias, and infinity for
/// exponent_bias + 1.
template <class Real>
SAMEBROT_INLINE Real power_of_two(int exponent) {
  using Traits = RealTraits<Real>;
  return from_top_bits<Real>(static_cast<std::uint32_t>(exponent + Traits::exponent_bias)
                             << Traits::top_fraction_bits);
}

template <class T>
SAMEBROT_INLINE T smaller(T a, T b) {
  return b < a ? b : a;
}

template <class T>
SAMEBROT_INLINE T larger(T a, T b) {
  return a < b ? b : a;
}

template <class Value>
struct Complex {
  Value x, y;
};

/// The top bits of max(|x|, |y|). Sizes order as integers, at no cost to a GPU's FP64 units.
template <class Real>
SAMEBROT_INLINE std::uint32_t size_bits(Real x, Real y) {
  constexpr std::uint32_t no_sign = 0x7FFFFFFF;
  return larger(top_bits(x) & no_sign, top_bits(y) & no_sign);
}

}  // namespace samebrot::fractal
