// The Bessel functions of POSIX and CUDA. Orders 0 and 1 are a series in x^2 near zero and one in
// 1/x beyond; the other orders follow by recurrence.
#pragma once

#include "samebrot/cmath/exact.hpp"
#include "samebrot/cmath/exp.hpp"
#include "samebrot/cmath/log.hpp"
#include "samebrot/cmath/roots.hpp"
#include "samebrot/cmath/trigonometric.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

template <class Real>
struct Bessels {
  Real j;
  Real y;
};

// Hankel's form, for an x of 3 or more.
template <int Order, class Real>
SAMEBROT_MATH_FUNCTION Bessels<Real> far_bessels(Real x) {
  if (!is_finite(x)) return {0, 0};
  const Real t = 3 * reciprocal(at_most(x, Real{0x1p100}));
  const Real p_excess = t * t * (Order == 0 ? hankel_p0(t) : hankel_p1(t));
  const Real q = t * (Order == 0 ? hankel_q0(t) : hankel_q1(t));
  Real sine = 0;
  Real cosine = 0;
  cmath::sincos(x, &sine, &cosine);
  // sqrt(2) times the cosine and the sine of x - pi/4 - Order pi/2.
  const Real along = Order == 0 ? sine + cosine : sine - cosine;
  const Real across = Order == 0 ? sine - cosine : -(sine + cosine);
  const Real size = cmath::rsqrt(x) * constant::inverse_root_pi<Real>().hi;
  return {raw_fma(size, along, size * raw_fma(p_excess, along, -q * across)),
          raw_fma(size, across, size * raw_fma(p_excess, across, q * along))};
}

// For an x >= 0.
template <int Order, class Real>
SAMEBROT_MATH_FUNCTION Bessels<Real> bessels(Real x) {
  if (x >= 3) return far_bessels<Order>(x);
  if (x == 0) return {1 - Order, -infinite<Real>()};
  const Real square = x * x;
  const Real factor = 2 * constant::inverse_pi<Real>().hi;
  const Real weight = factor * cmath::log(x);
  if constexpr (Order == 0) {
    const Real j = raw_fma(square, j0_tail(square), Real{1});
    return {j, raw_fma(weight, j, y0_rest(square))};
  } else {
    const Real j = raw_fma(x * square, j1_tail(square), x / 2);
    return {j, raw_fma(weight, j, x * y1_rest(square)) - factor / x};
  }
}

// From orders 0 and 1 up to n. That is stable for Y, and for J while n <= x.
template <class Real>
SAMEBROT_MATH_FUNCTION Real raise_order(Int64 n, Real x, Real below, Real value) {
  if (n == 0) return below;
  for (Int64 k = 1; k < n && is_finite(value); ++k) {
    const Real next = raw_fma(static_cast<Real>(2 * k) / x, value, -below);
    below = value;
    value = next;
  }
  return value;
}

// For n >= 0 and x >= 0. Above order x, each ratio of neighbours is a continued fraction.
template <class Real>
SAMEBROT_MATH_RARE Real positive_jn(Int64 n, Real x) {
  const Int64 stable = x < static_cast<Real>(n) ? static_cast<Int64>(x) : n;
  Real product = 1;
  if (stable < n) {
    const auto depth = static_cast<Int64>(12 + 8 * cmath::cbrt(x));
    Real ratio = 0;
    for (Int64 k = n + depth; k > stable && product != 0; --k) {
      ratio = x / raw_fma(-x, ratio, static_cast<Real>(2 * k));
      if (k <= n) product *= ratio;
    }
  }
  if (product == 0 || !is_finite(x)) return 0;
  return product * raise_order(stable, x, bessels<0>(x).j, bessels<1>(x).j);
}

template <class Real>
SAMEBROT_MATH_RARE Real positive_yn(Int64 n, Real x) {
  return is_finite(x) ? raise_order(n, x, bessels<0>(x).y, bessels<1>(x).y) : 0;
}

// The modified function I, for an x that is not negative.
template <int Order, class Real>
SAMEBROT_MATH_FUNCTION Real modified_bessel(Real x) {
  if (x < 8) {
    const Real square = x * x;
    return Order == 0 ? raw_fma(square, i0_tail(square), Real{1})
                      : raw_fma(x * square, i1_tail(square), x / 2);
  }
  if (!(x < for_type<Real>(93.0F, 715.0))) return with_one_nan(x * infinite<Real>());
  const Real t = 8 * reciprocal(x);
  const Octaves<Real> power = long_exp<Real>({x, 0});
  const Real rest = cmath::rsqrt(x) * (Order == 0 ? i0_far(t) : i1_far(t));
  return scale_widely(rounded(times(power.rest, rest)), power.k);
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real j0(Real x) {
  return detail::with_one_nan(detail::bessels<0>(detail::magnitude(x)).j);
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real j1(Real x) {
  return detail::last_sign(detail::bessels<1>(detail::magnitude(x)).j, x);
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real y0(Real x) {
  return x >= 0 ? detail::bessels<0>(x).y : detail::not_a_number<Real>();
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real y1(Real x) {
  return x >= 0 ? detail::bessels<1>(x).y : detail::not_a_number<Real>();
}

// Order -n is (-1)^n times order n, as in POSIX. CUDA's own give NaN there.
template <class Real>
SAMEBROT_MATH_FUNCTION Real jn(int n, Real x) {
  using namespace detail;
  if (is_nan(x)) return not_a_number<Real>();
  const Real value = positive_jn(n < 0 ? -Int64{n} : n, magnitude(x));
  return negate_if(n % 2 != 0 && (n < 0) != has_sign(x), value);
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real yn(int n, Real x) {
  using namespace detail;
  if (!(x >= 0)) return not_a_number<Real>();
  return negate_if(n % 2 < 0, positive_yn(n < 0 ? -Int64{n} : n, x));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real cyl_bessel_i0(Real x) {
  return detail::modified_bessel<0>(detail::magnitude(x));
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real cyl_bessel_i1(Real x) {
  return detail::last_sign(detail::modified_bessel<1>(detail::magnitude(x)), x);
}

}  // namespace cmath
}  // namespace samebrot
// NOLINTEND(google-build-using-namespace)
