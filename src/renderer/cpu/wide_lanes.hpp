// The operations of fractal/wide.hpp, for every lane at once and with the same bits.
#pragma once

#include "cpu/simd_lanes.hpp"
#include "fractal/wide.hpp"

namespace samebrot::cpu {

template <class Lanes>
struct WideLanes {
  using Real = typename Lanes::Real;
  using Value = typename Lanes::Value;
  using Mask = typename Lanes::Mask;
  /// Each number's top bits. In a vector of doubles, the integers between those mean nothing.
  using Tops = xsimd::batch<std::int32_t, typename Value::arch_type>;

  Value x, y;
  Tops exponent;

  static SAMEBROT_INLINE WideLanes of(const fractal::Wide<Real>& each) {
    return {Value(each.x), Value(each.y), Tops(each.exponent)};
  }

  /// 2^gap, or 0 where that is negligible.
  static SAMEBROT_INLINE Value scale_across(Tops gap) {
    return power_of_two(
        xsimd::select(gap < Tops(-Traits::negligible_bits), Tops(-Traits::exponent_bias), gap));
  }

  SAMEBROT_INLINE WideLanes operator*(const WideLanes& other) const {
    return {Lanes::fma(x, other.x, (y * other.y) ^ Value(Real{-0.0})),
            Lanes::fma(x, other.y, y * other.x), exponent + other.exponent};
  }

  SAMEBROT_INLINE WideLanes operator+(const WideLanes& other) const {
    const Tops top = xsimd::max(exponent, other.exponent);
    const Value scale = scale_across(exponent - top);
    const Value other_scale = scale_across(other.exponent - top);
    return {Lanes::fma(x, scale, other.x * other_scale),
            Lanes::fma(y, scale, other.y * other_scale), top};
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes normalized() const {
    const Tops bias(Traits::exponent_bias);
    const Tops zero_exponent(fractal::zero_exponent);
    const Tops field = fractal::bit_copy<Tops>(size()) >> Traits::top_fraction_bits;
    const Tops shifted = exponent + field - bias;
    const auto nonzero = (Tops(0) < field) & (zero_exponent < shifted);
    const Value scale =
        power_of_two(xsimd::select(nonzero, bias - field, Tops(-Traits::exponent_bias)));
    return {x * scale, y * scale, xsimd::select(nonzero, shifted, zero_exponent)};
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes bounded() const {
    const WideLanes normal = normalized();
    return {normal.x, normal.y, xsimd::min(normal.exponent, Tops(-fractal::zero_exponent))};
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes twice() const { return {x, y, exponent + Tops(1)}; }

  [[nodiscard]] SAMEBROT_INLINE fractal::Complex<Value> to_plain() const {
    const Value scale = power_of_two(xsimd::max(
        xsimd::min(exponent, Tops(Traits::exponent_bias + 1)), Tops(-Traits::exponent_bias)));
    return {x * scale, y * scale};
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes folded() const {
    const auto stays = exponent < Tops(Traits::lowest_plain_exponent);
    const Value scale = power_of_two(xsimd::select(stays, Tops(0), exponent));
    return {x * scale, y * scale, xsimd::select(stays, exponent, Tops(0))};
  }

  [[nodiscard]] SAMEBROT_INLINE Mask is_smaller(const WideLanes& other) const {
    return is_negative(exponent - other.exponent) |
           (~is_negative(other.exponent - exponent) & (size() < other.size()));
  }

  [[nodiscard]] SAMEBROT_INLINE Mask has_exponent_below(std::int32_t bound) const {
    return is_negative(exponent - Tops(bound));
  }

  static SAMEBROT_INLINE WideLanes select(Mask mask, const WideLanes& a, const WideLanes& b) {
    const Value tops = Lanes::select(mask, fractal::bit_copy<Value>(a.exponent),
                                     fractal::bit_copy<Value>(b.exponent));
    return {Lanes::select(mask, a.x, b.x), Lanes::select(mask, a.y, b.y),
            fractal::bit_copy<Tops>(tops)};
  }

 private:
  using Traits = fractal::RealTraits<Real>;

  static SAMEBROT_INLINE Value power_of_two(Tops power) {
    const Tops tops = (power + Tops(Traits::exponent_bias)) << Traits::top_fraction_bits;
    return fractal::bit_copy<Value>(tops) & Value(fractal::from_top_bits<Real>(0x7FFFFFFF));
  }

  static SAMEBROT_INLINE Mask is_negative(Tops number) {
    const Value sign = fractal::bit_copy<Value>(number) & Value(Real{-0.0});
    return (sign | Value(Real{1})) < Value(Real{0});
  }

  [[nodiscard]] SAMEBROT_INLINE Value size() const { return Lanes::size({x, y}); }
};

/// Wide numbers in memory, laid out for loading a vector of them at a time.
template <class Lanes, std::size_t array_size>
class WideColumn {
 public:
  using Real = typename Lanes::Real;
  using Tops = typename WideLanes<Lanes>::Tops;

  [[nodiscard]] fractal::Wide<Real> get(std::size_t lane) const {
    return {parts_.x[lane], parts_.y[lane], exponents_[top_of(lane)]};
  }
  void set(std::size_t lane, const fractal::Wide<Real>& value) {
    parts_.set(lane, {value.x, value.y});
    exponents_[top_of(lane)] = value.exponent;
  }
  [[nodiscard]] SAMEBROT_INLINE WideLanes<Lanes> load(std::size_t vector) const {
    const auto [x, y] = parts_.load(vector);
    return {x, y, Tops::load_unaligned(exponents_ + vector * Tops::size)};
  }
  SAMEBROT_INLINE void store(std::size_t vector, const WideLanes<Lanes>& value) {
    parts_.store(vector, {value.x, value.y});
    value.exponent.store_unaligned(exponents_ + vector * Tops::size);
  }

 private:
  static constexpr std::size_t words = sizeof(Real) / sizeof(std::int32_t);
  static constexpr std::size_t top_of(std::size_t lane) { return (lane + 1) * words - 1; }

  ComplexColumn<Lanes, array_size> parts_;
  alignas(64) std::int32_t exponents_[array_size * words] = {};
};

}  // namespace samebrot::cpu
