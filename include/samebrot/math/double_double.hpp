// Numbers of about 100 bits, each the sum of two doubles, and the other steps that the functions
// share.
#pragma once

#include <cstdint>

#include "samebrot/math/basic.hpp"

namespace samebrot::detail {

struct DoubleDouble {
  double hi;
  double lo;
};

// Exact if a is at least as large as b, or is any multiple of b's last bit.
SAMEBROT_MATH_INLINE DoubleDouble ordered_sum(double a, double b) {
  const double hi = a + b;
  return {hi, (a - hi) + b};
}

SAMEBROT_MATH_INLINE DoubleDouble exact_product(double a, double b) {
  const double hi = a * b;
  return {hi, raw_fma(a, b, -hi)};
}

// a * b + c, where the product is small enough beside c that c - hi is exact.
SAMEBROT_MATH_INLINE DoubleDouble ordered_fma(double a, double b, double c) {
  const double hi = raw_fma(a, b, c);
  return {hi, raw_fma(a, b, c - hi)};
}

// For an a that is zero or larger than b.
SAMEBROT_MATH_INLINE DoubleDouble add(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble sum = ordered_sum(a.hi, b.hi);
  return ordered_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

SAMEBROT_MATH_INLINE DoubleDouble multiply(DoubleDouble a, DoubleDouble b) {
  const DoubleDouble product = exact_product(a.hi, b.hi);
  return {product.hi, raw_fma(a.hi, b.lo, raw_fma(a.lo, b.hi, product.lo))};
}

SAMEBROT_MATH_INLINE DoubleDouble divide(DoubleDouble a, double b) {
  const double hi = a.hi / b;
  return {hi, (raw_fma(-hi, b, a.hi) + a.lo) / b};
}

// c0 + c1 x + c2 x^2 + ...
template <class... Higher>
SAMEBROT_MATH_INLINE double horner([[maybe_unused]] double x, double c0, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return c0;
  } else {
    return raw_fma(horner(x, higher...), x, c0);
  }
}

struct Integer {
  double value;
  int as_int;
};

// Adding this leaves no room for a fraction, and puts the integer in the sum's low bits.
inline constexpr double integer_shift = 0x1.8p52;

// Takes integer_shift + x to the integer nearest x, for |x| < 2^31.
SAMEBROT_MATH_INLINE Integer unshift(double shifted) {
  return {shifted - integer_shift, static_cast<int>(static_cast<std::uint32_t>(to_bits(shifted)))};
}

// The float functions first make an estimate in double, good to this relative error.
inline constexpr double estimate_error = 0x1p-42;

struct RoundedEstimate {
  float value;
  bool certain;  // Everything within estimate_error rounds to the same float.
};

SAMEBROT_MATH_INLINE RoundedEstimate round_estimate(double estimate) {
  const auto inner = static_cast<float>(estimate * (1 - estimate_error));
  const auto outer = static_cast<float>(estimate * (1 + estimate_error));
  return {inner, inner == outer};
}

SAMEBROT_MATH_INLINE float round_to_float(DoubleDouble x) {
  const DoubleDouble sum = ordered_sum(x.hi, x.lo);
  return static_cast<float>(round_to_odd(sum.hi, sum.lo));
}

}  // namespace samebrot::detail
