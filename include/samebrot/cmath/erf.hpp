// The error function, its complements and inverses, and the normal distribution.
#pragma once

#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"

namespace samebrot {
namespace detail {

// e^(a^2) erfc(a) for 0 <= a < 2^100, by Shepherd and Laframboise's change of variable,
// q = (a - 3) / (a + 3).
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> long_erfcx(Real a) {
  const Real above = (a + a) * reciprocal(a + 3);  // 1 + q
  const Pair<Real> numerator = ordered_fma(above, erfcx_series(above - 1), 1);
  return quotient(numerator, exact_sum(1, a + a));
}

// erfc(a) 2^octaves, for an a >= 0 whose square is given.
template <class Real>
SAMEBROT_MATH_FUNCTION Real upper_tail(Real a, Pair<Real> square, int octaves) {
  const Octaves<Real> bell = long_exp(scaled(square, -1));
  return scale_widely(rounded(multiply(bell.rest, long_erfcx(a))), bell.k + octaves);
}

// Beyond this, erfc is zero.
template <class Real>
SAMEBROT_MATH_FUNCTION Real erfc_vanishes() {
  return for_type<Real>(10.5F, 27.5);
}

// erfinv(a) / a, from 1 - a^2 > 0. The variable w = -ln(1 - a^2) is Giles's.
template <class Real>
SAMEBROT_MATH_FUNCTION Real erfinv_slope(Real gap) {
  const Real w = -cmath::log(gap);
  if (w < 4) return erfinv_centre(w - 2);
  const Real v = cmath::log(w);
  return raw_sqrt(w) *
         (v < Real{3.125} ? erfinv_near(v - Real{2.25}) : erfinv_far(v - Real{4.875}));
}

// factor erfcinv(x)
template <class Real>
SAMEBROT_MATH_FUNCTION Real scaled_erfcinv(Real x, Pair<Real> factor) {
  if (!(x > 0 && x < 2)) {
    return x == 0 || x == 2 ? (1 - x) * factor.hi * infinite<Real>() : not_a_number<Real>();
  }
  const Pair<Real> a = multiply(exact_sum(1, -x), factor);
  const Real slope = erfinv_slope(x < 1 ? raw_fma(-x, x, x + x) : x * (2 - x));
  return x == 1 ? 0 : raw_fma(a.hi, slope, a.lo * slope);
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfc(Real x) {
  using namespace detail;
  if (is_nan(x)) return not_a_number<Real>();
  const Real a = at_most(magnitude(x), erfc_vanishes<Real>());
  const Real tail = upper_tail(a, exact_product(a, a), 0);
  return x < 0 ? 2 - tail : tail;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erf(Real x) {
  using namespace detail;
  const Real a = at_most(magnitude(x), for_type<Real>(4.0F, 6.0));
  Real result = raw_fma(a, erf_series(a * a), a);
  if constexpr (is_float<Real>) {
    const auto [k, r] = short_octaves(raw_fma(-a, erf_exponent(a), -a));
    const float far = raw_fma(raw_fma(exp_slope(r), r, 1.0F), -two_to<float>(k), 1.0F);
    result = a < 1 ? result : far;
  } else if (a >= 1) {
    result = 1 - upper_tail(a, exact_product(a, a), 0);
  }
  return is_nan(x) ? not_a_number<Real>() : times_sign(result, x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfcx(Real x) {
  using namespace detail;
  if (!(x < Real{0x1p60})) {  // Where x erfcx(x) is constant.
    return with_one_nan(rounded(scaled(long_erfcx(Real{0x1p60}), Real{0x1p60})) / x);
  }
  const Real a = at_most(magnitude(x), x < 0 ? erfc_vanishes<Real>() : x);
  const Pair<Real> right = long_erfcx(a);
  if (x >= 0) return rounded(right);
  const Octaves<Real> growth = long_exp(exact_product(a, a));  // 2 e^(a^2) - erfcx(a)
  const Pair<Real> taken = scaled(right, -two_to<Real>(-1 - at_most(growth.k, 80)));
  return scale_widely(rounded(plus(growth.rest, taken)), growth.k + 1);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real normcdf(Real x) {
  using namespace detail;
  if (is_nan(x)) return not_a_number<Real>();
  const Real size = at_most(magnitude(x), Real{1.5} * erfc_vanishes<Real>());
  const Real a = rounded(times(constant::root_half<Real>(), size));
  const Real tail = upper_tail(a, exact_product(size / 2, size), -1);
  return x > 0 ? 1 - tail : tail;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfinv(Real x) {
  using namespace detail;
  if (!(magnitude(x) < 1)) return magnitude(x) == 1 ? x * infinite<Real>() : not_a_number<Real>();
  return x * erfinv_slope(raw_fma(-x, x, Real{1}));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real erfcinv(Real x) {
  return detail::scaled_erfcinv<Real>(x, {1, 0});
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real normcdfinv(Real x) {
  return detail::scaled_erfcinv(x + x, detail::scaled(detail::constant::root_half<Real>(), -2));
}

}  // namespace cmath
}  // namespace samebrot
