// Perturbation: each sample follows its offset from one precise reference orbit, returns to the
// orbit's start when that makes the offset smaller, and skips stretches where it moves linearly.
#pragma once

#include <type_traits>

#include "fractal/sample.hpp"

namespace samebrot::fractal {

/// One point of the reference orbit, aligned so that a GPU reads x and y in one load.
template <class Real>
struct alignas(16) OrbitPoint {
  /// (x + i y) 2^exponent, folded().
  Real x, y;
  /// A smaller offset takes a wide turn: it may skip, or a plain step might underflow. Huge
  /// where the point is not plain, and at the orbit's end.
  Real gate;
  std::int32_t exponent;
};

/// A stretch of the orbit over which offset -> a offset + b dc.
template <class Real>
struct alignas(16) Skip {
  Complex<Real> a, b;
  std::int32_t a_exponent, b_exponent;
  /// It serves offsets whose exponent is less than this.
  std::int32_t reach;
  std::uint32_t length;
};

template <class Real>
struct OrbitTable {
  const OrbitPoint<Real>* points;
  /// The skips from point i are first_skip[i] to first_skip[i + 1], by growing length and
  /// shrinking reach.
  const std::uint32_t* first_skip;
  const Skip<Real>* skips;
  std::uint32_t last;
  /// The earlier point that equals the last one, or 0 if the orbit just ends.
  std::uint32_t loop_start;
};

/// What the tests before a plain step find.
template <class Lanes>
struct PlainTests {
  /// The step is not allowed.
  typename Lanes::Mask refused;
  typename Lanes::Mask rebased;
  LaneComplex<Lanes> reference, z;
};

template <class Lanes>
SAMEBROT_INLINE PlainTests<Lanes> plain_tests(const LaneComplex<Lanes>& offset,
                                              const LaneComplex<Lanes>& reference,
                                              typename Lanes::Value gate,
                                              typename Lanes::Value escape_gate) {
  const LaneComplex<Lanes> z{reference.x + offset.x, reference.y + offset.y};
  const auto z_size = Lanes::size(z);
  const auto offset_size = Lanes::size(offset);
  const auto refused = offset_size < Lanes::size(gate) || z_size >= Lanes::size(escape_gate);
  return {refused, z_size < offset_size, reference, z};
}

/// One step without exponents: (2 reference + offset) offset + dc. Without `follows_rebase`, it
/// means nothing where the offset is rebased.
template <class Lanes, bool follows_rebase = true>
SAMEBROT_INLINE LaneComplex<Lanes> next_offset(const LaneComplex<Lanes>& offset,
                                               const LaneComplex<Lanes>& dc,
                                               const PlainTests<Lanes>& tests) {
  using Value = typename Lanes::Value;
  const auto& [refused, rebased, reference, z] = tests;
  if constexpr (!follows_rebase) {
    return multiply_add<Lanes>({reference.x + z.x, reference.y + z.y}, offset, dc);
  } else {
    // Multiplying by 0 or 1 is exact, and costs a GPU less than two more selections.
    const auto kept = Lanes::select(rebased, Value(0.0F), Value(1.0F));
    const LaneComplex<Lanes> factor{Lanes::fma(kept, reference.x, z.x),
                                    Lanes::fma(kept, reference.y, z.y)};
    const LaneComplex<Lanes> from{Lanes::select(rebased, z.x, offset.x),
                                  Lanes::select(rebased, z.y, offset.y)};
    return multiply_add<Lanes>(factor, from, dc);
  }
}

template <class Lanes>
struct PlainStep {
  typename Lanes::Mask refused, rebased;
  /// It means nothing where the step is refused.
  LaneComplex<Lanes> offset;
};

template <class Lanes, bool follows_rebase = true>
SAMEBROT_INLINE PlainStep<Lanes> plain_step(const LaneComplex<Lanes>& offset,
                                            const LaneComplex<Lanes>& dc,
                                            const LaneComplex<Lanes>& reference,
                                            typename Lanes::Value gate,
                                            typename Lanes::Value escape_gate) {
  const auto tests = plain_tests<Lanes>(offset, reference, gate, escape_gate);
  return {tests.refused, tests.rebased, next_offset<Lanes, follows_rebase>(offset, dc, tests)};
}

template <class RealType, bool with_shading>
struct Perturbed {
  using Real = RealType;
  static constexpr bool is_shaded = with_shading;
  /// The most plain steps in one round of advance(), which a warp's other threads may wait for.
  static constexpr unsigned round_steps = 32;
  /// The most FMA-sized operations in such a round.
  static constexpr unsigned round_cost = round_steps * (is_shaded ? 60 : 16) + 200;

  OrbitTable<Real> table;
  /// Times 2^axes_exponent.
  Axes axes;
  std::int32_t axes_exponent;
  /// Whether the reference orbit starts from `real_center`, on the real axis and near the set.
  bool has_real_center;
  double real_center;
  Wide<Real> pixel_size;
  Real escape_norm;
  /// No z of a smaller size has escaped.
  Real escape_gate;
  std::uint64_t limit;

  /// z_count = points[index] + offset, not yet tested for escape.
  struct State {
    /// folded(), so the exponent is 0 while plain steps can run.
    Wide<Real> offset;
    Wide<Real> dc;
    std::uint64_t count;
    CycleWatch<Real> watch;
    std::uint32_t index;
    std::conditional_t<is_shaded, Wide<Real>, NoSlope> slope;
  };

  [[nodiscard]] SAMEBROT_INLINE State start(Position position) const {
    const Complex<double> dc = axes.point({0, 0}, position);
    const auto wide_dc = rounded_to<Real>({dc.x, dc.y, axes_exponent});
    State state{folded(wide_dc), wide_dc, is_trapped(dc) ? limit + 1 : 1, {}, 1, {}};
    if constexpr (is_shaded) state.slope = wide_one<Real>();
    return state;
  }

  /// Takes plain steps while they are allowed, up to `most`. True if all were.
  template <class Lanes>
  SAMEBROT_INLINE bool take_plain_steps(State& state, unsigned most) const {
    if (state.offset.exponent != 0) return false;
    const Complex<Real> dc = to_plain(state.dc);
    Complex<Real> offset{state.offset.x, state.offset.y};
    unsigned steps = 0;
    for (; steps < most; ++steps) {
      const OrbitPoint<Real>& point = table.points[state.index];
      const auto step = plain_step<Lanes>(offset, dc, {point.x, point.y}, point.gate, escape_gate);
      if (step.refused) break;
      step_slope(state, {point.x + offset.x, point.y + offset.y, 0});
      offset = step.offset;
      state.index = step.rebased ? 1 : state.index + 1;
    }
    state.offset = {offset.x, offset.y, 0};
    state.count += steps;
    return steps == most;
  }

  /// The longest skip allowed; then, unless that left a plain offset, the escape test and one step
  /// with exponents. True if the sample has escaped, and `escape` is set.
  SAMEBROT_INLINE bool take_wide_turn(State& state, Escape& escape) const {
    Wide<Real> offset = normalized(state.offset);
    if (skip_ahead(state, offset) && offset.exponent >= RealTraits<Real>::lowest_plain_exponent) {
      state.offset = folded(offset);
      return false;
    }
    if (state.index == table.last && table.loop_start != 0) state.index = table.loop_start;

    const OrbitPoint<Real>& point = table.points[state.index];
    const auto reference = normalized(Wide<Real>{point.x, point.y, point.exponent});
    const auto z = normalized(reference + offset);
    if (z.exponent >= 0 && has_escaped(state, z, escape)) return true;

    Wide<Real> factor = z + reference;
    if (state.index == table.last || is_smaller(z, offset)) {
      factor = offset = z;
      state.index = 0;
    }
    step_slope(state, z);
    state.offset = folded(normalized(factor * offset + state.dc));
    ++state.index;
    ++state.count;
    return false;
  }

  [[nodiscard]] SAMEBROT_INLINE bool never_escapes(State& state) const {
    const auto exponent = static_cast<std::uint32_t>(state.offset.exponent);
    return state.count > limit || state.watch.has_seen(state.offset.x, state.offset.y,
                                                       std::uint64_t{exponent} << 32 | state.index);
  }

  /// Iterates for at most `rounds`. True when the sample is finished, and `escape` is set.
  template <class Lanes, unsigned step_count = round_steps>
  SAMEBROT_INLINE bool advance(State& state, std::uint32_t rounds, Escape& escape) const {
    escape = {};
    for (; rounds != 0; --rounds) {
      if (!take_plain_steps<Lanes>(state, step_count) && take_wide_turn(state, escape)) return true;
      if (never_escapes(state)) return true;
    }
    return false;
  }

 private:
  /// Whether the sample is on the set's part of the real axis, where a chaotic orbit may take days
  /// to repeat. Near the ends of that part rounding could free it, so there it is iterated.
  [[nodiscard]] SAMEBROT_INLINE bool is_trapped(const Complex<double>& dc) const {
    constexpr double margin = 0x1p-12;
    if (!has_real_center || dc.y != 0) return false;
    const double c = real_center + to_plain<double>({dc.x, 0, axes_exponent}).x;
    return c > margin - 2 && c < 0.25 - margin;
  }

  SAMEBROT_INLINE bool skip_ahead(State& state, Wide<Real>& offset) const {
    std::uint32_t allowed = table.first_skip[state.index];
    std::uint32_t refused = table.first_skip[state.index + 1];
    if (allowed == refused || offset.exponent >= table.skips[allowed].reach) return false;
    while (refused - allowed > 1) {
      const std::uint32_t middle = (allowed + refused) / 2;
      const bool serves = offset.exponent < table.skips[middle].reach;
      allowed = serves ? middle : allowed;
      refused = serves ? refused : middle;
    }
    const Skip<Real> skip = table.skips[allowed];
    const Wide<Real> a{skip.a.x, skip.a.y, skip.a_exponent};
    const Wide<Real> b{skip.b.x, skip.b.y, skip.b_exponent};
    offset = normalized(a * offset + b * state.dc);
    if constexpr (is_shaded) state.slope = bounded(a * state.slope + b);
    state.index += skip.length;
    state.count += skip.length;
    return true;
  }

  SAMEBROT_INLINE static void step_slope([[maybe_unused]] State& state,
                                         [[maybe_unused]] const Wide<Real>& z) {
    if constexpr (is_shaded) {
      state.slope = bounded(twice(normalized(z)) * state.slope + wide_one<Real>());
    }
  }

  SAMEBROT_INLINE bool has_escaped(const State& state, const Wide<Real>& z, Escape& escape) const {
    const Real z_norm = norm<OneLane<Real>>(to_plain(z));
    if (z_norm <= escape_norm) return false;
    escape = {state.count <= limit ? state.count : 0, static_cast<float>(z_norm), 0};
    if constexpr (is_shaded) {
      const auto slope = to_plain(bounded(state.slope * pixel_size));
      escape.norm_over_slope = norm_over_slope(escape.norm, slope);
    }
    return true;
  }
};

}  // namespace samebrot::fractal
