// log, log2, log10 and log1p. Each writes its argument as 2^k (1 + f), with 1 + f between sqrt(1/2)
// and sqrt(2).
#pragma once

#include <cstdint>

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/pair.hpp"

namespace samebrot {
namespace detail {

struct FloatLogArgument {
  float k;
  float f;
};

// The k of a positive normal x.
template <class Real>
SAMEBROT_MATH_FUNCTION int nearest_exponent(Real x) {
  using Signed = std::make_signed_t<typename Layout<Real>::Bits>;
  const auto excess = static_cast<Signed>(to_bits(x) - to_bits(constant::root_half<Real>().hi));
  return static_cast<int>(excess >> (Layout<Real>::digits - 1));
}

SAMEBROT_MATH_FUNCTION FloatLogArgument reduce_log(float x) {
  const bool subnormal = x < 0x1p-126F;
  const float normal = subnormal ? x * 0x1p23F : x;
  const int k = nearest_exponent(normal);
  return {static_cast<float>(k) - (subnormal ? 23.0F : 0.0F), scale_normal(normal, -k) - 1};
}

// ln(1 + f) to about 27 bits. The low part reaches 5% of the high one.
SAMEBROT_MATH_FUNCTION Pair<float> log_near_one(float f) {
  const Pair<float> head = ordered_fma(-0.5F * f, f, f);
  return {head.hi, raw_fma(f * f * f, log_series(f), head.lo)};
}

// k unit + rest, for a unit whose high part is short enough to multiply exactly.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> add_units(Real k, Pair<Real> unit, Pair<Real> rest) {
  const Real hi = raw_fma(k, unit.hi, rest.hi);
  return {hi, (raw_fma(k, unit.hi, -hi) + rest.hi) + raw_fma(k, unit.lo, rest.lo)};
}

// ln(2^octaves x), for a tidy x whose reciprocal is normal too.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> log_of_pair(Pair<Real> x, int octaves = 0) {
  const int k = nearest_exponent(x.hi);
  const Pair<Real> f = ordered_sum(scale_normal(x.hi, -k) - 1, x.lo * two_to<Real>(-k));
  Pair<Real> rest = log_near_one(f.hi);
  rest.lo = raw_fma(f.lo, raw_fma(f.hi, f.hi, 1 - f.hi), rest.lo);
  return add_units(static_cast<Real>(k + octaves), constant::short_ln2<Real>(), rest);
}

// ln(x) to about 34 bits, by the series that samebrot/math/log.hpp describes.
SAMEBROT_MATH_FUNCTION Pair<float> long_log(float x) {
  const auto [k, f] = reduce_log(x);
  const float inverse = reciprocal(raw_fma(0.5F, f, 1.0F));
  const float u = f * inverse;
  const float u_lo = raw_fma(-0.5F * u, f, f - u) * inverse;
  const Pair<float> square = exact_product(u, u);
  const Pair<float> twelfth = constant::twelfth<float>();
  const Pair<float> higher = multiply(
      times(square, u), {twelfth.hi, raw_fma(square.hi, long_log_tail(square.hi), twelfth.lo)});
  const Pair<float> series = ordered_sum(u, higher.hi);
  const float slope = raw_fma(square.hi, 0.25F, 1.0F);
  return add_units(k, constant::short_ln2<float>(),
                   {series.hi, series.lo + raw_fma(u_lo, slope, higher.lo)});
}

// The logarithm of zero, infinity, NaN and negative numbers.
template <class Real>
SAMEBROT_MATH_FUNCTION Real log_at_edge(Real x) {
  if (x == 0) return -infinite<Real>();
  return x > 0 ? x : not_a_number<Real>();
}

}  // namespace detail

namespace cmath {

SAMEBROT_MATH_FUNCTION float log(float x) {
  using namespace detail;
  if (!is_positive_finite(x)) return log_at_edge(x);
  const auto [k, f] = reduce_log(x);
  return rounded(add_units(k, constant::short_ln2<float>(), log_near_one(f)));
}
SAMEBROT_MATH_FUNCTION double log(double x) { return samebrot::log(x); }

SAMEBROT_MATH_FUNCTION float log2(float x) {
  using namespace detail;
  if (!is_positive_finite(x)) return log_at_edge(x);
  const auto [k, f] = reduce_log(x);
  const Pair<float> fraction = multiply(log_near_one(f), constant::log2_e<float>());
  const Pair<float> sum = ordered_sum(k, fraction.hi);
  return sum.hi + (sum.lo + fraction.lo);
}
SAMEBROT_MATH_FUNCTION double log2(double x) { return samebrot::log2(x); }

template <class Real>
SAMEBROT_MATH_FUNCTION Real log10(Real x) {
  using namespace detail;
  if (!is_positive_finite(x)) return log_at_edge(x);
  const auto [k, f] = reduce_log(x);
  const Pair<Real> fraction = multiply(log_near_one(f), constant::log10_e<Real>());
  return rounded(add_units(k, constant::short_log10_2<Real>(), fraction));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real log1p(Real x) {
  using namespace detail;
  if (!(x > -1 && x < Real{0x1p100})) return cmath::log(1 + x);
  return x == 0 ? x : rounded(log_of_pair(exact_sum(1, x)));
}

}  // namespace cmath
}  // namespace samebrot
