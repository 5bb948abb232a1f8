// sinh, cosh and tanh, and their inverses.
#pragma once

#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

template <class Real>
SAMEBROT_MATH_RARE Real half_exp(Real size) {
  if (!(size < for_type<Real>(90.0F, 711.0))) return with_one_nan(size * infinite<Real>());
  const Octaves<Real> power = long_exp<Real>({size, 0});
  return scale_widely(rounded(power.rest), power.k - 1);
}

// (e^x + sign e^-x) / 2. With |x| = k ln(2) + r and s = sign 4^-k, this is
// 2^(k - 1) ((1 + s) cosh r + (1 - s) sinh r), which needs no division.
template <class Real>
SAMEBROT_MATH_FUNCTION Real exp_mean(Real size, Real sign) {
  if (!(size < 40)) return half_exp(size);
  const auto [k, r] = take_octaves<Real>({size, 0});
  const Real s = scale_normal(sign, -2 * k);
  const Pair<Real> even = ordered_sum(1, s);
  const Real odd = 1 - s;
  const Real whole = rounded(r);
  const Real square = whole * whole;
  const Pair<Real> head = ordered_fma(odd, r.hi, even.hi);
  const Real sinh_rest = raw_fma(whole * square, sinh_tail(square), r.lo);
  const Real small = raw_fma(odd, sinh_rest, raw_fma(even.lo, 1 - whole, head.lo));
  return (head.hi + raw_fma(even.hi * square, cosh_tail(square), small)) * two_to<Real>(k - 1);
}

// Below this, x + x^3/3 rounds to x.
template <class Real>
SAMEBROT_MATH_FUNCTION Real cube_vanishes() {
  return for_type<Real>(0x1p-12F, 0x1p-27);
}

// asinh and acosh where x^2 swamps 1, or is swamped by it.
template <class Real>
SAMEBROT_MATH_RARE Real extreme_area(Real x) {
  if (!is_finite(x) || magnitude(x) < 1) return with_one_nan(x);
  return times_sign(rounded(log_of_pair<Real>({magnitude(x) * Real{0x1p-20}, 0}, 21)), x);
}

// ln(x + root), where the high parts' sum is given.
template <class Real>
SAMEBROT_MATH_FUNCTION Real area(Pair<Real> sum, Pair<Real> root) {
  return rounded(log_of_pair<Real>({sum.hi, sum.lo + root.lo}));
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real sinh(Real x) {
  return detail::last_sign(detail::exp_mean(detail::magnitude(x), Real{-1}), x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real cosh(Real x) {
  return detail::exp_mean(detail::magnitude(x), Real{1});
}

// A series in x below 1, and one in e^(-2|x|) from there.
SAMEBROT_MATH_FUNCTION float tanh(float x) {
  using namespace detail;
  const float square = x * x;
  const float inner = last_fma(x, raw_fma(square, tanh_tail(square), 0.0F), x);  // Keeps -0.
  const float size = cmath::fmin(magnitude(x), 10.0F);
  const float rate = -2 * constant::log2_e<float>().hi;
  const Whole<float> k = nearest_whole(size, rate);
  const float r = raw_fma(size, rate, -k.value);
  const float decay = scale_normal(raw_fma(exp2_series(r), r, 1.0F), k.as_int);
  const float outer = times_sign(raw_fma(decay, tanh_outer(decay), 1.0F), x);
  return square >= 1 ? outer : inner;
}

SAMEBROT_MATH_FUNCTION double tanh(double x) {
  using namespace detail;
  if (is_nan(x)) return not_a_number<double>();
  if (magnitude(x) < cube_vanishes<double>()) return x;
  const DoubleDouble excess = tidy(long_expm1(2 * at_most(magnitude(x), 20.0)));
  return times_sign(rounded(quotient(excess, plus(excess, {2, 0}))), x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real asinh(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (!is_between(size, cube_vanishes<Real>(), Real{0x1p30})) return extreme_area(x);
  const Pair<Real> root = square_root(ordered_fma(x, x, 1));
  return times_sign(area(ordered_sum(root.hi, size), root), x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real acosh(Real x) {
  using namespace detail;
  if (!is_between(x, Real{1}, Real{0x1p30})) return x >= 1 ? extreme_area(x) : not_a_number<Real>();
  const Real excess = x - 1;
  const Pair<Real> root = square_root(ordered_fma(excess, excess, excess + excess));
  return area(ordered_sum(x, root.hi), root);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real atanh(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (!is_between(size, cube_vanishes<Real>(), Real{1})) {
    return nan_unless(size <= 1, size == 1 ? x * infinite<Real>() : x);
  }
  const Pair<Real> ratio = tidy(quotient(ordered_sum(1, size), ordered_sum(1, -size)));
  return rounded(log_of_pair(ratio)) * times_sign(Real{0.5}, x);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
