// The lanes type (see fractal/lanes.hpp) of an xsimd vector.
#pragma once

#include <cstddef>
#include <utility>
#include <xsimd/xsimd.hpp>

#include "fractal/lanes.hpp"

namespace samebrot::cpu {

template <class Value>
struct Columns {
  Value first, second, third;
};

/// `Isa` names an xsimd `Arch`, says how many vectors keep its multipliers busy, and gives
/// columns(), fma() and fnma(): xsimd does not promise that its own are fused, and in version 8
/// some are not.
template <class RealType, class Isa>
struct SimdLanes {
  using Real = RealType;
  using Value = xsimd::batch<Real, typename Isa::Arch>;
  using Mask = xsimd::batch_bool<Real, typename Isa::Arch>;

  static constexpr std::size_t width = Value::size;
  static constexpr bool free_doubling = Isa::free_doubling;

  static SAMEBROT_INLINE Value fma(Value a, Value b, Value c) { return Isa::fma(a, b, c); }
  static SAMEBROT_INLINE Value fnma(Value a, Value b, Value c) { return Isa::fnma(a, b, c); }
  static SAMEBROT_INLINE Value twice(Value a) { return a + a; }
  static SAMEBROT_INLINE Value select(Mask mask, Value a, Value b) {
    return xsimd::select(mask, a, b);
  }
  static SAMEBROT_INLINE Value size(const fractal::Complex<Value>& z) {
    const Value top(fractal::from_top_bits<Real>(0x7FFFFFFF));
    return xsimd::max(z.x & top, z.y & top);
  }
  static SAMEBROT_INLINE Value size(Value bound) { return bound; }

  static SAMEBROT_INLINE Value load(const Real* from) { return Value::load_unaligned(from); }
  static SAMEBROT_INLINE void store(Real* to, Value value) { value.store_unaligned(to); }

  /// The first three columns of a table, whose rows of four numbers start at row(0), row(1), ...
  template <class Function>
  static SAMEBROT_INLINE Columns<Value> columns(const Function& row) {
    return Isa::template columns<Value>(row, Real{});
  }
};

/// Calls function(0), function(1), ... with constants, so that arrays of vectors stay in registers.
template <std::size_t repeats, class Function>
SAMEBROT_INLINE void unrolled(const Function& function) {
  if constexpr (repeats > 0) {
    unrolled<repeats - 1>(function);
    function(std::integral_constant<std::size_t, repeats - 1>{});
  }
}

/// Complex numbers in memory, laid out for loading a vector of them at a time.
template <class Lanes, std::size_t array_size>
struct ComplexColumn {
  using Real = typename Lanes::Real;
  alignas(64) Real x[array_size] = {};
  alignas(64) Real y[array_size] = {};

  [[nodiscard]] fractal::Complex<Real> get(std::size_t lane) const { return {x[lane], y[lane]}; }
  void set(std::size_t lane, fractal::Complex<Real> value) {
    x[lane] = value.x;
    y[lane] = value.y;
  }
  [[nodiscard]] SAMEBROT_INLINE fractal::LaneComplex<Lanes> load(std::size_t vector) const {
    return {Lanes::load(x + vector * Lanes::width), Lanes::load(y + vector * Lanes::width)};
  }
  SAMEBROT_INLINE void store(std::size_t vector, const fractal::LaneComplex<Lanes>& value) {
    Lanes::store(x + vector * Lanes::width, value.x);
    Lanes::store(y + vector * Lanes::width, value.y);
  }
};

}  // namespace samebrot::cpu
