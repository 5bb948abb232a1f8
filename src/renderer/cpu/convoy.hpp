// Neighbouring samples take the same steps, skips and rebases for most of their way. While they do,
// one vector follows them all, with one place in the orbit and one choice at each turn.
#pragma once

#include <atomic>

#include "cpu/slope_run.hpp"
#include "fractal/perturbed.hpp"

namespace samebrot::cpu {

template <class Lanes, bool is_shaded>
class Convoy {
 public:
  using Real = typename Lanes::Real;
  using Method = fractal::Perturbed<Real, is_shaded>;
  using State = typename Method::State;

  /// Moves a vector's worth of fresh states on, until they would part or one nears its end.
  static SAMEBROT_INLINE void escort(const Method& method, State* states,
                                     const std::atomic<bool>& stop) {
    Column offsets, dc, slopes;
    for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
      // start() found that it never escapes.
      if (states[lane].count != 1) return;
      offsets.set(lane, states[lane].offset);
      dc.set(lane, states[lane].dc);
    }
    Convoy convoy(method, offsets.load(0), dc.load(0));
    State leader = states[0];
    while (convoy.take_turn() && !stop.load(std::memory_order_relaxed)) {
      offsets.store(0, convoy.now_.offset);
      leader.offset = offsets.get(0);
      leader.index = convoy.now_.index;
      leader.count = convoy.now_.count;
      if (method.never_escapes(leader)) break;
    }
    offsets.store(0, convoy.now_.offset);
    slopes.store(0, convoy.now_.slope);
    for (std::size_t lane = 0; lane < Lanes::width; ++lane) {
      states[lane].offset = offsets.get(lane);
      states[lane].index = convoy.now_.index;
      states[lane].count = convoy.now_.count;
      if constexpr (is_shaded) states[lane].slope = slopes.get(lane);
    }
  }

 private:
  using Value = typename Lanes::Value;
  using Mask = typename Lanes::Mask;
  using Wide = WideLanes<Lanes>;
  using Column = WideColumn<Lanes, Lanes::width>;
  using Complex = fractal::LaneComplex<Lanes>;
  static constexpr int lowest_plain_exponent = fractal::RealTraits<Real>::lowest_plain_exponent;

  struct Progress {
    /// folded(), but normal within a wide turn.
    Wide offset;
    Wide slope;
    std::uint32_t index;
    std::uint64_t count;
  };

  SAMEBROT_INLINE Convoy(const Method& method, const Wide& offset, const Wide& dc)
      : now_{offset, Wide::of(fractal::wide_one<Real>()), 1, 1},
        dc_(dc),
        plain_dc_(dc.to_plain()),
        escape_gate_(method.escape_gate),
        table_(method.table) {}

  static SAMEBROT_INLINE bool is_divided(Mask mask) {
    return xsimd::any(mask) && !xsimd::all(mask);
  }

  /// False where the samples must go on alone, from the last turn that all took whole.
  SAMEBROT_INLINE bool take_turn() {
    const Mask is_wide = now_.offset.has_exponent_below(0);
    if (xsimd::any(is_wide)) return xsimd::all(is_wide) && take_wide_turn();
    run_straight();
    const auto& point = table_.points[now_.index];
    const Complex reference{Value(point.x), Value(point.y)};
    const Complex offset{now_.offset.x, now_.offset.y};
    const auto step =
        fractal::plain_step<Lanes>(offset, plain_dc_, reference, Value(point.gate), escape_gate_);
    if (xsimd::any(step.refused)) return xsimd::all(step.refused) && take_wide_turn();
    if (is_divided(step.rebased)) return false;
    if constexpr (is_shaded) {
      now_.slope = slope_after(
          now_.slope, {reference.x + offset.x, reference.y + offset.y, now_.offset.exponent});
    }
    now_.offset = {step.offset.x, step.offset.y, now_.offset.exponent};
    now_.index = xsimd::any(step.rebased) ? 1 : now_.index + 1;
    ++now_.count;
    return true;
  }

  /// Plain steps along the orbit, until any sample meets something else.
  SAMEBROT_INLINE void run_straight() {
    constexpr std::uint32_t most_steps = 1024;
    Complex offset{now_.offset.x, now_.offset.y};
    SlopeRun<Lanes> slope(now_.slope);
    std::uint32_t steps = 0;
    for (; steps < most_steps; ++steps) {
      const auto& point = table_.points[now_.index + steps];
      const Complex reference{Value(point.x), Value(point.y)};
      const auto step = fractal::plain_step<Lanes, false>(offset, plain_dc_, reference,
                                                          Value(point.gate), escape_gate_);
      Mask waits = step.refused | step.rebased;
      if constexpr (is_shaded) slope.step({reference.x + offset.x, reference.y + offset.y}, waits);
      if (xsimd::any(waits)) break;
      offset = step.offset;
      if constexpr (is_shaded) slope.keep();
    }
    if (steps == 0) return;
    now_.offset = {offset.x, offset.y, now_.offset.exponent};
    if constexpr (is_shaded) now_.slope = slope.kept();
    now_.index += steps;
    now_.count += steps;
  }

  /// As Perturbed's.
  SAMEBROT_INLINE bool take_wide_turn() {
    Progress next = now_;
    next.offset = next.offset.normalized();
    const std::uint32_t shortest = table_.first_skip[next.index];
    std::uint32_t allowed = shortest;
    std::uint32_t refused = table_.first_skip[next.index + 1];
    while (allowed != refused) {
      const std::uint32_t middle = (allowed + refused) / 2;
      const Mask serves = next.offset.has_exponent_below(table_.skips[middle].reach);
      if (xsimd::all(serves)) {
        allowed = middle + 1;
      } else if (xsimd::any(serves)) {
        return false;
      } else {
        refused = middle;
      }
    }
    bool needs_step = true;
    if (allowed != shortest) {
      take_skip(table_.skips[allowed - 1], next);
      const Mask is_wide = next.offset.has_exponent_below(lowest_plain_exponent);
      if (is_divided(is_wide)) return false;
      needs_step = xsimd::any(is_wide);
    }
    if (needs_step && !take_wide_step(next)) return false;
    now_ = next;
    now_.offset = next.offset.folded();
    return true;
  }

  SAMEBROT_INLINE void take_skip(const fractal::Skip<Real>& skip, Progress& next) const {
    const Wide a = Wide::of({skip.a.x, skip.a.y, skip.a_exponent});
    const Wide b = Wide::of({skip.b.x, skip.b.y, skip.b_exponent});
    next.offset = (a * next.offset + b * dc_).normalized();
    if constexpr (is_shaded) next.slope = (a * next.slope + b).bounded();
    next.index += skip.length;
    next.count += skip.length;
  }

  SAMEBROT_INLINE bool take_wide_step(Progress& next) const {
    if (next.index == table_.last && table_.loop_start != 0) next.index = table_.loop_start;
    const auto& point = table_.points[next.index];
    const Wide reference =
        Wide::of(normalized(fractal::Wide<Real>{point.x, point.y, point.exponent}));
    const Wide z = (reference + next.offset).normalized();
    if (!xsimd::all(Lanes::size(z.to_plain()) < escape_gate_)) return false;

    Wide factor = z + reference;
    const Mask rebased = z.is_smaller(next.offset);
    if (next.index == table_.last || xsimd::all(rebased)) {
      factor = next.offset = z;
      next.index = 0;
    } else if (xsimd::any(rebased)) {
      return false;
    }
    if constexpr (is_shaded) next.slope = slope_after(next.slope, z);
    next.offset = (factor * next.offset + dc_).normalized();
    ++next.index;
    ++next.count;
    return true;
  }

  Progress now_;
  Wide dc_;
  Complex plain_dc_;
  Value escape_gate_;
  fractal::OrbitTable<Real> table_;
};

}  // namespace samebrot::cpu
