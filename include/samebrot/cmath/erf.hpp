// The error function, its complements and inverses, and the normal distribution.
#pragma once

#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

// e^(a^2) erfc(a) for 0 <= a < 2^100, by Shepherd and Laframboise's change of variable,
// q = (a - 3) / (a + 3).
template <class Real>
SAMEBROT_MATH_FUNCTION Real positive_erfcx(Real a) {
  const Real above = (a + a) * reciprocal(a + 3);  // 1 + q
  const Real numerator = raw_fma(above, erfcx_series(above - 1), Real{1});
  const Real inverse = reciprocal(raw_fma(a, Real{2}, Real{1}));
  const Real rough = numerator * inverse;
  return raw_fma(raw_fma(-rough, a + a, numerator - rough), inverse, rough);
}

SAMEBROT_MATH_FUNCTION float exp_near_zero(Pair<float> r) {
  return raw_fma(exp_slope(rounded(r)), rounded(r), 1.0F);
}

// erfc(a) 2^octaves, for an a >= 0 whose square is given.
template <class Real>
SAMEBROT_MATH_FUNCTION Real upper_tail(Real a, Pair<Real> square, int octaves) {
  const auto [k, r] = take_octaves(scaled(square, -1));
  return scale_widely(exp_near_zero(r) * positive_erfcx(a), k + octaves);
}

// Beyond this, erfc is zero.
template <class Real>
SAMEBROT_MATH_FUNCTION Real erfc_vanishes() {
  return for_type<Real>(10.5F, 27.5);
}

// erfinv(a) / a, from gap = 1 - a^2, is a polynomial in Giles's variable w = -ln(gap) up to w = 6,
// and one in ln(w) beyond.
template <class Real>
SAMEBROT_MATH_RARE Real steep_erfinv_slope(Real gap) {
  if (!(gap > 0)) return nan_unless(gap == 0, infinite<Real>());
  const Real w = -cmath::log(gap);
  const Real v = cmath::log(w);
  const Real root = raw_sqrt(w);
  const Real less = v < Real{3.25} ? erfinv_near(v - Real{2.5}) : erfinv_far(v - Real{4.875});
  return raw_fma(root, less, root);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfinv_slope(Real gap) {
  if (!(gap > Real{0x1.45p-9})) return steep_erfinv_slope(gap);
  if constexpr (is_float<Real>) {
    return erfinv_centre(-3 - BaseE::log(reduce_normal_log(gap)));
  } else {
    return erfinv_centre(-3 - cmath::log(gap));
  }
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfc(Real x) {
  using namespace detail;
  const Real a = cmath::fmin(magnitude(x), erfc_vanishes<Real>());
  const Real tail = upper_tail(a, exact_product(a, a), 0);
  return nan_unless(!is_nan(x), x < 0 ? 2 - tail : tail);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erf(Real x) {
  using namespace detail;
  const Real a = cmath::fmin(magnitude(x), for_type<Real>(4.0F, 6.0));
  Real result = raw_fma(a, erf_series(a * a), a);
  if constexpr (is_float<Real>) {
    const auto [k, r] = short_octaves(raw_fma(-a, erf_exponent(a), -a));
    const float outer = raw_fma(raw_fma(exp_slope(r), r, 1.0F), -two_to<float>(k), 1.0F);
    result = a < 1 ? result : outer;
  } else if (a >= 1) {
    result = 1 - upper_tail(a, exact_product(a, a), 0);
  }
  return nan_unless(!is_nan(x), times_sign(result, x));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfcx(Real x) {
  using namespace detail;
  if (!(x < Real{0x1p60} && x > -erfc_vanishes<Real>())) {  // From 2^60, x erfcx(x) is constant.
    return x < 0 ? infinite<Real>() : with_one_nan(raw_sqrt(constant::inverse_pi<Real>().hi) / x);
  }
  const Real right = positive_erfcx(magnitude(x));
  if (x >= 0) return right;
  const auto [k, r] = take_octaves(exact_product(x, x));
  return scale_widely(exp_near_zero(r), k + 1) - right;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real normcdf(Real x) {
  using namespace detail;
  const Real size = cmath::fmin(magnitude(x), Real{1.5} * erfc_vanishes<Real>());
  const Real tail =
      upper_tail(size * constant::root_half<Real>().hi, exact_product(size / 2, size), -1);
  return nan_unless(!is_nan(x), x > 0 ? 1 - tail : tail);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfinv(Real x) {
  return detail::last_fma(x, detail::erfinv_slope(raw_fma(-x, x, Real{1})), -Real{0});
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfcinv(Real x) {
  return detail::last_fma(1 - x, detail::erfinv_slope(x * (2 - x)), -Real{0});
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real normcdfinv(Real x) {
  const Real twice = x + x;
  const Real root_two = 2 * detail::constant::root_half<Real>().hi;
  const Real slope = detail::erfinv_slope(twice * (2 - twice));
  return detail::last_fma(raw_fma(twice, root_two, -root_two), slope, -Real{0});
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
