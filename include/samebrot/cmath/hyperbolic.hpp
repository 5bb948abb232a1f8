// sinh, cosh and tanh, and their inverses.
#pragma once

#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"

namespace samebrot {
namespace detail {

// (e^x + sign e^-x) / 2. With |x| = k ln(2) + r and s = sign 4^-k, this is
// 2^(k - 1) ((1 + s) cosh r + (1 - s) sinh r), which needs no division.
template <class Real>
SAMEBROT_MATH_FUNCTION Real exp_mean(Real size, Real sign) {
  const auto [k, r] = take_octaves<Real>({size, 0});
  const Real s = scale_normal(sign, -2 * at_most(k, 40));
  const Pair<Real> even = ordered_sum(1, s);
  const Real odd = 1 - s;
  const Real whole = rounded(r);
  const Real square = whole * whole;
  const Pair<Real> head = ordered_fma(odd, r.hi, even.hi);
  const Real sinh_rest = raw_fma(whole * square, sinh_tail(square), r.lo);
  const Real small = raw_fma(odd, sinh_rest, raw_fma(even.lo, 1 - whole, head.lo));
  return scale_widely(head.hi + raw_fma(even.hi * square, cosh_tail(square), small), k - 1);
}

template <class Real>
SAMEBROT_MATH_FUNCTION bool exp_mean_overflows(Real size) {
  return !(size < for_type<Real>(90.0F, 711.0));
}

// Below this, x + x^3/3 rounds to x.
template <class Real>
SAMEBROT_MATH_FUNCTION Real cube_vanishes() {
  return for_type<Real>(0x1p-12F, 0x1p-27);
}

// ln(x + sqrt(x^2 + offset)), for an offset of 1 or -1.
template <class Real>
SAMEBROT_MATH_FUNCTION Real area(Real x, Real offset) {
  if (!(x < Real{0x1p30})) {
    if (!is_finite(x)) return with_one_nan(x);
    return rounded(log_of_pair<Real>({x * Real{0x1p-20}, 0}, 21));
  }
  const Pair<Real> square = exact_product(x, x);
  const Pair<Real> sum = exact_sum(offset, square.hi);
  const Pair<Real> root = square_root(ordered_sum(sum.hi, sum.lo + square.lo));
  const Pair<Real> total = offset > 0 ? ordered_sum(root.hi, x) : ordered_sum(x, root.hi);
  return rounded(log_of_pair<Real>({total.hi, total.lo + root.lo}));
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real sinh(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (exp_mean_overflows(size)) return with_one_nan(x * infinite<Real>());
  return times_sign(exp_mean(size, Real{-1}), x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real cosh(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (exp_mean_overflows(size)) return with_one_nan(size * infinite<Real>());
  return exp_mean(size, Real{1});
}

// A series below 1, and 1 - 2 / (e^2x + 1) from there.
SAMEBROT_MATH_FUNCTION float tanh(float x) {
  using namespace detail;
  const float size = at_most(magnitude(x), 10.0F);
  const float square = size * size;
  const float near = raw_fma(size, square * tanh_tail(square), size);
  const auto [k, r] = short_octaves(size + size);
  const float power = two_to<float>(k);
  const float sum = raw_fma(power * r, exp_slope(r), power + 1);
  const float far = raw_fma(reciprocal(sum), -2.0F, 1.0F);
  return is_nan(x) ? not_a_number<float>() : times_sign(size < 1 ? near : far, x);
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
  if (is_nan(x)) return not_a_number<Real>();
  return magnitude(x) < cube_vanishes<Real>() ? x : times_sign(area(magnitude(x), Real{1}), x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real acosh(Real x) {
  return x >= 1 ? detail::area(x, Real{-1}) : detail::not_a_number<Real>();
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real atanh(Real x) {
  using namespace detail;
  const Real size = magnitude(x);
  if (!(size < 1)) return size == 1 ? x * infinite<Real>() : not_a_number<Real>();
  const Pair<Real> ratio = quotient(ordered_sum(1, size), ordered_sum(1, -size));
  const Real result = times_sign(rounded(log_of_pair(ratio)) / 2, x);
  return size < cube_vanishes<Real>() ? x : result;
}

}  // namespace cmath
}  // namespace samebrot
