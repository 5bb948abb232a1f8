// rsqrt, cbrt, rcbrt, and the lengths of vectors. Each takes a first guess from the exponent field,
// refines it by Newton's method, and ends with a step whose residual is nearly exact.
#pragma once

#include <cstdint>

#include "samebrot/cmath/pair.hpp"

namespace samebrot {
namespace detail {

template <class Real>
struct Roots {
  Real root;
  Real inverse;
};

// 1/sqrt(x) to a third of the type's bits or more.
SAMEBROT_MATH_FUNCTION float guess_rsqrt(float x) {
  const float y = from_bits(0x5f37'5a86 - (to_bits(x) >> 1));  // Within 3.5%.
  return 0.5F * y * raw_fma(-(x * y), y, 3.0026F);  // The excess over 3 centres the error.
}
SAMEBROT_MATH_FUNCTION double guess_rsqrt(double x) {
  double y = from_bits(std::uint64_t{0x5fe6'eb50 - (high_word(x) >> 1)} << 32);
  for (int step = 0; step < 2; ++step) {
    const double miss = raw_fma(-(x * y), y, 1.0);
    y = raw_fma(y * miss, raw_fma(miss, 0.375, 0.5), y);
  }
  return y;
}

// From x y for a guess y of 1/sqrt(x).
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> square_roots(Pair<Real> root, Real y) {
  const Real miss = raw_fma(-root.lo, y, raw_fma(-root.hi, y, Real{1}));
  const Real growth = miss * raw_fma(miss, Real{0.375}, Real{0.5});
  return {root.hi + raw_fma(root.hi, growth, root.lo), raw_fma(y, growth, y)};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real normal_rsqrt(Real x) {
  const Real y = guess_rsqrt(x);
  return square_roots(exact_product(x, y), y).inverse;
}

template <class Real>
SAMEBROT_MATH_RARE Real rsqrt_at_edge(Real x) {
  if (x == 0) return times_sign(infinite<Real>(), x);
  if (!(x > 0)) return not_a_number<Real>();
  return is_finite(x) ? normal_rsqrt(x * Real{0x1p64}) * Real{0x1p32} : 0;
}

// For a positive normal x.
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> normal_cube_roots(Real x) {
  Real y = 0;  // 1/cbrt(x), first within 3.5%.
  if constexpr (is_float<Real>) {
    y = from_bits(0x54a2'32a3 - to_bits(x) / 3);
  } else {
    y = from_bits(std::uint64_t{0x553e'f0ff - high_word(x) / 3} << 32);
  }
  const auto third = static_cast<Real>(1.0 / 3);
  const auto two_ninths = static_cast<Real>(2.0 / 9);
  for (int step = 0; step < for_type<Real>(1, 2); ++step) {
    const Real miss = raw_fma(-(x * y), y * y, Real{1});
    y = raw_fma(y * miss, raw_fma(miss, two_ninths, third), y);
  }
  const Pair<Real> root = times(exact_product(x, y), y);
  const Real miss = raw_fma(-root.lo, y, raw_fma(-root.hi, y, Real{1}));
  const Real growth = miss * raw_fma(miss, static_cast<Real>(5.0 / 9), 2 * third);
  return {root.hi + raw_fma(root.hi, growth, root.lo),
          raw_fma(y * miss, raw_fma(miss, two_ninths, third), y)};
}

template <class Real>
SAMEBROT_MATH_RARE Roots<Real> cube_roots_at_edge(Real x) {
  if (is_nan(x)) return {not_a_number<Real>(), not_a_number<Real>()};
  if (x == 0 || !is_finite(x)) return {x, times_sign(x == 0 ? infinite<Real>() : 0, x)};
  const Roots<Real> roots = normal_cube_roots(magnitude(x) * Real{0x1p60});
  return {times_sign(roots.root * Real{0x1p-20}, x), times_sign(roots.inverse * Real{0x1p20}, x)};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> cube_roots(Real x) {
  if (!is_positive_normal(magnitude(x))) return cube_roots_at_edge(x);
  const Roots<Real> roots = normal_cube_roots(magnitude(x));
  return {times_sign(roots.root, x), times_sign(roots.inverse, x)};
}

// A vector's length and its reciprocal. As in hypot, an infinity wins over a NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> lengths(int count, const Real* parts) {
  using Type = Layout<Real>;
  typename Type::Bits largest = 0;
  for (int i = 0; i < count; ++i) largest = at_least(largest, size_bits(parts[i]));
  if (!is_positive_finite(from_bits(largest))) {
    if (largest == 0) return {0, infinite<Real>()};
    for (int i = 0; i < count; ++i) {
      if (size_bits(parts[i]) == Type::infinity) return {infinite<Real>(), 0};
    }
    return {not_a_number<Real>(), not_a_number<Real>()};
  }

  // A power of two near the largest part, whose reciprocal is normal too.
  const auto unit = at_most(at_least(largest & Type::infinity, Type::smallest_normal),
                            Type::infinity - 2 * Type::smallest_normal);
  const Real shrink = from_bits(Type::infinity - Type::smallest_normal - unit);
  Pair<Real> sum = exact_product(parts[0] * shrink, parts[0] * shrink);
  for (int i = 1; i < count; ++i) {
    sum = plus(sum, exact_product(parts[i] * shrink, parts[i] * shrink));
    if (i % 4 == 0) sum = tidy(sum);
  }
  const Real y = guess_rsqrt(sum.hi);
  const Roots<Real> roots = square_roots(times(sum, y), y);
  return {roots.root * from_bits(unit), roots.inverse * shrink};
}

template <class Real, class... Others>
SAMEBROT_MATH_FUNCTION Roots<Real> lengths_of(Real first, Others... others) {
  const Real parts[] = {first, others...};
  return lengths(1 + static_cast<int>(sizeof...(others)), parts);
}

}  // namespace detail

namespace cmath {

template <class Real>
SAMEBROT_MATH_FUNCTION Real rsqrt(Real x) {
  return detail::is_positive_normal(x) ? detail::normal_rsqrt(x) : detail::rsqrt_at_edge(x);
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real cbrt(Real x) {
  return detail::cube_roots(x).root;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real rcbrt(Real x) {
  return detail::cube_roots(x).inverse;
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real hypot(Real x, Real y) {
  return detail::lengths_of(x, y).root;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real rhypot(Real x, Real y) {
  return detail::lengths_of(x, y).inverse;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real norm3d(Real x, Real y, Real z) {
  return detail::lengths_of(x, y, z).root;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real rnorm3d(Real x, Real y, Real z) {
  return detail::lengths_of(x, y, z).inverse;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real norm4d(Real x, Real y, Real z, Real w) {
  return detail::lengths_of(x, y, z, w).root;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real rnorm4d(Real x, Real y, Real z, Real w) {
  return detail::lengths_of(x, y, z, w).inverse;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real norm(int count, const Real* parts) {
  return detail::lengths(count, parts).root;
}
template <class Real>
SAMEBROT_MATH_FUNCTION Real rnorm(int count, const Real* parts) {
  return detail::lengths(count, parts).inverse;
}

}  // namespace cmath
}  // namespace samebrot
