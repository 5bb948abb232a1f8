// The order in which a warp's threads take their turns. It changes no sample's result.
#pragma once

#include "cuda/kernels.hpp"
#include "cuda/thread_lane.hpp"

// Left to itself, clang makes calls, and then copies the kernel's parameters to local memory.
#define SAMEBROT_WARP_INLINE __device__ __forceinline__

namespace samebrot::cuda {

template <class Real>
using Unshaded = fractal::Perturbed<Real, false>;

/// Takes steps without tests for as long as every running thread of the warp is cleared for them,
/// up to a limit, and gives their number. A thread that went on alone would hold up the rest.
template <class Real>
SAMEBROT_WARP_INLINE int take_cleared_steps(const Unshaded<Real>& method, const Pass& pass,
                                            typename Unshaded<Real>::State& state) {
  using Lanes = ThreadLane<Real>;
  constexpr std::uint32_t most = 256;
  const Clearances* const clearances = pass.clearances.points;
  const fractal::Complex<Real> dc = to_plain(state.dc);
  fractal::Complex<Real> offset{state.offset.x, state.offset.y};
  const std::uint32_t first = state.index;
  const auto all_hold = [&](fractal::Clearance clearance) {
    const bool holds = clearance.holds(fractal::bit_copy<std::uint32_t>(Lanes::size(offset)));
    return __all_sync(__activemask(), holds) != 0;
  };
  // The next point's are loaded before the steps, which hide the wait.
  Clearances here = clearances[first];
  // Two loops, as nvcc would merge the ends of two branches and lose their constant addresses.
  for (;;) {
    while (state.index - first < most && all_hold(here.far_ahead)) {
      here = clearances[state.index + Clearances::far_steps];
      offset = fractal::cleared_steps<Lanes, Clearances::far_steps>(
          offset, dc, method.table.points + state.index);
      state.index += Clearances::far_steps;
    }
    if (state.index - first >= most || !all_hold(here.near_ahead)) break;
    here = clearances[state.index + Clearances::near_steps];
    offset = fractal::cleared_steps<Lanes, Clearances::near_steps>(
        offset, dc, method.table.points + state.index);
    state.index += Clearances::near_steps;
  }
  state.offset = {offset.x, offset.y, 0};
  state.count += state.index - first;
  return static_cast<int>(state.index - first);
}

/// Takes up to `most` plain steps from a plain offset. True if the next would be allowed too.
template <class Real>
SAMEBROT_WARP_INLINE bool take_tested_steps(const Unshaded<Real>& method,
                                            typename Unshaded<Real>::State& state,
                                            std::uint32_t most) {
  using Lanes = ThreadLane<Real>;
  const fractal::Complex<Real> dc = to_plain(state.dc);
  fractal::Complex<Real> offset{state.offset.x, state.offset.y};
  const auto test = [&] {
    const fractal::OrbitPoint<Real>& point = method.table.points[state.index];
    return fractal::plain_tests<Lanes>(offset, {point.x, point.y}, point.gate, method.escape_gate);
  };
  // With the tests at the loop's end, the step cannot be begun early, and overwrites its offset.
  auto tests = test();
  std::uint32_t steps = 0;
#pragma unroll 1
  while (!tests.refused & (steps != most)) {
    offset = fractal::next_offset<Lanes>(offset, dc, tests);
    state.index = tests.rebased ? 1 : state.index + 1;
    ++steps;
    tests = test();
  }
  state.offset = {offset.x, offset.y, 0};
  state.count += steps;
  return !tests.refused;
}

/// As Method::advance(), for as long as the pass's rounds may take.
template <class Method>
SAMEBROT_WARP_INLINE bool advance_in_warp(const Method& method, const Pass& pass,
                                          typename Method::State& state, fractal::Escape& escape) {
  return method.template advance<ThreadLane<typename Method::Real>>(state, pass.rounds, escape);
}

enum class Stop : std::uint32_t { finished, out_of_time, about_to_escape };

template <class Real>
SAMEBROT_WARP_INLINE Stop take_turns(const Unshaded<Real>& method, const Pass& pass,
                                     typename Unshaded<Real>::State& state,
                                     fractal::Escape& escape) {
  using Lanes = ThreadLane<Real>;
  constexpr std::uint32_t tested_steps = 12;
  // One skip often leads to the next within a step, and then a look at the clearances is wasted.
  constexpr std::uint32_t steps_after_wide_turn = 1;
  // In the operations of Method::round_cost.
  constexpr int cleared_step_cost = 9, tested_step_cost = 20, wide_turn_cost = 200;
  constexpr int cost_between_looks = 2048;

  const fractal::Complex<Real> dc = to_plain(state.dc);
  const bool may_clear =
      fractal::smaller(fabs(dc.x), fabs(dc.y)) >= static_cast<Real>(pass.clearances.least_dc);
  int budget =
      static_cast<int>(fractal::smaller(pass.rounds, 1U << 20) * Unshaded<Real>::round_cost);
  int next_look = budget - cost_between_looks;
  std::uint32_t steps = steps_after_wide_turn;
  // Declared in the loop, it would make clang leave every round through a table of jumps.
  bool goes_wide = false;
  for (;;) {
    goes_wide = state.offset.exponent != 0 || !take_tested_steps(method, state, steps);
    budget -= tested_step_cost * static_cast<int>(steps);
    if (goes_wide) {
      if (state.offset.exponent == 0 &&
          Lanes::size({state.offset.x, state.offset.y}) > Lanes::size(Real{8}))
        return Stop::about_to_escape;
      if (method.take_wide_turn(state, escape)) return Stop::finished;
    }
    if (__any_sync(__activemask(), goes_wide) != 0) {
      steps = steps_after_wide_turn;
      budget -= wide_turn_cost;
    } else {
      steps = tested_steps;
      if (may_clear) budget -= cleared_step_cost * take_cleared_steps(method, pass, state);
    }
    if (budget > next_look) continue;
    if (method.never_escapes(state)) return Stop::finished;
    if (budget <= 0) return Stop::out_of_time;
    next_look = budget - cost_between_looks;
  }
}

template <class Real>
SAMEBROT_WARP_INLINE bool advance_in_warp(const Unshaded<Real>& method, const Pass& pass,
                                          typename Unshaded<Real>::State& state,
                                          fractal::Escape& escape) {
  constexpr std::uint32_t last_turns = 8;
  const unsigned warp = __activemask();
  escape = {};
  const Stop stop = take_turns(method, pass, state, escape);
  // The samples wait for each other, to share the cost of their last turns and of their colours.
  __syncwarp(warp);
  const bool finished =
      stop == Stop::about_to_escape
          ? method.template advance<ThreadLane<Real>, 1>(state, last_turns, escape)
          : stop == Stop::finished;
  __syncwarp(warp);
  return finished;
}

}  // namespace samebrot::cuda
