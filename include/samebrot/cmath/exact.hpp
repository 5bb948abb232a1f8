// Functions whose values IEEE 754 or C fixes, but which libraries still disagree on: in their NaNs,
// in the order of zeros, at the ends of the range, or by mistake.
#pragma once

#include "samebrot/cmath/real.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot::cmath {

SAMEBROT_MATH_FUNCTION float fma(float x, float y, float z) { return detail::last_fma(x, y, z); }
SAMEBROT_MATH_FUNCTION double fma(double x, double y, double z) { return samebrot::fma(x, y, z); }

SAMEBROT_MATH_FUNCTION float sqrt(float x) {
  if (detail::on_gpu && !SAMEBROT_MATH_AT_COMPILE_TIME) return raw_sqrt(x);
  return detail::with_one_nan(raw_sqrt(x));
}
SAMEBROT_MATH_FUNCTION double sqrt(double x) { return samebrot::sqrt(x); }

// -0 is less than +0, and a number wins over any NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Real fmin(Real x, Real y) {
  using namespace detail;
  if constexpr (on_gpu && is_float<Real>) {
    if (!SAMEBROT_MATH_AT_COMPILE_TIME) return gpu_min(x, y);
  }
  if (is_nan(x) || is_nan(y)) return with_one_nan(is_nan(x) ? y : x);
  return x == y ? from_bits(to_bits(x) | to_bits(y)) : at_most(x, y);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real fmax(Real x, Real y) {
  using namespace detail;
  if constexpr (on_gpu && is_float<Real>) {
    if (!SAMEBROT_MATH_AT_COMPILE_TIME) return gpu_max(x, y);
  }
  if (is_nan(x) || is_nan(y)) return with_one_nan(is_nan(x) ? y : x);
  return x == y ? from_bits(to_bits(x) & to_bits(y)) : at_least(x, y);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real fdim(Real x, Real y) {
  return x <= y ? 0 : detail::with_one_nan(x - y);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real nextafter(Real x, Real y) {
  using namespace detail;
  if (is_nan(x) || is_nan(y)) return not_a_number<Real>();
  if (x == y) return y;
  if (x == 0) return from_bits((to_bits(y) & Layout<Real>::sign) | 1);
  return from_bits((x < y) == (x > 0) ? to_bits(x) + 1 : to_bits(x) - 1);
}

// INT_MIN for zero and NaN, INT_MAX for infinities.
template <class Real>
SAMEBROT_MATH_FUNCTION int ilogb(Real x) {
  using namespace detail;
  constexpr int largest = 0x7fff'ffff;
  if (is_positive_normal(magnitude(x))) return normal_exponent(x);
  if (x == 0 || is_nan(x)) return -largest - 1;
  return is_finite(x) ? normal_exponent(x * Real{0x1p64}) - 64 : largest;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real ldexp(Real x, int exponent) {
  using namespace detail;
  constexpr int up = Layout<Real>::bias;
  constexpr int down = up - 1 - Layout<Real>::digits;  // Short enough that only one step rounds.
  for (int step = 0; step < 2 && (exponent > up || exponent <= -up); ++step) {
    const int part = exponent > 0 ? up : -down;
    x *= two_to<Real>(part);
    exponent -= part;
  }
  return with_one_nan(x * two_to<Real>(at_least(at_most(exponent, up), 1 - up)));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real scalbn(Real x, int exponent) {
  return cmath::ldexp(x, exponent);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real scalbln(Real x, long exponent) {
  return cmath::ldexp(x,
                      static_cast<int>(detail::at_least(detail::at_most(exponent, 9999L), -9999L)));
}

// The exponent of zero, infinity and NaN is 0.
template <class Real>
SAMEBROT_MATH_FUNCTION Real frexp(Real x, int* exponent) {
  *exponent = x == 0 || !detail::is_finite(x) ? 0 : cmath::ilogb(x) + 1;
  return cmath::ldexp(x, -*exponent);
}

// MinGW's rounds the number just below 1/2 up.
template <class Real>
SAMEBROT_MATH_FUNCTION Real round(Real x) {
  using namespace detail;
  const Real wholes = two_to<Real>(Layout<Real>::digits - 1);
  const Real size = magnitude(x);
  if (!(size < wholes)) return with_one_nan(x);
  const Real even = size + wholes - wholes;
  return times_sign(size - even == Real{0.5} ? even + 1 : even, x);
}
template <class Real>
SAMEBROT_MATH_FUNCTION long lround(Real x) {
  return static_cast<long>(cmath::round(x));
}
template <class Real>
SAMEBROT_MATH_FUNCTION long long llround(Real x) {
  return static_cast<long long>(cmath::round(x));
}

// MinGW's loses the sign of a zero fraction.
template <class Real>
SAMEBROT_MATH_FUNCTION Real modf(Real x, Real* whole) {
  using namespace detail;
  if (is_nan(x)) return *whole = not_a_number<Real>();
  const Real size = magnitude(x);
  const Real nearest = cmath::round(size);
  const Real below = nearest > size ? nearest - 1 : nearest;
  *whole = times_sign(below, x);
  return times_sign(is_finite(x) ? size - below : 0, x);
}

}  // namespace samebrot::cmath
// NOLINTEND(google-build-using-namespace)
