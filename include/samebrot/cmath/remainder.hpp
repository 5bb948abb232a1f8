// fmod, remainder and remquo. All are exact.
#pragma once

#include "samebrot/cmath/exact.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

template <class Real>
struct Division {
  int quotient;  // Only its last three bits count.
  Real rest;
};

// For a finite a >= 0 and a finite b > 0, whose ratio is below 2^(digits - 2).
template <class Real>
SAMEBROT_MATH_FUNCTION Division<Real> short_division(Real a, Real b, Real ratio) {
  const Whole<Real> times = nearest_whole(ratio, Real{1});
  const Real rest = raw_fma(-times.value, b, a);
  if (rest < 0) return {(times.as_int & 7) + 7, rest + b};
  return {times.as_int & 7, rest};
}

// Takes multiples of 8b out of a, nearly a significand's worth of bits at a time.
template <class Real>
SAMEBROT_MATH_RARE Division<Real> long_division(Real a, Real b) {
  constexpr int stride = Layout<Real>::digits - 4;
  while (a != 0 && cmath::ilogb(a) - cmath::ilogb(b) > stride) {
    const Real multiple = cmath::ldexp(b, at_least(cmath::ilogb(a) - cmath::ilogb(b) - stride, 3));
    a = short_division(a, multiple, a / multiple).rest;
  }
  return short_division(a, b, a / b);
}

// Of the magnitudes, for a finite x and a y that is neither zero nor NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Division<Real> divide_sizes(Real x, Real y) {
  const Real a = magnitude(x);
  const Real b = magnitude(y);
  if (a < b) return {0, a};
  const Real ratio = a / b;
  return ratio < two_to<Real>(Layout<Real>::digits - 3) ? short_division(a, b, ratio)
                                                        : long_division(a, b);
}

template <class Real>
SAMEBROT_MATH_FUNCTION bool has_remainder(Real x, Real y) {
  return is_finite(x) && magnitude(y) > 0;
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real fmod(Real x, Real y) {
  using namespace detail;
  return has_remainder(x, y) ? times_sign(divide_sizes(x, y).rest, x) : not_a_number<Real>();
}

// Stores the quotient's sign and its last three bits, or 0 beside a NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Real remquo(Real x, Real y, int* quotient) {
  using namespace detail;
  *quotient = 0;
  if (!has_remainder(x, y)) return not_a_number<Real>();
  const Division<Real> below = divide_sizes(x, y);
  const Real to_next = magnitude(y) - below.rest;
  const bool next = to_next < below.rest || (to_next == below.rest && (below.quotient & 1) != 0);
  const int size = (below.quotient + (next ? 1 : 0)) & 7;
  *quotient = has_sign(x) == has_sign(y) ? size : -size;
  return times_sign(next ? -to_next : below.rest, x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real remainder(Real x, Real y) {
  int unused = 0;
  return cmath::remquo(x, y, &unused);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
