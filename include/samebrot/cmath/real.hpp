// What float and double have in common, so that one template can serve both.
#pragma once

#include "samebrot/cmath/instructions.hpp"
#include "samebrot/math.hpp"

namespace samebrot::detail {

template <class Real>
inline constexpr bool is_float = is_same<Real, float>;

template <class Real>
struct Layout {
  static_assert(is_float<Real> || is_same<Real, double>);
  using Bits = Either<is_float<Real>, Uint32, Uint64>;
  static constexpr int digits = is_float<Real> ? 24 : 53;
  static constexpr int bias = is_float<Real> ? 127 : 1023;
  static constexpr Bits sign = Bits{1} << (8 * sizeof(Real) - 1);
  static constexpr Bits smallest_normal = Bits{1} << (digits - 1);
  static constexpr Bits infinity = sign - smallest_normal;
};

template <class Real, class Narrow, class Wide>
SAMEBROT_MATH_FUNCTION auto for_type([[maybe_unused]] Narrow narrow, [[maybe_unused]] Wide wide) {
  if constexpr (is_float<Real>) {
    return narrow;
  } else {
    return wide;
  }
}

// The float forms of what samebrot/math/bits.hpp has for double.
SAMEBROT_MATH_FUNCTION float from_bits(Uint32 bits) { return bit_cast<float>(bits); }
SAMEBROT_MATH_FUNCTION bool has_sign(float x) { return to_bits(x) >> 31 != 0; }
SAMEBROT_MATH_FUNCTION float magnitude(float x) {
  return SAMEBROT_MATH_AT_COMPILE_TIME ? from_bits(to_bits(x) & 0x7fff'ffff) : hardware_abs(x);
}
SAMEBROT_MATH_FUNCTION bool is_finite(float x) { return magnitude(x) <= 0x1.fffffep127F; }
SAMEBROT_MATH_FUNCTION float negate_if(bool negate, float x) {
  return from_bits(to_bits(x) ^ (negate ? 0x8000'0000U : 0U));
}
SAMEBROT_MATH_FUNCTION float scale_normal(float x, int k) {
  return from_bits(to_bits(x) + (static_cast<Uint32>(k) << 23));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real infinite() {
  return from_bits(Layout<Real>::infinity);
}

// The only NaN that the functions return. A float's is the one that a GPU's own instructions make,
// so that sqrt, fma, fmin and fmax cost a GPU nothing more.
template <class Real>
SAMEBROT_MATH_FUNCTION Real not_a_number() {
  return from_bits(for_type<Real>(Uint32{0x7fff'ffff}, Uint64{0x7ff8} << 48));
}

template <class Real>
SAMEBROT_MATH_FUNCTION Real with_one_nan(Real x) {
  return from_bits(is_nan(x) ? to_bits(not_a_number<Real>()) : to_bits(x));
}

// For the end of a function. A select costs a GPU less than a branch around the work would.
template <class Real>
SAMEBROT_MATH_FUNCTION Real nan_unless(bool valid, Real result) {
  if constexpr (on_gpu && is_float<Real>) {
    if (!SAMEBROT_MATH_AT_COMPILE_TIME) return gpu_select(valid, result, not_a_number<float>());
  }
  return from_bits(valid ? to_bits(result) : to_bits(not_a_number<Real>()));
}

// An fma that ends a function, and sees to its NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Real last_fma(Real a, Real b, Real c) {
  if constexpr (on_gpu && is_float<Real>) {
    if (!SAMEBROT_MATH_AT_COMPILE_TIME) return gpu_fma(a, b, c);
  }
  return with_one_nan(raw_fma(a, b, c));
}

// The bits of |x|. They sort as the numbers do, with NaN above infinity.
template <class Real>
SAMEBROT_MATH_FUNCTION auto size_bits(Real x) {
  return to_bits(x) & ~Layout<Real>::sign;
}

// x, negated if `source` has a sign.
template <class Real>
SAMEBROT_MATH_FUNCTION Real times_sign(Real x, Real source) {
  return from_bits(to_bits(x) ^ (to_bits(source) & Layout<Real>::sign));
}

// times_sign for a result that may be NaN.
template <class Real>
SAMEBROT_MATH_FUNCTION Real last_sign(Real x, Real source) {
  return last_fma(x, times_sign(Real{1}, source), -Real{0});
}

// Whether low <= x < high, for positive limits, in one comparison.
template <class Real>
SAMEBROT_MATH_FUNCTION bool is_between(Real x, Real low, Real high) {
  return to_bits(x) - to_bits(low) < to_bits(high) - to_bits(low);
}

template <class Real>
SAMEBROT_MATH_FUNCTION bool is_positive_normal(Real x) {
  using Type = Layout<Real>;
  return to_bits(x) - Type::smallest_normal < Type::infinity - Type::smallest_normal;
}

// floor(log2(|x|)) for a normal x.
template <class Real>
SAMEBROT_MATH_FUNCTION int normal_exponent(Real x) {
  return static_cast<int>(size_bits(x) >> (Layout<Real>::digits - 1)) - Layout<Real>::bias;
}

// 2^k, where that is normal.
template <class Real>
SAMEBROT_MATH_FUNCTION Real two_to(int k) {
  return scale_normal(Real{1}, k);
}

// x * 2^k for an x near 1, and a k up to twice the type's range. Only the second product rounds.
template <class Real>
SAMEBROT_MATH_FUNCTION Real scale_widely(Real x, int k) {
  return x * two_to<Real>(k >> 1) * two_to<Real>(k - (k >> 1));
}

template <class Number>
SAMEBROT_MATH_FUNCTION Number at_most(Number x, Number limit) {
  return x < limit ? x : limit;
}
template <class Number>
SAMEBROT_MATH_FUNCTION Number at_least(Number x, Number limit) {
  return x > limit ? x : limit;
}

template <class Real>
struct Whole {
  Real value;
  int as_int;  // Modulo 2^32.
};

// The integer nearest x * factor, which must be below 2^(digits - 2).
template <class Real>
SAMEBROT_MATH_FUNCTION Whole<Real> nearest_whole(Real x, Real factor) {
  const Real shift = for_type<Real>(0x1.8p23F, integer_shift);
  const Real shifted = raw_fma(x, factor, shift);
  const auto low_bits = static_cast<Uint32>(to_bits(shifted) - to_bits(shift));
  return {shifted - shift, static_cast<int>(low_bits)};
}

}  // namespace samebrot::detail
