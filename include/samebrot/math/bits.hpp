// The fields of IEEE 754 numbers, and the wide integers that exact arithmetic on them needs.
#pragma once

#include "samebrot/math/primitives.hpp"

namespace samebrot::detail {

inline constexpr Uint64 sign_mask = 0x8000'0000'0000'0000;
inline constexpr Uint64 exponent_mask = 0x7ff0'0000'0000'0000;
inline constexpr Uint64 fraction_mask = 0x000f'ffff'ffff'ffff;

SAMEBROT_MATH_FUNCTION Uint64 to_bits(double x) { return bit_cast<Uint64>(x); }
SAMEBROT_MATH_FUNCTION Uint32 to_bits(float x) { return bit_cast<Uint32>(x); }
SAMEBROT_MATH_FUNCTION double from_bits(Uint64 bits) { return bit_cast<double>(bits); }

// Range tests look at this half alone, which keeps them off a GPU's scarce FP64 units.
SAMEBROT_MATH_FUNCTION Uint32 high_word(double x) { return static_cast<Uint32>(to_bits(x) >> 32); }
SAMEBROT_MATH_FUNCTION Uint32 high_magnitude(double x) { return high_word(x) & 0x7fff'ffff; }
SAMEBROT_MATH_INLINE constexpr Uint32 high_word_of_power(int exponent) {
  return static_cast<Uint32>(exponent + 1023) << 20;
}

// 2^exponent, from -1022 to 1023.
SAMEBROT_MATH_FUNCTION double power_of_two(int exponent) {
  return from_bits(Uint64{high_word_of_power(exponent)} << 32);
}

SAMEBROT_MATH_FUNCTION double infinity() { return from_bits(exponent_mask); }
SAMEBROT_MATH_FUNCTION bool is_finite(double x) { return high_magnitude(x) < 0x7ff0'0000; }
SAMEBROT_MATH_FUNCTION bool is_nan(double x) { return (to_bits(x) & ~sign_mask) > exponent_mask; }
SAMEBROT_MATH_FUNCTION bool is_nan(float x) { return (to_bits(x) & 0x7fff'ffff) > 0x7f80'0000; }
SAMEBROT_MATH_FUNCTION bool has_sign(double x) { return (to_bits(x) & sign_mask) != 0; }
SAMEBROT_MATH_FUNCTION double magnitude(double x) { return from_bits(to_bits(x) & ~sign_mask); }
SAMEBROT_MATH_FUNCTION double negate_if(bool negate, double x) {
  return from_bits(to_bits(x) ^ (negate ? sign_mask : 0));
}

// The only NaN that the public functions return: positive, quiet, without a payload.
template <class Real>
SAMEBROT_MATH_FUNCTION Real canonical_nan() {
  if constexpr (sizeof(Real) == sizeof(float)) {
    return bit_cast<float>(Uint32{0x7fc0'0000});
  } else {
    return from_bits(0x7ff8'0000'0000'0000);
  }
}

// Selected as integers: a compiler may take one floating-point NaN to be as good as another.
template <class Real>
SAMEBROT_MATH_FUNCTION Real canonical(Real x) {
  return bit_cast<Real>(is_nan(x) ? to_bits(canonical_nan<Real>()) : to_bits(x));
}

// hi + lo, where hi is that sum rounded to nearest, rounded instead to the neighbour whose last bit
// is set. Rounding the result to float is then as good as rounding the exact sum.
SAMEBROT_MATH_FUNCTION double round_to_odd(double hi, double lo) {
  if (lo == 0 || (to_bits(hi) & 1) != 0) return hi;
  return from_bits(has_sign(hi) == has_sign(lo) ? to_bits(hi) + 1 : to_bits(hi) - 1);
}

struct Uint128 {
  Uint64 high;
  Uint64 low;
};

SAMEBROT_MATH_FUNCTION Uint128 wide_product(Uint64 a, Uint64 b) {
  constexpr Uint64 half = 0xffff'ffff;
  const Uint64 first = (a >> 32) * (b & half) + ((a & half) * (b & half) >> 32);
  const Uint64 second = (a & half) * (b >> 32) + (first & half);
  return {(a >> 32) * (b >> 32) + (first >> 32) + (second >> 32), a * b};
}

SAMEBROT_MATH_FUNCTION Uint128 wide_sum(Uint128 a, Uint128 b) {
  const Uint64 low = a.low + b.low;
  return {a.high + b.high + (low < a.low ? 1 : 0), low};
}

SAMEBROT_MATH_FUNCTION Uint128 wide_negation(Uint128 a) {
  return wide_sum({~a.high, ~a.low}, {0, 1});
}

}  // namespace samebrot::detail
