// Each PTX instruction as ptxas builds it for sm_90: the special function unit, with the scaling or
// refinement around it. These run on a GPU too, where a test holds them against the real ones.
#pragma once

#include <cstdint>

#include "formats.hpp"
#include "samebrot/math/basic.hpp"
#include "special_unit.hpp"

namespace samebrot::approx {

/// Makes any subnormal float normal.
inline constexpr int lift = 24;

/// The reciprocal of anything larger is subnormal.
inline constexpr Bits largest_divisor = power_of_two(126);

/// 1 / (2 pi).
inline constexpr Bits turns_per_radian = 0x3e22'f983;

SAMEBROT_INLINE Bits scaled(Bits x, int exponent) { return multiply(x, power_of_two(exponent)); }

SAMEBROT_INLINE Bits ex2(Bits x) {
  constexpr Bits minus_126 = 0xc2fc'0000;
  if (x <= minus_126) return unit::exp2(x);
  const Bits root = unit::exp2(scaled(x, -1));
  return multiply(root, root);
}

SAMEBROT_INLINE Bits lg2(Bits x) {
  if (!Float::is_tiny(x)) return unit::log2(x);
  const Bits lifted = unit::log2(scaled(x, lift));
  if (!Float::is_finite(lifted)) return lifted;
  // lifted - lift, where lifted is negative.
  const int scale = Float::exponent(lifted) - Float::fraction_bits;
  const std::int64_t sum = Float::significand(lifted) + (std::int64_t{lift} << -scale);
  return Float::sign | Float::pack<Rounding::nearest>(sum, scale);
}

SAMEBROT_INLINE Bits to_turns(Bits x) {
  return multiply<Rounding::toward_zero>(x, turns_per_radian);
}
SAMEBROT_INLINE Bits sine(Bits x) { return unit::sine(to_turns(x)); }
SAMEBROT_INLINE Bits cosine(Bits x) { return unit::cosine(to_turns(x)); }

SAMEBROT_INLINE Bits rsqrt_float(Bits x) {
  if (!Float::is_tiny(x)) return unit::reciprocal_root<Float>(x);
  return scaled(unit::reciprocal_root<Float>(scaled(x, lift)), lift / 2);
}

SAMEBROT_INLINE Bits root(Bits x) {
  return Float::is_tiny(x) ? scaled(unit::root(scaled(x, lift)), -lift / 2) : unit::root(x);
}

SAMEBROT_INLINE Bits div_ftz(Bits a, Bits b) { return multiply_ftz(a, unit::reciprocal<Float>(b)); }

SAMEBROT_INLINE Bits div_full_ftz(Bits a, Bits b) {
  if (Float::magnitude(b) <= largest_divisor) return div_ftz(a, b);
  return div_ftz(multiply_ftz(a, power_of_two(-2)), scaled(b, -2));
}

SAMEBROT_INLINE Bits div_approx(Bits a, Bits b) {
  if (!Float::is_tiny(b)) return multiply(a, unit::reciprocal<Float>(b));
  return multiply(scaled(a, lift), unit::reciprocal<Float>(scaled(b, lift)));
}

SAMEBROT_INLINE Bits div_full(Bits a, Bits b) {
  if (Float::magnitude(b) <= largest_divisor) return div_approx(a, b);
  return multiply(scaled(a, -2), unit::reciprocal<Float>(scaled(b, -2)));
}

SAMEBROT_INLINE Bits rcp(Bits x) {
  const bool in_range = !Float::is_tiny(x) && Float::magnitude(x) <= largest_divisor;
  return in_range ? unit::reciprocal<Float>(x) : div_full(Float::one, x);
}

template <auto Function>
SAMEBROT_INLINE std::uint64_t on_upper_word(std::uint64_t x) {
  return std::uint64_t{Function(static_cast<Bits>(x >> 32))} << 32;
}

/// One step of third order, for a positive normal x.
SAMEBROT_INLINE double refined_rsqrt(double x) {
  const double guess =
      detail::from_bits(on_upper_word<unit::reciprocal_root<UpperWord>>(detail::to_bits(x)));
  const double error = raw_fma(x, -(guess * guess), 1.0);
  return raw_fma(raw_fma(error, 0.375, 0.5), guess * error, guess);
}

SAMEBROT_INLINE std::uint64_t rsqrt_double(std::uint64_t bits) {
  constexpr std::uint64_t infinity = detail::exponent_mask;
  constexpr std::uint64_t quiet = std::uint64_t{1} << 51;
  const double x = detail::from_bits(bits);
  if (detail::is_nan(x)) return bits | quiet;
  if (bits << 1 == 0) return bits | infinity;
  if (bits >= infinity) return bits == infinity ? 0 : detail::sign_mask | infinity | quiet;
  const bool subnormal = (bits & infinity) == 0;
  return detail::to_bits(subnormal ? refined_rsqrt(x * 0x1p54) * 0x1p27 : refined_rsqrt(x));
}

// The unit works on 16-bit formats as on floats, and truncates the result.
template <auto Function>
SAMEBROT_INLINE Bits on_half(Bits x) {
  return convert<Half, Float>(Function(convert<Float, Half>(x & 0xffff)));
}

template <auto Function>
SAMEBROT_INLINE Bits on_bfloat(Bits x) {
  return Function(x << 16) >> 16;
}

template <auto Function>
SAMEBROT_INLINE Bits on_pair(Bits x) {
  return Function(x >> 16) << 16 | Function(x);
}

/// Calls a model of any shape.
template <Bits (*Model)(Bits)>
SAMEBROT_INLINE std::uint64_t apply(std::uint64_t a, std::uint64_t /*b*/) {
  return Model(static_cast<Bits>(a));
}
template <Bits (*Model)(Bits, Bits)>
SAMEBROT_INLINE std::uint64_t apply(std::uint64_t a, std::uint64_t b) {
  return Model(static_cast<Bits>(a), static_cast<Bits>(b));
}
template <std::uint64_t (*Model)(std::uint64_t)>
SAMEBROT_INLINE std::uint64_t apply(std::uint64_t a, std::uint64_t /*b*/) {
  return Model(a);
}

}  // namespace samebrot::approx

// X(opcode, bits, sources, model). A macro, because inline assembly needs the opcode as a literal.
#define SAMEBROT_APPROX_INSTRUCTIONS(X)                                             \
  X("ex2.approx.f32", 32, 1, ex2)                                                   \
  X("ex2.approx.ftz.f32", 32, 1, unit::exp2)                                        \
  X("lg2.approx.f32", 32, 1, lg2)                                                   \
  X("lg2.approx.ftz.f32", 32, 1, unit::log2)                                        \
  X("sin.approx.f32", 32, 1, sine)                                                  \
  X("sin.approx.ftz.f32", 32, 1, sine)                                              \
  X("cos.approx.f32", 32, 1, cosine)                                                \
  X("cos.approx.ftz.f32", 32, 1, cosine)                                            \
  X("rcp.approx.f32", 32, 1, rcp)                                                   \
  X("rcp.approx.ftz.f32", 32, 1, unit::reciprocal<Float>)                           \
  X("rsqrt.approx.f32", 32, 1, rsqrt_float)                                         \
  X("rsqrt.approx.ftz.f32", 32, 1, unit::reciprocal_root<Float>)                    \
  X("sqrt.approx.f32", 32, 1, root)                                                 \
  X("sqrt.approx.ftz.f32", 32, 1, unit::root)                                       \
  X("tanh.approx.f32", 32, 1, unit::tanh)                                           \
  X("div.approx.f32", 32, 2, div_approx)                                            \
  X("div.approx.ftz.f32", 32, 2, div_ftz)                                           \
  X("div.full.f32", 32, 2, div_full)                                                \
  X("div.full.ftz.f32", 32, 2, div_full_ftz)                                        \
  X("rcp.approx.ftz.f64", 64, 1, on_upper_word<unit::reciprocal<UpperWord>>)        \
  X("rsqrt.approx.f64", 64, 1, rsqrt_double)                                        \
  X("rsqrt.approx.ftz.f64", 64, 1, on_upper_word<unit::reciprocal_root<UpperWord>>) \
  X("ex2.approx.f16", 16, 1, on_half<unit::exp2>)                                   \
  X("ex2.approx.f16x2", 32, 1, on_pair<on_half<unit::exp2>>)                        \
  X("ex2.approx.ftz.bf16", 16, 1, on_bfloat<unit::exp2>)                            \
  X("ex2.approx.ftz.bf16x2", 32, 1, on_pair<on_bfloat<unit::exp2>>)                 \
  X("tanh.approx.f16", 16, 1, on_half<unit::tanh>)                                  \
  X("tanh.approx.f16x2", 32, 1, on_pair<on_half<unit::tanh>>)                       \
  X("tanh.approx.bf16", 16, 1, on_bfloat<unit::tanh>)                               \
  X("tanh.approx.bf16x2", 32, 1, on_pair<on_bfloat<unit::tanh>>)
