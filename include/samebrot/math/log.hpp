// log and log2. Both write x as 2^k (1 + f), with 1 + f between sqrt(1/2) and sqrt(2), and use
// ln(1 + f) = 2 atanh(s) = 2s + 2s^3/3 + 2s^5/5 + ..., where s = f / (2 + f).
#pragma once

#include "samebrot/math/coefficients.hpp"
#include "samebrot/math/double_double.hpp"

namespace samebrot {
namespace detail {

struct LogArgument {
  double k;
  double f;
};

// For a positive normal x that was multiplied by 2^scaled_by.
SAMEBROT_MATH_FUNCTION LogArgument reduce_normal_log(double x, int scaled_by = 0) {
  constexpr Uint32 root_half = 0x3fe6'a09e;
  const int k = static_cast<int>(high_word(x) - root_half) >> 20;
  const double significand = from_bits(to_bits(x) - (static_cast<Uint64>(k) << 52));
  return {static_cast<double>(k - scaled_by), significand - 1};
}

SAMEBROT_MATH_FUNCTION LogArgument reduce_log(double x) {
  const bool subnormal = high_word(x) < high_word_of_power(-1022);
  return reduce_normal_log(subnormal ? x * 0x1p64 : x, subnormal ? 64 : 0);
}

SAMEBROT_MATH_FUNCTION bool is_positive_finite(double x) {
  return to_bits(x) - 1 < exponent_mask - 1;
}
SAMEBROT_MATH_FUNCTION bool is_positive_finite(float x) { return to_bits(x) - 1 < 0x7f7f'ffff; }

// The logarithm of anything else.
template <class Real>
SAMEBROT_MATH_FUNCTION Real special_log(Real x) {
  if (x == 0) return static_cast<Real>(-infinity());
  return x > 0 ? x : canonical_nan<Real>();
}

// u = 2s, the series' first term.
SAMEBROT_MATH_FUNCTION DoubleDouble log_first_term(double f) {
  const double inverse = 1 / raw_fma(0.5, f, 1.0);
  const double u = f * inverse;
  return {u, raw_fma(-0.5 * u, f, f - u) * inverse};
}

// ln(1 + f) to about 57 bits. The low part reaches 1% of the high one.
SAMEBROT_MATH_FUNCTION DoubleDouble log_near_one(double f) {
  const DoubleDouble u = log_first_term(f);
  const double square = u.hi * u.hi;
  return {u.hi, raw_fma(square * u.hi, log_tail(square), u.lo)};
}

// k ln(2) + rest
SAMEBROT_MATH_FUNCTION DoubleDouble add_octaves(double k, DoubleDouble rest) {
  const DoubleDouble sum = ordered_sum(k * short_ln2_hi, rest.hi);  // The product is exact.
  return {sum.hi, sum.lo + raw_fma(k, short_ln2_lo, rest.lo)};
}

// log2(x) to estimate_error, for a positive normal x.
SAMEBROT_MATH_FUNCTION double estimate_log2(double x) {
  const LogArgument argument = reduce_normal_log(x);
  const double s = argument.f / (2 + argument.f);
  return raw_fma(s, log2_estimate(s * s), argument.k);
}

// The series to about 90 bits, for the floats whose estimate leaves the rounding in doubt. Rounds
// log2(x) * unit.
SAMEBROT_MATH_RARE float round_log(double x, DoubleDouble unit) {
  const LogArgument argument = reduce_normal_log(x);
  const DoubleDouble s = divide({argument.f, 0}, 2 + argument.f);  // A float's 2 + f is exact.
  const DoubleDouble square = multiply(s, s);
  DoubleDouble sum = {0, 0};
  for (int n = 35; n > 0; n -= 2) sum = add(divide({2, 0}, n), multiply(sum, square));
  const DoubleDouble fraction = multiply(multiply(sum, s), {log2_e_hi, log2_e_lo});
  return round_to_float(multiply(add({argument.k, 0}, fraction), unit));
}

SAMEBROT_MATH_FUNCTION float float_log(float x, DoubleDouble unit) {
  if (!is_positive_finite(x)) return special_log(x);
  const auto wide = static_cast<double>(x);
  const RoundedEstimate result = round_estimate(estimate_log2(wide) * unit.hi);
  return result.certain ? result.value : round_log(wide, unit);
}

}  // namespace detail

SAMEBROT_MATH_FUNCTION double log(double x) {
  if (!detail::is_positive_finite(x)) return detail::special_log(x);
  const detail::LogArgument argument = detail::reduce_log(x);
  const auto sum = detail::add_octaves(argument.k, detail::log_near_one(argument.f));
  return sum.hi + sum.lo;
}

SAMEBROT_MATH_FUNCTION double log2(double x) {
  if (!detail::is_positive_finite(x)) return detail::special_log(x);
  const detail::LogArgument argument = detail::reduce_log(x);
  const auto fraction =
      detail::multiply(detail::log_near_one(argument.f), {detail::log2_e_hi, detail::log2_e_lo});
  const auto sum = detail::ordered_sum(argument.k, fraction.hi);
  return sum.hi + (sum.lo + fraction.lo);
}

SAMEBROT_MATH_FUNCTION float log(float x) {
  return detail::float_log(x, {detail::ln2_hi, detail::ln2_lo});
}

SAMEBROT_MATH_FUNCTION float log2(float x) { return detail::float_log(x, {1, 0}); }

}  // namespace samebrot
