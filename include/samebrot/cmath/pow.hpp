// pow, as e^(y ln x), with the special cases of C's Annex F.
#pragma once

#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

// For a positive finite x and a finite y.
SAMEBROT_MATH_FUNCTION float positive_float_pow(float x, float y) {
  const Pair<float> exponent = times(tidy(long_log(x)), y);
  const Octaves<float> result = long_exp(exponent);
  return finish_exp(rounded(result.rest), result.k, exponent.hi, 86);
}

// Where x is zero, infinite or NaN, or y is not finite. Gives the result's size alone.
SAMEBROT_MATH_RARE float pow_at_edge(float x, float y) {
  if (x == 1 || y == 0) return 1;
  if (is_nan(x) || is_nan(y)) return not_a_number<float>();
  if (x == -1) return 1;
  return (magnitude(x) > 1) == (y > 0) ? infinite<float>() : 0;
}

}  // namespace detail

namespace cmath {

// Squares are common, and one product gives them correctly rounded.
SAMEBROT_MATH_FUNCTION float pow(float x, float y) {
  using namespace detail;
  if (y == 2) return cmath::fma(x, x, 0.0F);
  const bool ordinary = is_positive_finite(magnitude(x)) && is_finite(y);
  const float size = ordinary ? positive_float_pow(magnitude(x), y) : pow_at_edge(x, y);
  if (!has_sign(x) || is_nan(x) || !(magnitude(y) < 0x1p24F)) return size;  // A large y is even.
  const auto whole = static_cast<int>(y);
  if (static_cast<float>(whole) != y) return ordinary ? not_a_number<float>() : size;
  return negate_if((whole & 1) != 0, size);
}
SAMEBROT_MATH_FUNCTION double pow(double x, double y) {
  return y == 2 ? detail::with_one_nan(x * x) : samebrot::pow(x, y);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
