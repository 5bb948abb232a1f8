// The slopes of a vector of samples over a run of plain steps.
#pragma once

#include "cpu/wide_lanes.hpp"

namespace samebrot::cpu {

/// As Perturbed steps its slope.
template <class Lanes>
SAMEBROT_INLINE WideLanes<Lanes> slope_after(const WideLanes<Lanes>& slope,
                                             const WideLanes<Lanes>& z) {
  const auto one = WideLanes<Lanes>::of(fractal::wide_one<typename Lanes::Real>());
  return (z.normalized().twice() * slope + one).bounded();
}

/// The steps run on in every lane; only those that are kept count.
template <class Lanes, class Real = typename Lanes::Real>
class SlopeRun {
 public:
  using Wide = WideLanes<Lanes>;
  using Mask = typename Lanes::Mask;

  SAMEBROT_INLINE explicit SlopeRun(const Wide& start) : kept_(start), running_(start) {}

  /// Adds to `waits` the lanes that must leave the run before this step.
  SAMEBROT_INLINE void step(const fractal::LaneComplex<Lanes>& z, Mask& /*waits*/) {
    running_ = slope_after(running_, {z.x, z.y, typename Wide::Tops(0)});
  }
  SAMEBROT_INLINE void keep() { kept_ = running_; }
  SAMEBROT_INLINE void keep_unless(Mask waits) { kept_ = Wide::select(waits, kept_, running_); }
  [[nodiscard]] SAMEBROT_INLINE Wide kept() const { return kept_; }

 private:
  Wide kept_, running_;
};

/// Doubles have the range to keep one exponent for the whole run. Scaling by a power of two changes
/// no rounding, so the bits are slope_after()'s as long as nothing nears the subnormals, and no
/// addend that it drops as negligible could have changed the sum. The bounds below see to both.
template <class Lanes>
class SlopeRun<Lanes, double> {
 public:
  using Wide = WideLanes<Lanes>;
  using Value = typename Lanes::Value;
  using Mask = typename Lanes::Mask;

  SAMEBROT_INLINE explicit SlopeRun(const Wide& start)
      : kept_(start), one_(Wide::scale_across(typename Wide::Tops(0) - start.exponent)) {
    const Mask is_unfit =
        start.has_exponent_below(lowest_exponent) | ~start.has_exponent_below(highest_exponent);
    // An x of 0 fails the first step.
    running_ = {Lanes::select(is_unfit, Value(0.0), start.x), start.y};
  }

  SAMEBROT_INLINE void step(const fractal::LaneComplex<Lanes>& z, Mask& waits) {
    const Value cross = z.y * running_.y;
    const Value x = Lanes::fma(z.x, running_.x, cross ^ Value(-0.0));
    const Value y = Lanes::fma(z.x, running_.y, z.y * running_.x);
    // On the real axis it is 0, which is exact.
    const Value least = xsimd::min(Value(least_cross), xsimd::abs(z.y) + xsimd::abs(running_.y));
    waits = waits | (xsimd::abs(cross) < least) |
            (xsimd::min(xsimd::abs(x), xsimd::abs(running_.x)) < Value(1 / span)) |
            (xsimd::max(xsimd::abs(x), xsimd::abs(y)) > Value(span));
    running_ = {Lanes::fma(x, Value(2.0), one_), y + y};
  }
  SAMEBROT_INLINE void keep() { kept_ = {running_.x, running_.y, kept_.exponent}; }
  SAMEBROT_INLINE void keep_unless(Mask waits) {
    kept_ = {Lanes::select(waits, kept_.x, running_.x), Lanes::select(waits, kept_.y, running_.y),
             kept_.exponent};
  }
  [[nodiscard]] SAMEBROT_INLINE Wide kept() const { return kept_.normalized(); }

 private:
  /// Within it, a 1 that is negligible beside the product is below the last bit of its x too.
  static constexpr double span = 0x1p64;
  /// From here up, neither y is so small that a product of it underflows at any scale in the span.
  static constexpr double least_cross = 0x1p-600;
  /// Between these the product is not negligible beside the 1, and no exponent meets its ceiling.
  static constexpr std::int32_t lowest_exponent = -40;
  static constexpr std::int32_t highest_exponent = -fractal::zero_exponent / 2;

  Wide kept_;
  fractal::LaneComplex<Lanes> running_;
  Value one_;
};

}  // namespace samebrot::cpu
