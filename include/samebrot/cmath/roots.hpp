// rsqrt, cbrt, rcbrt, and the lengths of vectors. Each takes a first guess from the exponent field,
// refines it by Newton's method, and ends with a step whose residual is nearly exact.
#pragma once

#include "samebrot/cmath/coefficients.hpp"
#include "samebrot/cmath/pair.hpp"

// NOLINTBEGIN(google-build-using-namespace): our own, and only within functions.
namespace samebrot {
namespace detail {

template <class Real>
struct Roots {
  Real root;
  Real inverse;
};

// 1/sqrt(x) to a third of the type's bits or more.
SAMEBROT_MATH_FUNCTION float guess_rsqrt(float x) {
  // This is within 3.5% of 2^(-1/3) / sqrt(x), a scale that spares Newton's step a product.
  const float y = from_bits(0x5f0b'3800 - (to_bits(x) >> 1));
  return y * raw_fma(-(x * y), y, 1.89099F);
}
SAMEBROT_MATH_FUNCTION double guess_rsqrt(double x) {
  double y = from_bits(Uint64{0x5fe6'eb50 - (high_word(x) >> 1)} << 32);
  for (int step = 0; step < 2; ++step) {
    const double miss = raw_fma(-(x * y), y, 1.0);
    y = raw_fma(y * miss, raw_fma(miss, 0.375, 0.5), y);
  }
  return y;
}

// 1 - root y
template <class Real>
SAMEBROT_MATH_FUNCTION Real shortfall(Pair<Real> root, Real y) {
  return raw_fma(-root.lo, y, raw_fma(-root.hi, y, Real{1}));
}

// Every normal argument's guess is this good, and that is cheaper to test than the argument.
template <class Real>
SAMEBROT_MATH_FUNCTION bool is_close(Real miss) {
  return magnitude(miss) < for_type<Real>(0x1p-9F, 0x1p-30);
}

// (1 - miss)^(-1/2) - 1
template <class Real>
SAMEBROT_MATH_FUNCTION Real root_growth(Real miss) {
  return miss * raw_fma(miss, Real{0.375}, Real{0.5});
}

// From x y for a guess y of 1/sqrt(x).
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> square_roots(Pair<Real> root, Real y) {
  const Real growth = root_growth(shortfall(root, y));
  return {root.hi + raw_fma(root.hi, growth, root.lo), raw_fma(y, growth, y)};
}

// For an x >= 0, to five bits more than Real has. The low part reaches 0.1% of the high one.
template <class Real>
SAMEBROT_MATH_FUNCTION Pair<Real> rough_square_root(Real x) {
  const Real y = guess_rsqrt(x);
  const Pair<Real> root = exact_product(x, y);
  return {root.hi, raw_fma(root.hi, root_growth(shortfall(root, y)), root.lo)};
}

template <class Real>
SAMEBROT_MATH_RARE Real rsqrt_at_edge(Real x) {
  if (x == 0) return times_sign(infinite<Real>(), x);
  if (!(x > 0)) return not_a_number<Real>();
  if (!is_finite(x)) return 0;
  const Real normal = x * Real{0x1p64};
  const Real y = guess_rsqrt(normal);
  return square_roots(exact_product(normal, y), y).inverse * Real{0x1p32};
}

// The roots are right if `miss` is close.
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> try_cube_roots(Real x, Real& miss) {
  Real y = 0;  // 1/cbrt(x), first within 3.5%.
  if constexpr (is_float<Real>) {
    y = from_bits(0x54a2'32a3 - size_bits(x) / 3);
  } else {
    y = from_bits(Uint64{0x553e'f0ff - high_magnitude(x) / 3} << 32);
  }
  y = times_sign(y, x);
  const auto third = static_cast<Real>(1.0 / 3);
  const auto two_ninths = static_cast<Real>(2.0 / 9);
  for (int step = 0; step < for_type<Real>(1, 2); ++step) {
    miss = raw_fma(-(x * y), y * y, Real{1});
    y = raw_fma(y * miss, raw_fma(miss, two_ninths, third), y);
  }
  const Pair<Real> root = times(exact_product(x, y), y);
  miss = shortfall(root, y);
  const Real growth = miss * raw_fma(miss, static_cast<Real>(5.0 / 9), 2 * third);
  return {root.hi + raw_fma(root.hi, growth, root.lo),
          raw_fma(y * miss, raw_fma(miss, two_ninths, third), y)};
}

template <class Real>
SAMEBROT_MATH_RARE Roots<Real> cube_roots_at_edge(Real x) {
  if (is_nan(x)) return {not_a_number<Real>(), not_a_number<Real>()};
  if (x == 0 || !is_finite(x)) return {x, times_sign(x == 0 ? infinite<Real>() : 0, x)};
  Real miss = 0;
  const Roots<Real> roots = try_cube_roots(x * Real{0x1p60}, miss);
  return {roots.root * Real{0x1p-20}, roots.inverse * Real{0x1p20}};
}

template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> cube_roots(Real x) {
  Real miss = 0;
  const Roots<Real> roots = try_cube_roots(x, miss);
  return is_close(miss) ? roots : cube_roots_at_edge(x);
}

// A vector's length and its reciprocal, once multiplied by `scale`. They are right if `rough`, the
// length's square, is moderate.
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> try_lengths(int count, const Real* parts, Real scale,
                                               Real& rough) {
  rough = -Real{0};
  for (int i = 0; i < count; ++i) rough = raw_fma(parts[i] * scale, parts[i] * scale, rough);
  Pair<Real> sum = {rough, -Real{0}};  // Starting from there makes every step's error exact.
  for (int i = 0; i < count; ++i) {
    const Pair<Real> step = ordered_fma(parts[i] * scale, parts[i] * scale, sum.hi);
    sum = {step.hi, sum.lo + step.lo};
  }
  const Real y = guess_rsqrt(rough);
  return square_roots(times<Real>({rough, raw_fma(rough, Real{-2}, sum.hi) + sum.lo}, y), y);
}

// As in hypot, an infinity wins over a NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Roots<Real> lengths(int count, const Real* parts) {
  using Type = Layout<Real>;
  typename Type::Bits largest = 0;
  for (int i = 0; i < count; ++i) {
    if (size_bits(parts[i]) == Type::infinity) return {infinite<Real>(), 0};
    largest = at_least(largest, size_bits(parts[i]));
  }
  if (largest == 0) return {0, infinite<Real>()};
  if (largest > Type::infinity) return {not_a_number<Real>(), not_a_number<Real>()};

  // A power of two near the largest part, whose reciprocal is normal too.
  const auto unit = at_most(at_least(largest & Type::infinity, Type::smallest_normal),
                            Type::infinity - 2 * Type::smallest_normal);
  const Real shrink = from_bits(Type::infinity - Type::smallest_normal - unit);
  Real rough = 0;
  const Roots<Real> roots = try_lengths(count, parts, shrink, rough);
  return {roots.root * from_bits(unit), roots.inverse * shrink};
}

template <class Real, class... Parts>
SAMEBROT_MATH_RARE Roots<Real> extreme_lengths(Parts... each) {
  const Real parts[] = {each...};
  return lengths(static_cast<int>(sizeof...(each)), parts);
}

template <class Real, class... Others>
SAMEBROT_MATH_FUNCTION Roots<Real> lengths_of(Real first, Others... others) {
  const Real parts[] = {first, others...};
  Real rough = 0;
  const Roots<Real> roots =
      try_lengths(1 + static_cast<int>(sizeof...(others)), parts, Real{1}, rough);
  return is_between(rough, Real{0x1p-90}, Real{0x1p120}) ? roots
                                                         : extreme_lengths<Real>(first, others...);
}

}  // namespace detail

namespace cmath {

// A guess of eight bits has an exact square, so one series can do all the rest.
SAMEBROT_MATH_FUNCTION float rsqrt(float x) {
  using namespace detail;
  float y = from_bits(0x5f37'0000 - (to_bits(x) >> 17) * 0x1'0000);
  float miss = raw_fma(-x, y * y, 1.0F);
  if (!(magnitude(miss) < 0.085F)) {  // Never for a positive normal x.
    y = rsqrt_at_edge(x);
    miss = 0x1p-60F;  // Changes no number, and unlike zero leaves an infinity alone.
  }
  return last_fma(y, miss * rsqrt_series(miss), y);
}
SAMEBROT_MATH_FUNCTION double rsqrt(double x) {
  using namespace detail;
  const double y = guess_rsqrt(x);
  const double miss = shortfall(exact_product(x, y), y);
  return is_close(miss) ? raw_fma(y, root_growth(miss), y) : rsqrt_at_edge(x);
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
// NOLINTEND(google-build-using-namespace)
