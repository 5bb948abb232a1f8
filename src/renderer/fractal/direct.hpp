// Direct iteration of z^2 + c.
#pragma once

#include <type_traits>

#include "fractal/sample.hpp"

namespace samebrot::fractal {

/// Steps between escape tests; 16 and 64 are slower. Going over the batch again places an escape.
constexpr unsigned batch_steps = 32;
/// Batches between looks at the limit and for a cycle.
constexpr unsigned round_batches = 16;

/// The step that defines direct iteration.
template <class Lanes>
SAMEBROT_INLINE void direct_step(LaneComplex<Lanes>& z, const LaneComplex<Lanes>& c) {
  const auto x = Lanes::fma(z.x, z.x, Lanes::fnma(z.y, z.y, c.x));
  z.y = Lanes::fma(Lanes::twice(z.x), z.y, c.y);
  z.x = x;
}

/// dz/dc after the step that starts from `z`, with c in pixels.
template <class Lanes>
SAMEBROT_INLINE LaneComplex<Lanes> next_slope(const LaneComplex<Lanes>& slope,
                                              const LaneComplex<Lanes>& z,
                                              typename Lanes::Value pixel_size) {
  return multiply_add<Lanes>({z.x + z.x, z.y + z.y}, slope,
                             {pixel_size, typename Lanes::Value(0.0F)});
}

/// Two steps in seven operations for eight: the first keeps half of y. Scaling by two is exact,
/// since c.y is zero or far from underflow, so the bits are direct_step's.
template <class Lanes>
SAMEBROT_INLINE void two_direct_steps(LaneComplex<Lanes>& z, const LaneComplex<Lanes>& c) {
  using Value = typename Lanes::Value;
  if constexpr (Lanes::free_doubling) {
    direct_step<Lanes>(z, c);
    direct_step<Lanes>(z, c);
  } else {
    const Value x = Lanes::fma(z.x, z.x, Lanes::fnma(z.y, z.y, c.x));
    const Value half_y = Lanes::fma(z.x, z.y, c.y * Value(0.5F));
    const Value twice_y = half_y * Value(4.0F);
    // With twice_y as the negated factor, nvcc multiplies a second time, by -4.
    z = {Lanes::fma(x, x, Lanes::fnma(half_y, twice_y, c.x)), Lanes::fma(x, twice_y, c.y)};
  }
}

/// Written out by recursion, as the compilers share no pragma for it.
template <class Lanes, unsigned step_count>
SAMEBROT_INLINE void direct_steps(LaneComplex<Lanes>& z, const LaneComplex<Lanes>& c) {
  if constexpr (step_count == 1) {
    direct_step<Lanes>(z, c);
  } else if constexpr (step_count >= 2) {
    two_direct_steps<Lanes>(z, c);
    direct_steps<Lanes, step_count - 2>(z, c);
  }
}

template <class Lanes>
struct BatchEscape {
  typename Lanes::Value steps;
  typename Lanes::Value norm;
};

/// Finds by bisection the first step outside, among the 2 stride_steps that follow `z`. `found`
/// holds the steps to `z`, and the norm after the last of those steps, which is outside.
template <class Lanes, unsigned stride_steps = batch_steps / 2>
SAMEBROT_INLINE BatchEscape<Lanes> find_escape(LaneComplex<Lanes> z, const LaneComplex<Lanes>& c,
                                               typename Lanes::Value escape_norm,
                                               BatchEscape<Lanes> found) {
  using Value = typename Lanes::Value;
  if constexpr (stride_steps == 0) {
    return {found.steps + Value(1.0F), found.norm};
  } else {
    LaneComplex<Lanes> ahead = z;
    direct_steps<Lanes, stride_steps>(ahead, c);
    const Value ahead_norm = norm<Lanes>(ahead);
    const auto inside = ahead_norm <= escape_norm;
    const Value stride(static_cast<float>(stride_steps));
    return find_escape<Lanes, stride_steps / 2>(
        {Lanes::select(inside, ahead.x, z.x), Lanes::select(inside, ahead.y, z.y)}, c, escape_norm,
        {Lanes::select(inside, found.steps + stride, found.steps),
         Lanes::select(inside, found.norm, ahead_norm)});
  }
}

template <class RealType, bool with_shading>
struct Direct {
  using Real = RealType;
  static constexpr bool is_shaded = with_shading;
  /// The most FMA-sized operations in one round of advance().
  static constexpr unsigned round_cost = round_batches * batch_steps * (is_shaded ? 12 : 4);

  Complex<double> center;
  Axes axes;
  Real pixel_size;
  Real escape_norm;
  /// No z of a smaller size has escaped.
  Real escape_gate;
  std::uint64_t limit;

  struct State {
    Complex<Real> z, c;
    std::uint64_t count;
    CycleWatch<Real> watch;
    std::conditional_t<is_shaded, Complex<Real>, NoSlope> slope;
  };

  [[nodiscard]] SAMEBROT_INLINE State start(Position position) const {
    const Complex<double> c = axes.point(center, position);
    const bool on_axis = size_bits(c.y, 0.0) < top_bits(0x1p-64);
    const Real y = on_axis ? Real{0} : static_cast<Real>(c.y);
    return {{0, 0}, {static_cast<Real>(c.x), y}, 0, {}, {}};
  }

  /// Whether c lies where no rounding can free it: deep in the cardioid or the largest disc, or on
  /// the set's part of the real axis. There |z| stays within max(-c, 1/2), since rounding is
  /// monotonic, but a chaotic orbit may take days to repeat.
  [[nodiscard]] SAMEBROT_INLINE static bool is_trapped(const Complex<Real>& c) {
    if (c.y == 0 && c.x >= -2 && c.x <= static_cast<Real>(0.25)) return true;
    const auto x = static_cast<float>(c.x);
    const auto y = static_cast<float>(c.y);
    const float y2 = y * y;
    const float from_cusp = x - 0.25F;
    const float q = from_cusp * from_cusp + y2;
    return q * (q + from_cusp) < 0.25F * y2 - 0x1p-12F || (x + 1) * (x + 1) + y2 < 0.062F;
  }

  /// Whether an orbit that has escaped must stay outside until its batch ends. Only with |c| and
  /// the radius both near 2 could rounding bring it back.
  [[nodiscard]] SAMEBROT_INLINE bool can_batch(const Complex<Real>& c) const {
    return escape_norm >= 5 || norm<OneLane<Real>>(c) <= static_cast<Real>(3.96);
  }

  [[nodiscard]] SAMEBROT_INLINE Escape escape_at(std::uint64_t count, Real z_norm) const {
    return {count <= limit ? count : 0, static_cast<float>(z_norm), 0};
  }

  [[nodiscard]] SAMEBROT_INLINE bool never_escapes(State& state) const {
    return state.count >= limit || state.watch.has_seen(state.z.x, state.z.y);
  }

  /// Iterates for at most `rounds`. True when the sample is finished, and `escape` is set.
  template <class Lanes>
  SAMEBROT_INLINE bool advance(State& state, std::uint32_t rounds, Escape& escape) const {
    escape = {};
    if (is_trapped(state.c)) return true;
    return !is_shaded && can_batch(state.c) ? advance_in_batches<Lanes>(state, rounds, escape)
                                            : advance_in_steps(state, rounds, escape);
  }

  /// The plain reference: a test after every step.
  SAMEBROT_INLINE bool advance_in_steps(State& state, std::uint32_t rounds, Escape& escape) const {
    using Lanes = OneLane<Real>;
    for (; rounds != 0; --rounds) {
      for (unsigned step = 0; step < round_batches * batch_steps; ++step) {
        if constexpr (is_shaded) state.slope = next_slope<Lanes>(state.slope, state.z, pixel_size);
        direct_step<Lanes>(state.z, state.c);
        ++state.count;
        const Real z_norm = norm<Lanes>(state.z);
        if (z_norm > escape_norm) {
          escape = escape_at(state.count, z_norm);
          if constexpr (is_shaded)
            escape.norm_over_slope = norm_over_slope(escape.norm, state.slope);
          return true;
        }
      }
      if (never_escapes(state)) return true;
    }
    return false;
  }

  /// Takes a batch if it ends inside. Otherwise gives false, with the norm that it ends on.
  template <class Lanes>
  SAMEBROT_INLINE bool try_batch(State& state, unsigned& steps, Real& z_norm) const {
    Complex<Real> z = state.z;
    direct_steps<Lanes, batch_steps>(z, state.c);
    if (!Lanes::is_within(z, escape_gate)) {
      z_norm = norm<Lanes>(z);
      const bool inside = z_norm <= escape_norm;
      if (!inside) return false;
    }
    state.z = z;
    steps += batch_steps;
    return true;
  }

  template <class Lanes>
  SAMEBROT_INLINE bool advance_in_batches(State& state, std::uint32_t rounds,
                                          Escape& escape) const {
    // The search comes after both loops, so that a warp makes it once, together.
    Real z_norm = 0;
    bool inside = true;
    for (; rounds != 0; --rounds) {
      unsigned steps = 0;
      do {
        // Two at a time, so that keeping the state before a batch takes no copy.
        inside = try_batch<Lanes>(state, steps, z_norm);
        inside = inside && try_batch<Lanes>(state, steps, z_norm);
      } while (inside && steps < round_batches * batch_steps);
      state.count += steps;
      if (!inside) break;
      if (never_escapes(state)) return true;
    }
    if (inside) return false;
    const auto found = find_escape<Lanes>(state.z, state.c, escape_norm, {0, z_norm});
    escape = escape_at(state.count + static_cast<unsigned>(found.steps), found.norm);
    return true;
  }
};

}  // namespace samebrot::fractal
