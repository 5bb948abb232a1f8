// exp and exp2. Both write the result as 2^k e^r, with an integer k and |r| <= ln(2) / 2.
#pragma once

#include "samebrot/math/coefficients.hpp"
#include "samebrot/math/double_double.hpp"

namespace samebrot {
namespace detail {

struct ExpArgument {
  int k;
  DoubleDouble r;
};

SAMEBROT_MATH_FUNCTION ExpArgument reduce_exp(double x) {
  const Integer k = unshift(raw_fma(x, log2_e_hi, integer_shift));
  return {k.as_int, {raw_fma(k.value, -ln2_hi, x), k.value * -ln2_lo}};  // The fma is exact.
}

SAMEBROT_MATH_FUNCTION ExpArgument reduce_exp2(double x) {
  const Integer k = unshift(x + integer_shift);
  const double fraction = x - k.value;
  const DoubleDouble r = exact_product(fraction, ln2_hi);
  return {k.as_int, {r.hi, raw_fma(fraction, ln2_lo, r.lo)}};
}

SAMEBROT_MATH_FUNCTION double exp_near_zero(DoubleDouble r) {
  const double whole = r.hi + r.lo;
  const DoubleDouble head = ordered_sum(1, r.hi);
  return head.hi + raw_fma(whole * whole, exp_tail(whole), head.lo + r.lo);
}

// x * 2^k, where that is known to be a normal number.
SAMEBROT_MATH_FUNCTION double scale_normal(double x, int k) {
  return from_bits(to_bits(x) + (static_cast<Uint64>(k) << 52));
}

// Beyond this, e^x and 2^x are zero or infinite.
SAMEBROT_MATH_FUNCTION bool exp_saturates(double x) {
  return high_magnitude(x) >= 0x4094'0000;  // 1280
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real saturated_exp(double x) {
  if (is_nan(x)) return canonical_nan<Real>();
  return static_cast<Real>(has_sign(x) ? 0 : infinity());
}

// 2^k e^r, reduced from an x that may be anything. Below `normal_limit`, the high word of some |x|,
// the result is sure to be normal. The polynomial comes before any test, so that a GPU loop can
// keep its coefficients in registers.
SAMEBROT_MATH_FUNCTION double finish_exp(ExpArgument argument, double x, Uint32 normal_limit) {
  const double near_one = exp_near_zero(argument.r);
  const int k = argument.k;
  if (high_magnitude(x) < normal_limit) return scale_normal(near_one, k);
  if (exp_saturates(x)) return saturated_exp<double>(x);
  return scale_normal(near_one, k / 2) * power_of_two(k - k / 2);  // Only this product rounds.
}

inline constexpr Uint32 exp_normal_limit = 0x4086'1000;   // 706
inline constexpr Uint32 exp2_normal_limit = 0x408f'e000;  // 1020

// 2^x to estimate_error, for |x| < 1000.
SAMEBROT_MATH_FUNCTION double estimate_exp2(double x) {
  const Integer k = unshift(x + integer_shift);
  return scale_normal(exp2_estimate(x - k.value), k.as_int);
}

// Taylor's series to about 100 bits, for the floats whose estimate leaves the rounding in doubt.
SAMEBROT_MATH_RARE float round_exp(ExpArgument argument) {
  const DoubleDouble r = ordered_sum(argument.r.hi, argument.r.lo);
  DoubleDouble sum = {1, 0};
  for (int n = 20; n > 0; --n) sum = add({1, 0}, divide(multiply(sum, r), n));
  const double scale = power_of_two(argument.k);
  return round_to_float({sum.hi * scale, sum.lo * scale});
}

SAMEBROT_MATH_FUNCTION bool float_exp_saturates(double x) {
  return high_magnitude(x) >= high_word_of_power(8);
}

}  // namespace detail

SAMEBROT_MATH_FUNCTION double exp(double x) {
  return detail::finish_exp(detail::reduce_exp(x), x, detail::exp_normal_limit);
}

SAMEBROT_MATH_FUNCTION double exp2(double x) {
  return detail::finish_exp(detail::reduce_exp2(x), x, detail::exp2_normal_limit);
}

SAMEBROT_MATH_FUNCTION float exp(float x) {
  const auto wide = static_cast<double>(x);
  if (detail::float_exp_saturates(wide)) return detail::saturated_exp<float>(wide);
  const auto result = detail::round_estimate(detail::estimate_exp2(wide * detail::log2_e_hi));
  return result.certain ? result.value : detail::round_exp(detail::reduce_exp(wide));
}

SAMEBROT_MATH_FUNCTION float exp2(float x) {
  const auto wide = static_cast<double>(x);
  if (detail::float_exp_saturates(wide)) return detail::saturated_exp<float>(wide);
  const auto result = detail::round_estimate(detail::estimate_exp2(wide));
  return result.certain ? result.value : detail::round_exp(detail::reduce_exp2(wide));
}

}  // namespace samebrot
