// The complex functions of C's Annex G, with its branch cuts, signed zeros and infinities, built on
// our real ones. libstdc++'s std::complex calls these in place of the C library's.
#pragma once

#include "samebrot/cmath/functions.hpp"

#define SAMEBROT_COMPLEX_FUNCTION \
  template <class Real>           \
  static SAMEBROT_HOST_DEVICE inline

namespace samebrot::detail::annex_g {

template <class Real>
struct Complex {
  Real x;
  Real y;
};

// The real functions are always inlined. Through these, a file holds one copy of each.
#define SAMEBROT_COMPLEX_REAL(name) \
  SAMEBROT_COMPLEX_FUNCTION Real name(Real x) { return cmath::name(x); }
SAMEBROT_COMPLEX_REAL(exp)
SAMEBROT_COMPLEX_REAL(log)
SAMEBROT_COMPLEX_REAL(log1p)
SAMEBROT_COMPLEX_REAL(sinh)
SAMEBROT_COMPLEX_REAL(cosh)
SAMEBROT_COMPLEX_REAL(asinh)
#undef SAMEBROT_COMPLEX_REAL

SAMEBROT_COMPLEX_FUNCTION Real abs(Complex<Real> z) { return cmath::hypot(z.x, z.y); }
SAMEBROT_COMPLEX_FUNCTION Real arg(Complex<Real> z) { return cmath::atan2(z.y, z.x); }

SAMEBROT_COMPLEX_FUNCTION Complex<Real> on_unit_circle(Real angle) {
  Complex<Real> point = {};
  cmath::sincos(angle, &point.y, &point.x);
  return point;
}

SAMEBROT_COMPLEX_FUNCTION bool is_infinite(Real x) { return magnitude(x) == infinite<Real>(); }
SAMEBROT_COMPLEX_FUNCTION Real with_sign(Real x, Real sign) {
  return times_sign(magnitude(x), sign);
}
SAMEBROT_COMPLEX_FUNCTION Real larger_part(Complex<Real> z) {
  return from_bits(at_least(size_bits(z.x), size_bits(z.y)));
}
SAMEBROT_COMPLEX_FUNCTION Complex<Real> stretched(Complex<Real> z, Real factor) {
  return {z.x * factor, z.y * factor};
}
SAMEBROT_COMPLEX_FUNCTION Complex<Real> swapped(Complex<Real> z) { return {z.y, z.x}; }

// Beyond this, 1 is lost in rounding beside a number.
SAMEBROT_COMPLEX_FUNCTION Real dwarfs_one() { return two_to<Real>(Layout<Real>::digits + 1); }
template <class Real>
inline constexpr Real ln_2 = static_cast<Real>(0x1.62e42fefa39efp-1);
template <class Real>
inline constexpr Real right_angle = static_cast<Real>(0x1.921fb54442d18p0);
template <class Real>
inline constexpr Real exp_limit = is_float<Real> ? 88 : 709;

// z * e^power * factor, which may be finite where e^power is not.
SAMEBROT_COMPLEX_FUNCTION Complex<Real> times_exp(Complex<Real> z, Real power, Real factor) {
  if (!(power > exp_limit<Real>)) return stretched(z, exp(power) * factor);
  const Real quarter = exp(power / 4);
  z = stretched(stretched(z, quarter * factor), quarter);
  return stretched(stretched(z, quarter), quarter);
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> exp(Complex<Real> z) {
  if (z.y == 0) return {exp(z.x), z.y};
  if (is_infinite(z.x) && !is_finite(z.y)) {
    return z.x > 0 ? Complex<Real>{z.x, not_a_number<Real>()}
                   : Complex<Real>{0, is_nan(z.y) ? 0 : with_sign(Real{0}, z.y)};
  }
  return times_exp(on_unit_circle(z.y), z.x, Real{1});
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> sinh(Complex<Real> z) {
  if (z.y == 0) return {sinh(z.x), z.y};
  if (!is_finite(z.y) && (z.x == 0 || is_infinite(z.x))) return {z.x, not_a_number<Real>()};
  const Complex<Real> turn = on_unit_circle(z.y);
  if (magnitude(z.x) > exp_limit<Real>) {
    return times_exp(Complex<Real>{times_sign(turn.x, z.x), turn.y}, magnitude(z.x), Real{0.5});
  }
  return {sinh(z.x) * turn.x, cosh(z.x) * turn.y};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> cosh(Complex<Real> z) {
  if (z.y == 0) return {cosh(z.x), is_nan(z.x) ? z.y : times_sign(z.y, z.x)};
  if (!is_finite(z.y) && z.x == 0) return {not_a_number<Real>(), 0};
  if (!is_finite(z.y) && is_infinite(z.x)) return {infinite<Real>(), not_a_number<Real>()};
  const Complex<Real> turn = on_unit_circle(z.y);
  if (magnitude(z.x) > exp_limit<Real>) {
    return times_exp(Complex<Real>{turn.x, times_sign(turn.y, z.x)}, magnitude(z.x), Real{0.5});
  }
  return {cosh(z.x) * turn.x, sinh(z.x) * turn.y};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> tanh(Complex<Real> z) {
  const Real sign = with_sign(Real{1}, z.x);
  if (z.y == 0) return {cmath::tanh(z.x), z.y};
  if (!is_finite(z.y) && z.x == 0) return {z.x, not_a_number<Real>()};
  if (!is_finite(z.y) && is_infinite(z.x)) {
    return {sign, is_nan(z.y) ? 0 : with_sign(Real{0}, z.y)};
  }
  const Complex<Real> turn = on_unit_circle(z.y);
  if (magnitude(z.x) > Layout<Real>::digits / Real{2} && is_finite(z.y)) {
    const Real decay = exp(-magnitude(z.x));
    return {sign, 4 * turn.x * turn.y * decay * decay};
  }
  const Real growth = sinh(z.x);
  const Real divisor = growth * growth + turn.x * turn.x;
  return {growth * cosh(z.x) / divisor, turn.x * turn.y / divisor};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> sin(Complex<Real> z) { return swapped(sinh(swapped(z))); }
SAMEBROT_COMPLEX_FUNCTION Complex<Real> tan(Complex<Real> z) { return swapped(tanh(swapped(z))); }
SAMEBROT_COMPLEX_FUNCTION Complex<Real> cos(Complex<Real> z) {
  return cosh(Complex<Real>{-z.y, z.x});
}

// |z|^2 - 1, accurate near the unit circle too.
SAMEBROT_COMPLEX_FUNCTION Real beyond_unit_circle(Complex<Real> z) {
  const Pair<Real> across = exact_product(z.x, z.x);
  const Pair<Real> up = exact_product(z.y, z.y);
  const Pair<Real> high = exact_sum(across.hi, up.hi);
  const Pair<Real> low = exact_sum(across.lo, up.lo);
  return (((high.hi - 1) + high.lo) + low.hi) + low.lo;
}

SAMEBROT_COMPLEX_FUNCTION Real log_of_abs(Complex<Real> z) {
  const Real size = larger_part(z);
  if (size >= Real{0.5} && size <= 2) return log1p(beyond_unit_circle(z)) / 2;
  // Scaled where |z| could overflow, or lose bits as a subnormal.
  const int shift = size > Real{0x1p120} ? -1 : size < Real{0x1p-120} ? Layout<Real>::digits : 0;
  return log(abs(stretched(z, two_to<Real>(shift)))) - static_cast<Real>(shift) * ln_2<Real>;
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> log(Complex<Real> z) { return {log_of_abs(z), arg(z)}; }

SAMEBROT_COMPLEX_FUNCTION Complex<Real> sqrt(Complex<Real> z) {
  if (is_infinite(z.y)) return {infinite<Real>(), z.y};
  const Real size = larger_part(z);
  if (size == 0) return {0, z.y};
  const int shift = size > Real{0x1p120} ? -1 : size < Real{0x1p-120} ? Layout<Real>::digits : 0;
  const Complex<Real> moderate = stretched(z, two_to<Real>(2 * shift));
  const Real large = raw_sqrt((abs(moderate) + magnitude(moderate.x)) / 2) * two_to<Real>(-shift);
  const Real small = magnitude(z.y) / (2 * large);
  return z.x < 0 ? Complex<Real>{small, with_sign(large, z.y)}
                 : Complex<Real>{large, with_sign(small, z.y)};
}

// The direction of an infinite number, or a finite one with zero for NaN.
SAMEBROT_COMPLEX_FUNCTION Complex<Real> tamed(Complex<Real> z) {
  if (is_infinite(z.x) || is_infinite(z.y)) {
    return {is_infinite(z.x) ? with_sign(Real{1}, z.x) : 0,
            is_infinite(z.y) ? with_sign(Real{1}, z.y) : 0};
  }
  return {is_nan(z.x) ? 0 : z.x, is_nan(z.y) ? 0 : z.y};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> plain_product(Complex<Real> a, Complex<Real> b) {
  return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> pow(Complex<Real> base, Complex<Real> power) {
  const Complex<Real> logarithm = log(base);
  const Complex<Real> product = plain_product(power, logarithm);
  const bool is_lost = is_nan(product.x) && is_nan(product.y);
  if (is_lost && (is_infinite(logarithm.x) || is_infinite(power.x) || is_infinite(power.y))) {
    return exp(stretched(plain_product(tamed(power), tamed(logarithm)), infinite<Real>()));
  }
  return exp(product);
}

// The inverse sine and cosine follow W. Kahan, "Branch cuts for complex elementary functions".
SAMEBROT_COMPLEX_FUNCTION Complex<Real> asin(Complex<Real> z) {
  if (z.x == 0) return {z.x, asinh(z.y)};
  if (!(larger_part(z) < dwarfs_one<Real>())) {
    return {arg(Complex<Real>{magnitude(z.y), z.x}), with_sign(log_of_abs(z) + ln_2<Real>, z.y)};
  }
  const Complex<Real> below = sqrt(Complex<Real>{1 - z.x, -z.y});
  const Complex<Real> above = sqrt(Complex<Real>{1 + z.x, z.y});
  return {arg(Complex<Real>{below.x * above.x - below.y * above.y, z.x}),
          asinh(below.x * above.y - below.y * above.x)};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> acos(Complex<Real> z) {
  if (z.x == 0) return {right_angle<Real>, -asinh(z.y)};
  if (!(larger_part(z) < dwarfs_one<Real>())) {
    return {arg(Complex<Real>{z.x, magnitude(z.y)}), with_sign(log_of_abs(z) + ln_2<Real>, -z.y)};
  }
  const Complex<Real> below = sqrt(Complex<Real>{1 - z.x, -z.y});
  const Complex<Real> above = sqrt(Complex<Real>{1 + z.x, z.y});
  return {2 * arg(Complex<Real>{above.x, below.x}), asinh(above.x * below.y - above.y * below.x)};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> atanh(Complex<Real> z) {
  const Real size = larger_part(z);
  if (z.x == 0) return {z.x, cmath::atan(z.y)};
  if (is_infinite(z.x) || is_infinite(z.y)) {
    return {with_sign(Real{0}, z.x), is_nan(z.y) ? z.y : with_sign(right_angle<Real>, z.y)};
  }
  if (size > dwarfs_one<Real>()) {
    const Real half = abs(stretched(z, Real{0.5}));
    return {z.x / half / half / 4, with_sign(right_angle<Real>, z.y)};
  }
  const Real x = magnitude(z.x);
  const Real real_part = x == 1 && magnitude(z.y) * dwarfs_one<Real>() < 1
                             ? (ln_2<Real> - log(magnitude(z.y))) / 2
                             : log1p(4 * x / ((1 - x) * (1 - x) + z.y * z.y)) / 4;
  return {with_sign(real_part, z.x), arg(Complex<Real>{0 - beyond_unit_circle(z), 2 * z.y}) / 2};
}

SAMEBROT_COMPLEX_FUNCTION Complex<Real> asinh(Complex<Real> z) { return swapped(asin(swapped(z))); }
SAMEBROT_COMPLEX_FUNCTION Complex<Real> atan(Complex<Real> z) { return swapped(atanh(swapped(z))); }
SAMEBROT_COMPLEX_FUNCTION Complex<Real> acosh(Complex<Real> z) {
  const Complex<Real> angle = acos(z);
  return {magnitude(angle.y), with_sign(angle.x, z.y)};
}

}  // namespace samebrot::detail::annex_g

#undef SAMEBROT_COMPLEX_FUNCTION
