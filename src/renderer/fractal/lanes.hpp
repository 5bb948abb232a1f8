// A lanes type tells the iteration templates what a value is: one number here, a vector in
// cpu/simd_lanes.hpp. Every lanes type gives the same bits; only the instructions differ.
#pragma once

#include "fractal/real.hpp"
#include "samebrot/math/basic.hpp"

namespace samebrot::fractal {

template <class RealType>
struct OneLane {
  using Real = RealType;
  using Value = Real;
  using Mask = bool;

  /// Whether twice() leaves the multipliers free, so that no step need be arranged to avoid it.
  static constexpr bool free_doubling = true;

  static SAMEBROT_INLINE Value fma(Value a, Value b, Value c) { return raw_fma(a, b, c); }
  /// c - a b, rounded once.
  static SAMEBROT_INLINE Value fnma(Value a, Value b, Value c) { return raw_fma(-a, b, c); }
  static SAMEBROT_INLINE Value twice(Value a) { return a + a; }
  static SAMEBROT_INLINE Value select(Mask mask, Value a, Value b) { return mask ? a : b; }
  /// Something that orders as size_bits() does.
  static SAMEBROT_INLINE std::uint32_t size(const Complex<Value>& z) { return size_bits(z.x, z.y); }
  /// The same for a non-negative number with only top bits.
  static SAMEBROT_INLINE std::uint32_t size(Value bound) { return top_bits(bound); }
  /// Whether size(z) < size(bound); never for infinity or NaN.
  static SAMEBROT_INLINE bool is_within(const Complex<Value>& z, Value bound) {
    return size(z) < size(bound);
  }
};

template <class Lanes>
using LaneComplex = Complex<typename Lanes::Value>;

template <class Lanes>
SAMEBROT_INLINE typename Lanes::Value norm(const LaneComplex<Lanes>& z) {
  return Lanes::fma(z.x, z.x, z.y * z.y);
}

/// a b + c.
template <class Lanes>
SAMEBROT_INLINE LaneComplex<Lanes> multiply_add(const LaneComplex<Lanes>& a,
                                                const LaneComplex<Lanes>& b,
                                                const LaneComplex<Lanes>& c) {
  return {Lanes::fma(a.x, b.x, Lanes::fnma(a.y, b.y, c.x)),
          Lanes::fma(a.x, b.y, Lanes::fma(a.y, b.x, c.y))};
}

}  // namespace samebrot::fractal
