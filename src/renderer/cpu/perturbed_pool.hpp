// Perturbation in vectors. Plain steps, the bulk of the work, run in all lanes at once; a lane
// that needs a wide turn goes on alone until it is among plain steps again.
#pragma once

#include "cpu/sampler.hpp"
#include "cpu/simd_lanes.hpp"

namespace samebrot::cpu {

template <class Real, class Isa>
class PerturbedPool {
 public:
  using Method = fractal::Perturbed<Real, false>;

  PerturbedPool(const Method& method, const SampleList& list) : method_(method), list_(list) {}

  void run() {
    bool full = true;
    for (std::size_t lane = 0; lane < lane_count; ++lane) full = refill(lane) && full;
    while (full && !stopped()) {
      alignas(64) Real refused[lane_count];
      const bool look_at_all = take_plain_steps(refused);
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        if ((look_at_all || refused[lane] != 0) && !attend(lane)) full = refill(lane) && full;
      }
    }
    // Once the list runs out, the last samples finish alone.
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      while (occupants_[lane].busy && !stopped() && attend(lane)) {
      }
    }
  }

 private:
  using Lanes = SimdLanes<Real, Isa>;
  using Value = typename Lanes::Value;
  using Single = fractal::OneLane<Real>;
  static constexpr std::size_t width = Lanes::width;
  static constexpr std::size_t vector_count = width >= 8 ? 1 : 2;
  static constexpr std::size_t lane_count = vector_count * width;
  static constexpr std::uint64_t steps_between_looks = 512;
  /// So many plain steps in a row promise more.
  static constexpr unsigned promising_run = 6;

  struct Occupant {
    /// As it was when the clock read `parked`.
    typename Method::State state{};
    std::uint64_t parked = 0;
    std::size_t sample = 0;
    bool busy = false;
  };

  [[nodiscard]] bool stopped() const { return list_.stop->load(std::memory_order_relaxed); }

  /// Steps until a lane is refused, or (true) until it is time to look at them all.
  bool take_plain_steps(Real* refused) {
    const Value one(Real{1});
    const Value zero(Real{0});
    const Value escape_gate(method_.escape_gate);
    const auto* const restart = method_.table.points + 1;
    fractal::Complex<Value> offset[vector_count];
    unrolled<vector_count>([&](auto vector) { offset[vector] = offsets_.load(vector); });

    fractal::PlainStep<Lanes> steps[vector_count];
    bool any_refused = false;
    do {
      unrolled<vector_count>([&](auto vector) {
        const auto* const* points = points_ + vector * width;
        steps[vector] = fractal::plain_step<Lanes>(
            offset[vector], dc_.load(vector),
            {Lanes::gather([&](std::size_t lane) { return points[lane]->x; }),
             Lanes::gather([&](std::size_t lane) { return points[lane]->y; })},
            Lanes::gather([&](std::size_t lane) { return points[lane]->gate; }), escape_gate);
        any_refused |= Lanes::any(steps[vector].refused);
      });
      if (any_refused) break;

      alignas(64) Real rebased[lane_count];
      unrolled<vector_count>([&](auto vector) {
        offset[vector] = steps[vector].offset;
        Lanes::store(rebased + vector * width, Lanes::select(steps[vector].rebased, one, zero));
      });
      unrolled<lane_count>([&](auto lane) {
        // Arithmetic, as a branch here is mispredicted too often.
        const auto stays = static_cast<std::ptrdiff_t>(fractal::top_bits(rebased[lane]) == 0);
        points_[lane] = restart + ((points_[lane] + 1 - restart) & -stays);
      });
    } while (++clock_ % steps_between_looks != 0);

    unrolled<vector_count>([&](auto vector) {
      offsets_.store(vector, offset[vector]);
      Lanes::store(refused + vector * width, Lanes::select(steps[vector].refused, one, zero));
    });
    return !any_refused;
  }

  /// Takes a lane's sample on alone. False once it is finished.
  bool attend(std::size_t lane) {
    Occupant& occupant = occupants_[lane];
    occupant.state.offset = {offsets_.x[lane], offsets_.y[lane], 0};
    occupant.state.index = static_cast<std::uint32_t>(points_[lane] - method_.table.points);
    occupant.state.count += clock_ - occupant.parked;
    return run_to_plain_steps(lane);
  }

  bool run_to_plain_steps(std::size_t lane) {
    Occupant& occupant = occupants_[lane];
    auto state = occupant.state;
    fractal::Escape& escape = list_.escapes[occupant.sample];
    occupant.busy = false;
    for (bool plain = false; !plain;) {
      plain = method_.template take_plain_steps<Single>(state, promising_run);
      if (!plain && method_.take_wide_turn(state, escape)) return false;
      if (method_.never_escapes(state) || stopped()) {
        escape = {};
        return false;
      }
    }
    occupant = {state, clock_, occupant.sample, true};
    offsets_.set(lane, {state.offset.x, state.offset.y});
    points_[lane] = method_.table.points + state.index;
    return true;
  }

  /// False if the list has run out.
  bool refill(std::size_t lane) {
    while (next_ < list_.size) {
      Occupant& occupant = occupants_[lane];
      occupant.sample = next_++;
      occupant.state = method_.start(list_.positions[occupant.sample]);
      dc_.set(lane, fractal::to_plain(occupant.state.dc));
      if (run_to_plain_steps(lane)) return true;
    }
    return false;
  }

  ComplexColumn<Lanes, lane_count> offsets_, dc_;
  const fractal::OrbitPoint<Real>* points_[lane_count] = {};
  Method method_;
  SampleList list_;
  Occupant occupants_[lane_count];
  std::size_t next_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace samebrot::cpu
