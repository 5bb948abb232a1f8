// log, log2, log10 and log1p. Each writes its argument as 2^k (1 + f), with 1 + f between sqrt(1/2)
// and sqrt(2).
#pragma once

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/pair.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

struct FloatLogArgument {
  float k;
  float f;
};

// The k of a positive normal x.
template <class Real>
SAMEBROT_MATH_FUNCTION int nearest_exponent(Real x) {
  using Signed = Either<is_float<Real>, int, Int64>;
  const auto excess = static_cast<Signed>(to_bits(x) - to_bits(constant::root_half<Real>().hi));
  return static_cast<int>(excess >> (Layout<Real>::digits - 1));
}

SAMEBROT_MATH_FUNCTION FloatLogArgument reduce_normal_log(float x) {
  const int k = nearest_exponent(x);
  return {static_cast<float>(k), scale_normal(x, -k) - 1};
}

SAMEBROT_MATH_FUNCTION FloatLogArgument reduce_log(float x) {
  const bool subnormal = x < 0x1p-126F;
  const auto [k, f] = reduce_normal_log(subnormal ? x * 0x1p23F : x);
  return {k - (subnormal ? 23.0F : 0.0F), f};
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
  const Real f = scale_normal(x.hi, -k) - 1;
  Pair<Real> rest = log_near_one(f);
  rest.lo = raw_fma(x.lo * two_to<Real>(-k), raw_fma(f, f, 1 - f), rest.lo);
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

// Each base's logarithm of 2^k (1 + f).
struct BaseE {
  SAMEBROT_MATH_FUNCTION float log(FloatLogArgument x) {
    const float fraction = raw_fma(raw_fma(log_series(x.f), x.f, -0.5F), x.f * x.f, x.f);
    return raw_fma(x.k, constant::ln2<float>().hi, fraction);
  }
};

// whole + factor ln(1 + f), where `whole` is zero or the larger.
template <class Real>
SAMEBROT_MATH_FUNCTION Real change_base(Pair<Real> whole, Pair<Real> factor, Real f) {
  const Pair<Real> natural = log_near_one(f);
  const Pair<Real> head = ordered_fma(natural.hi, factor.hi, whole.hi);
  return head.hi +
         raw_fma(natural.lo, factor.hi, raw_fma(natural.hi, factor.lo, head.lo) + whole.lo);
}

struct Base2 {
  SAMEBROT_MATH_FUNCTION float log(FloatLogArgument x) {
    return change_base({x.k, -0.0F}, constant::log2_e<float>(), x.f);
  }
};

struct Base10 {
  template <class Argument>
  SAMEBROT_MATH_FUNCTION auto log(Argument x) {
    using Real = decltype(x.f);
    return change_base(scaled(constant::short_log10_2<Real>(), x.k), constant::log10_e<Real>(),
                       x.f);
  }
};

template <class Base, class Real>
SAMEBROT_MATH_RARE Real log_at_edge(Real x) {
  if (is_positive_finite(x)) return Base::log(reduce_log(x));
  if (x == 0) return -infinite<Real>();
  return x > 0 ? x : not_a_number<Real>();
}

template <class Base, class Real>
SAMEBROT_MATH_FUNCTION Real logarithm(Real x) {
  return is_positive_normal(x) ? Base::log(reduce_normal_log(x)) : log_at_edge<Base>(x);
}

}  // namespace detail

namespace cmath {

SAMEBROT_MATH_FUNCTION float log(float x) { return detail::logarithm<detail::BaseE>(x); }
SAMEBROT_MATH_FUNCTION double log(double x) { return samebrot::log(x); }

SAMEBROT_MATH_FUNCTION float log2(float x) { return detail::logarithm<detail::Base2>(x); }
SAMEBROT_MATH_FUNCTION double log2(double x) { return samebrot::log2(x); }

template <class Real>
SAMEBROT_MATH_FUNCTION Real log10(Real x) {
  return detail::logarithm<detail::Base10>(x);
}

SAMEBROT_MATH_FUNCTION float log1p(float x) {
  using namespace detail;
  if (!is_between(1 + x, 0x1p-100F, 0x1p100F)) return log_at_edge<BaseE>(1 + x);
  const int k = nearest_exponent(1 + x);
  const auto shrink = two_to<float>(-k);
  const Pair<float> f =
      ordered_fma(x, shrink, shrink - 1);  // Inexact only where 1 + f is near 0.73.
  const Pair<float> rest = log_near_one(f.hi);
  const float fraction = rest.hi + raw_fma(f.lo, 1.375F, rest.lo);
  return times_sign(magnitude(raw_fma(static_cast<float>(k), constant::ln2<float>().hi, fraction)),
                    x);
}
SAMEBROT_MATH_FUNCTION double log1p(double x) {
  if (!(x > -1 && x < 0x1p100)) return samebrot::log(1 + x);
  return x == 0 ? x : detail::rounded(detail::log_of_pair(detail::exact_sum(1, x)));
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
