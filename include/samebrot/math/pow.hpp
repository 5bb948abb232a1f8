// pow, as e^(y ln x), with the special cases of C's Annex F.
#pragma once

#include "samebrot/math/exp.hpp"
#include "samebrot/math/log.hpp"

namespace samebrot {
namespace detail {

// ln(x) to about 65 bits: y ln(x) reaches 745, and its absolute error is the result's relative one.
SAMEBROT_MATH_FUNCTION DoubleDouble long_log(double x) {
  const LogArgument argument = reduce_log(x);
  const DoubleDouble u = log_first_term(argument.f);
  DoubleDouble square = exact_product(u.hi, u.hi);
  square.lo = raw_fma(u.hi + u.hi, u.lo, square.lo);

  // u + u^3 (1/12 + u^2 tail)
  const double tail = long_log_tail(square.hi);
  DoubleDouble factor = ordered_fma(square.hi, tail, twelfth_hi);
  factor.lo += raw_fma(square.lo, tail, twelfth_lo);
  const DoubleDouble higher = multiply(multiply(square, u), factor);
  const DoubleDouble series = ordered_sum(u.hi, higher.hi);
  return add_octaves(argument.k, {series.hi, series.lo + (u.lo + higher.lo)});
}

// For a positive finite x and a finite y.
SAMEBROT_MATH_FUNCTION double positive_pow(double x, double y) {
  const DoubleDouble logarithm = long_log(x);
  const double rough = y * (logarithm.hi + logarithm.lo);
  ExpArgument argument = reduce_exp(rough);
  argument.r.lo += raw_fma(y, logarithm.lo, raw_fma(y, logarithm.hi, -rough));
  return finish_exp(argument, rough, exp_normal_limit);
}

SAMEBROT_MATH_FUNCTION double positive_pow(float x, float y) {
  const double exponent = static_cast<double>(y) * estimate_log2(static_cast<double>(x));
  return float_exp_saturates(exponent) ? saturated_exp<double>(exponent) : estimate_exp2(exponent);
}

enum class Parity : Uint8 { fraction, odd, even };

// Infinities count as even, as all large numbers are.
SAMEBROT_MATH_FUNCTION Parity parity(double y) {
  const double size = magnitude(y);
  if (size >= 0x1p53) return Parity::even;
  const double shifted = size < 0x1p52 ? size + 0x1p52 : size;
  if (size < 0x1p52 && shifted - 0x1p52 != size) return Parity::fraction;
  return (to_bits(shifted) & 1) != 0 ? Parity::odd : Parity::even;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real any_pow(Real x, Real y) {
  bool negative = false;
  const auto exponent = static_cast<double>(y);
  if (!is_positive_finite(x) || !is_finite(exponent)) {
    if (x == 1 || y == 0) return 1;
    if (is_nan(x) || is_nan(y)) return canonical_nan<Real>();
    if (has_sign(static_cast<double>(x))) {
      const Parity kind = parity(exponent);
      x = -x;
      if (kind == Parity::fraction && is_positive_finite(x)) return canonical_nan<Real>();
      negative = kind == Parity::odd;
    }
    if (!is_positive_finite(x) || !is_finite(exponent)) {
      if (x == 1) return 1;
      return static_cast<Real>(negate_if(negative, (x > 1) == (y > 0) ? infinity() : 0));
    }
  }
  return static_cast<Real>(negate_if(negative, positive_pow(x, y)));
}

}  // namespace detail

SAMEBROT_MATH_FUNCTION double pow(double x, double y) { return detail::any_pow(x, y); }
SAMEBROT_MATH_FUNCTION float pow(float x, float y) { return detail::any_pow(x, y); }

}  // namespace samebrot
