// exp, exp2, exp10 and expm1. Each takes out a power of two, which leaves a result near 1.
#pragma once

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/pair.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

template <class Real>
struct Octaves {
  int k;
  Pair<Real> rest;
};

// x = k ln(2) + rest
template <class Real>
SAMEBROT_MATH_FUNCTION Octaves<Real> take_octaves(Pair<Real> x) {
  const Whole<Real> k = nearest_whole(x.hi, constant::log2_e<Real>().hi);
  const Pair<Real> ln2 = constant::ln2<Real>();
  return {k.as_int, {raw_fma(k.value, -ln2.hi, x.hi), raw_fma(k.value, -ln2.lo, x.lo)}};
}

// The low part reaches 2% of the high one.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> expm1_near_zero(Pair<Real> r) {
  const Real whole = rounded(r);
  const Pair<Real> head = ordered_fma(r.hi / 2, r.hi, r.hi);
  const Real small = head.lo + raw_fma(r.lo, r.hi, r.lo);
  return {head.hi, raw_fma(whole * whole * whole, expm1_tail(whole), small)};
}

// e^x = 2^k rest, to four bits more than Real has.
template <class Real>
SAMEBROT_MATH_FUNCTION Octaves<Real> long_exp(Pair<Real> x) {
  const Octaves<Real> parts = take_octaves(x);
  const Pair<Real> excess = expm1_near_zero(parts.rest);
  const Pair<Real> sum = ordered_sum(1, excess.hi);
  return {parts.k, {sum.hi, sum.lo + excess.lo}};
}

// For |x| < 50.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> long_expm1(Real x) {
  const Octaves<Real> parts = take_octaves<Real>({x, 0});
  const Pair<Real> excess = expm1_near_zero(parts.rest);
  const Real power = two_to<Real>(parts.k);
  const Pair<Real> base = ordered_sum(power, Real{-1});
  const Pair<Real> sum = ordered_fma(power, excess.hi, base.hi);
  return {sum.hi, raw_fma(power, excess.lo, sum.lo + base.lo)};
}

// near_one * 2^k, reduced from an x whose result is sure to be normal while |x| < limit.
SAMEBROT_MATH_FUNCTION float finish_exp(float near_one, int k, float x, float limit) {
  if (magnitude(x) < limit) return scale_normal(near_one, k);
  if (magnitude(x) < 1.5F * limit) return scale_widely(near_one, k);
  if (is_nan(x)) return not_a_number<float>();
  return has_sign(x) ? 0 : infinite<float>();
}

struct ShortOctaves {
  int k;
  float r;
};

// take_octaves, for where the rest may be rounded.
SAMEBROT_MATH_FUNCTION ShortOctaves short_octaves(float x) {
  const Whole<float> k = nearest_whole(x, constant::log2_e<float>().hi);
  const Pair<float> ln2 = constant::ln2<float>();
  return {k.as_int, raw_fma(k.value, -ln2.lo, raw_fma(k.value, -ln2.hi, x))};
}

// (e^r - 1) / r
SAMEBROT_MATH_FUNCTION float exp_slope(float r) { return raw_fma(exp_series(r), r, 1.0F); }

}  // namespace detail

namespace cmath {

SAMEBROT_MATH_FUNCTION float exp(float x) {
  const auto [k, r] = detail::short_octaves(x);
  return detail::finish_exp(raw_fma(detail::exp_slope(r), r, 1.0F), k, x, 86);
}
SAMEBROT_MATH_FUNCTION double exp(double x) { return samebrot::exp(x); }

SAMEBROT_MATH_FUNCTION float exp2(float x) {
  const detail::Whole<float> k = detail::nearest_whole(x, 1.0F);
  const float r = x - k.value;
  return detail::finish_exp(raw_fma(detail::exp2_series(r), r, 1.0F), k.as_int, x, 125);
}
SAMEBROT_MATH_FUNCTION double exp2(double x) { return samebrot::exp2(x); }

template <class Real>
SAMEBROT_MATH_FUNCTION Real exp10(Real x) {
  using namespace detail;
  const Whole<Real> k = nearest_whole(x, constant::log2_10<Real>().hi);
  const Pair<Real> octave = constant::short_log10_2<Real>();
  const Real most = raw_fma(k.value, -octave.hi, x);
  if constexpr (is_float<Real>) {
    const float r = raw_fma(k.value, -octave.lo, most);
    return finish_exp(raw_fma(exp10_series(r), r, 1.0F), k.as_int, x, 37);
  } else {
    const DoubleDouble r = multiply({most, k.value * -octave.lo}, constant::ln10<double>());
    return finish_exp({k.as_int, r}, x * constant::ln10<double>().hi, exp_normal_limit);
  }
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real expm1(Real x) {
  using namespace detail;
  if (!(magnitude(x) < 45)) return x < 0 ? -1 : cmath::exp(x);
  return from_bits(size_bits(rounded(long_expm1(x))) | (to_bits(x) & Layout<Real>::sign));
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
