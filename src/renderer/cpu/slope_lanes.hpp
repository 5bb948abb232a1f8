// Wide slopes in vectors: the operations of fractal/wide.hpp, for every lane at once.
#pragma once

#include "cpu/simd_lanes.hpp"
#include "fractal/wide.hpp"

namespace samebrot::cpu {

template <class Lanes>
struct WideLanes {
  using Real = typename Lanes::Real;
  using Value = typename Lanes::Value;
  /// Each number's top bits. In a vector of doubles, the integers between those mean nothing.
  using Tops = xsimd::batch<std::int32_t, typename Value::arch_type>;

  Value x, y;
  Tops exponent;

  /// bounded(twice(normalized(z)) * slope + 1), as Perturbed steps its slope.
  [[nodiscard]] SAMEBROT_INLINE WideLanes after(const fractal::Complex<Value>& z) const {
    const Tops none(0);
    const WideLanes normal = WideLanes{z.x, z.y, none}.normalized();
    const Value product_x = Lanes::fma(normal.x, x, (normal.y * y) ^ Value(Real{-0.0}));
    const Value product_y = Lanes::fma(normal.x, y, normal.y * x);
    const Tops product_exponent = normal.exponent + exponent + Tops(1);
    const Tops sum_exponent = xsimd::max(product_exponent, none);
    const Value scale = scale_across(product_exponent - sum_exponent);
    WideLanes sum = WideLanes{Lanes::fma(product_x, scale, scale_across(none - sum_exponent)),
                              Lanes::fma(product_y, scale, Value(Real{0})), sum_exponent}
                        .normalized();
    sum.exponent = xsimd::min(sum.exponent, Tops(-fractal::zero_exponent));
    return sum;
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes kept_or(typename Lanes::Mask keep,
                                                  const WideLanes& other) const {
    const Value tops = Lanes::select(keep, fractal::bit_copy<Value>(exponent),
                                     fractal::bit_copy<Value>(other.exponent));
    return {Lanes::select(keep, x, other.x), Lanes::select(keep, y, other.y),
            fractal::bit_copy<Tops>(tops)};
  }

 private:
  using Traits = fractal::RealTraits<Real>;

  static SAMEBROT_INLINE Value power_of_two(Tops power) {
    const Tops tops = (power + Tops(Traits::exponent_bias)) << Traits::top_fraction_bits;
    return fractal::bit_copy<Value>(tops) & Value(fractal::from_top_bits<Real>(0x7FFFFFFF));
  }

  static SAMEBROT_INLINE Value scale_across(Tops gap) {
    return power_of_two(
        xsimd::select(gap < Tops(-Traits::negligible_bits), Tops(-Traits::exponent_bias), gap));
  }

  [[nodiscard]] SAMEBROT_INLINE WideLanes normalized() const {
    const Tops bias(Traits::exponent_bias);
    const Tops zero_exponent(fractal::zero_exponent);
    const Tops field = fractal::bit_copy<Tops>(Lanes::size({x, y})) >> Traits::top_fraction_bits;
    const Tops shifted = exponent + field - bias;
    const auto nonzero = (Tops(0) < field) & (zero_exponent < shifted);
    const Value scale =
        power_of_two(xsimd::select(nonzero, bias - field, Tops(-Traits::exponent_bias)));
    return {x * scale, y * scale, xsimd::select(nonzero, shifted, zero_exponent)};
  }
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
