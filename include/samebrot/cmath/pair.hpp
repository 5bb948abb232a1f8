// Arithmetic on pairs of numbers, beyond that of samebrot/math/double_double.hpp.
#pragma once

#include "samebrot/cmath/real.hpp"

namespace samebrot::detail {

template <class Real>
SAMEBROT_MATH_FUNCTION Real rounded(Pair<Real> a) {
  return a.hi + a.lo;
}

// The same number, with a low part below the last bit of the high one.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> tidy(Pair<Real> a) {
  return ordered_sum(a.hi, a.lo);
}

// For a factor that leaves the high part exact, such as a power of two.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> scaled(Pair<Real> a, typename Pair<Real>::Part factor) {
  return {a.hi * factor, a.lo * factor};
}

// Exact, whichever is larger.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> exact_sum(typename Pair<Real>::Part a, Real b) {
  const Real hi = a + b;
  const Real from_b = hi - a;
  return {hi, (a - (hi - from_b)) + (b - from_b)};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> plus(Pair<Real> a, Pair<Real> b) {
  const Pair<Real> sum = exact_sum(a.hi, b.hi);
  return {sum.hi, sum.lo + (a.lo + b.lo)};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> times(Pair<Real> a, typename Pair<Real>::Part b) {
  const Pair<Real> product = exact_product(a.hi, b);
  return {product.hi, raw_fma(a.lo, b, product.lo)};
}

// 1/x to 13 bits, for 2^-120 < |x| < 2^120. Negating the exponent field comes within 5%.
SAMEBROT_MATH_FUNCTION float rough_reciprocal(float x) {
  const float y = from_bits(0x7ef3'11c3 - to_bits(x));
  const float miss = raw_fma(-x, y, 1.0F);
  return raw_fma(raw_fma(miss, miss, miss), y, y);
}

// To 0.8 of a unit in the last place, in half the time of a GPU's division.
SAMEBROT_MATH_FUNCTION float reciprocal(float x) {
  const float y = rough_reciprocal(x);
  return raw_fma(raw_fma(-x, y, 1.0F), y, y);
}
SAMEBROT_MATH_FUNCTION double reciprocal(double x) { return 1 / x; }

// For a tidy b.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> quotient(Pair<Real> a, Pair<Real> b) {
  const Real inverse = reciprocal(b.hi);
  const Real hi = a.hi * inverse;
  return {hi, raw_fma(-hi, b.lo, raw_fma(-hi, b.hi, a.hi) + a.lo) * inverse};
}

// For a tidy a that is zero or above 2^-100.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> square_root(Pair<Real> a) {
  const Real hi = raw_sqrt(a.hi);
  return {hi, (raw_fma(-hi, hi, a.hi) + a.lo) * reciprocal(raw_fma(hi, Real{2}, Real{0x1p-100}))};
}

}  // namespace samebrot::detail
