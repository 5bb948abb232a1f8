// The order in which a warp's threads take their turns. It changes no sample's result.
#pragma once

#include "cuda/kernels.hpp"
#include "cuda/thread_lane.hpp"

namespace samebrot::cuda {

/// Takes steps without tests for as long as every running thread of the warp is cleared for them,
/// up to about `most`, and gives their number. A thread that went on alone would hold up the rest.
template <class Real>
__device__ inline std::uint32_t take_cleared_steps(
    const fractal::Perturbed<Real, false>& method, const Clearances* clearances,
    typename fractal::Perturbed<Real, false>::State& state, std::uint32_t most) {
  using Lanes = ThreadLane<Real>;
  const fractal::Complex<Real> dc = to_plain(state.dc);
  fractal::Complex<Real> offset{state.offset.x, state.offset.y};
  const std::uint32_t first = state.index;
  const unsigned running = __activemask();
  const auto all_hold = [&](fractal::Clearance clearance) {
    return __all_sync(running,
                      clearance.holds(fractal::bit_copy<std::uint32_t>(Lanes::size(offset)))) != 0;
  };
  // Two loops, as nvcc would merge the ends of two branches and lose their constant addresses.
  for (;;) {
    while (state.index < first + most && all_hold(clearances[state.index].far_ahead)) {
      offset = fractal::cleared_steps<Lanes, Clearances::far_steps>(
          offset, dc, method.table.points + state.index);
      state.index += Clearances::far_steps;
    }
    if (state.index >= first + most || !all_hold(clearances[state.index].near_ahead)) break;
    offset = fractal::cleared_steps<Lanes, Clearances::near_steps>(
        offset, dc, method.table.points + state.index);
    state.index += Clearances::near_steps;
  }
  state.offset = {offset.x, offset.y, 0};
  state.count += state.index - first;
  return state.index - first;
}

/// As Method::advance(), for as long as the pass's rounds may take.
template <class Method>
__device__ inline bool advance_in_warp(const Method& method, const Pass& pass,
                                       typename Method::State& state, fractal::Escape& escape) {
  return method.template advance<ThreadLane<typename Method::Real>>(state, pass.rounds, escape);
}

template <class Real>
__device__ inline bool advance_in_warp(const fractal::Perturbed<Real, false>& method,
                                       const Pass& pass,
                                       typename fractal::Perturbed<Real, false>::State& state,
                                       fractal::Escape& escape) {
  using Method = fractal::Perturbed<Real, false>;
  using Lanes = ThreadLane<Real>;
  constexpr std::uint32_t most_cleared_steps = 256;
  constexpr std::uint32_t tested_steps = 8;
  // In the operations of Method::round_cost.
  constexpr int cleared_step_cost = 9, tested_cost = 20 * tested_steps, wide_turn_cost = 200;
  constexpr int cost_between_looks = 2048;

  const fractal::Complex<Real> dc = to_plain(state.dc);
  const bool may_clear =
      fmin(fabs(dc.x), fabs(dc.y)) >= static_cast<Real>(pass.clearances.least_dc);
  int budget = static_cast<int>(fractal::smaller(pass.rounds, 1U << 20) * Method::round_cost);
  int next_look = budget - cost_between_looks;
  escape = {};
  for (;;) {
    if (may_clear && state.offset.exponent == 0) {
      budget -= cleared_step_cost * static_cast<int>(take_cleared_steps(
                                        method, pass.clearances.points, state, most_cleared_steps));
    }
    budget -= tested_cost;
    if (!method.template take_plain_steps<Lanes>(state, tested_steps)) {
      // Samples about to escape wait below for each other, and share the cost of their last turns.
      if (state.offset.exponent == 0 &&
          Lanes::size({state.offset.x, state.offset.y}) > Lanes::size(Real{8}))
        break;
      if (method.take_wide_turn(state, escape)) return true;
      budget -= wide_turn_cost - tested_cost;
    } else if (budget > next_look) {
      continue;
    }
    if (method.never_escapes(state)) return true;
    if (budget <= 0) return false;
    next_look = budget - cost_between_looks;
  }
  constexpr std::uint32_t last_turns = 8;
  return method.template advance<Lanes, 1>(state, last_turns, escape);
}

}  // namespace samebrot::cuda
