// Numbers of about twice the usual bits, each the sum of two doubles or two floats, and the other
// steps that the functions share.
#pragma once

#include "samebrot/math/basic.hpp"

namespace samebrot::detail {

template <class Real>
struct Pair {
  using Part = Real;  // A parameter of this type converts its argument.
  Real hi;
  Real lo;
};
using DoubleDouble = Pair<double>;

// Exact if a is at least as large as b, or is any multiple of b's last bit.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> ordered_sum(typename Pair<Real>::Part a, Real b) {
  const Real hi = a + b;
  return {hi, (a - hi) + b};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> exact_product(Real a, Real b) {
  const Real hi = a * b;
  return {hi, raw_fma(a, b, -hi)};
}

// a * b + c, where the product is small enough beside c that c - hi is exact.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> ordered_fma(Real a, Real b, typename Pair<Real>::Part c) {
  const Real hi = raw_fma(a, b, c);
  return {hi, raw_fma(a, b, c - hi)};
}

// For an a that is zero or larger than b.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> add(Pair<Real> a, Pair<Real> b) {
  const Pair<Real> sum = ordered_sum(a.hi, b.hi);
  return ordered_sum(sum.hi, sum.lo + (a.lo + b.lo));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> multiply(Pair<Real> a, Pair<Real> b) {
  const Pair<Real> product = exact_product(a.hi, b.hi);
  return {product.hi, raw_fma(a.hi, b.lo, raw_fma(a.lo, b.hi, product.lo))};
}

SAMEBROT_MATH_FUNCTION DoubleDouble divide(DoubleDouble a, double b) {
  const double hi = a.hi / b;
  return {hi, (raw_fma(-hi, b, a.hi) + a.lo) / b};
}

// c0 + c1 x + c2 x^2 + ...
template <class Real, class... Higher>
SAMEBROT_MATH_FUNCTION Real horner([[maybe_unused]] Real x, Real c0, Higher... higher) {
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
SAMEBROT_MATH_FUNCTION Integer unshift(double shifted) {
  return {shifted - integer_shift, static_cast<int>(static_cast<Uint32>(to_bits(shifted)))};
}

// The float functions first make an estimate in double, good to this relative error.
inline constexpr double estimate_error = 0x1p-42;

struct RoundedEstimate {
  float value;
  bool certain;  // Everything within estimate_error rounds to the same float.
};

SAMEBROT_MATH_FUNCTION RoundedEstimate round_estimate(double estimate) {
  const auto inner = static_cast<float>(estimate * (1 - estimate_error));
  const auto outer = static_cast<float>(estimate * (1 + estimate_error));
  return {inner, inner == outer};
}

SAMEBROT_MATH_FUNCTION float round_to_float(DoubleDouble x) {
  const DoubleDouble sum = ordered_sum(x.hi, x.lo);
  return static_cast<float>(round_to_odd(sum.hi, sum.lo));
}

}  // namespace samebrot::detail
