// Direct iteration in vectors. A lane whose sample ends takes the next one at once, and escapes
// are put aside until there are enough to place in vectors too.
#pragma once

#include <bit>

#include "cpu/sampler.hpp"
#include "cpu/simd_lanes.hpp"

namespace samebrot::cpu {

template <class Real, bool is_shaded, class Isa>
class DirectPool {
 public:
  using Method = fractal::Direct<Real, is_shaded>;

  DirectPool(const Method& method, const SampleList& list) : method_(method), list_(list) {}

  void run() {
    for (std::size_t lane = 0; lane < lane_count; ++lane) refill(lane);
    while (busy_ != 0 && !list_.stop->load(std::memory_order_relaxed)) {
      for (unsigned batch = 0; batch < fractal::round_batches && busy_ != 0; ++batch) run_batch();
      retire_interior();
    }
    place_escapes();
  }

 private:
  using Lanes = SimdLanes<Real, Isa>;
  using Value = typename Lanes::Value;
  static constexpr std::size_t width = Lanes::width;
  /// A slope doubles a vector's work and its registers.
  static constexpr std::size_t vector_count = Isa::direct_vectors / (is_shaded ? 2 : 1);
  static constexpr std::size_t lane_count = vector_count * width;
  static constexpr std::size_t aside_capacity = 64;
  static constexpr std::size_t idle = ~std::size_t{0};

  struct Occupant {
    std::size_t sample = idle;
    /// The clock when it began.
    std::uint64_t start = 0;
    fractal::CycleWatch<Real> watch;
  };

  void run_batch() {
    fractal::Complex<Value> z[vector_count];
    unrolled<vector_count>([&](auto vector) {
      z[vector] = z_.load(vector);
      before_.store(vector, z[vector]);
    });
    if constexpr (is_shaded) {
      step_with_slopes(z);
    } else {
      for (unsigned step = 0; step < fractal::batch_steps; step += 2) {
        unrolled<vector_count>(
            [&](auto vector) { fractal::two_direct_steps<Lanes>(z[vector], c_.load(vector)); });
      }
    }
    clock_ += fractal::batch_steps;

    alignas(64) Real norms[lane_count];
    std::uint32_t left = 0;
    unrolled<vector_count>([&](auto vector) {
      z_.store(vector, z[vector]);
      const Value norm = fractal::norm<Lanes>(z[vector]);
      Lanes::store(norms + vector * width, norm);
      left |= std::uint32_t{!xsimd::all(norm <= Value(method_.escape_norm))} << vector;
    });
    if (left != 0) retire_escaped(norms, left);
  }

  SAMEBROT_INLINE void step_with_slopes(fractal::Complex<Value>* z) {
    const Value pixel_size(method_.pixel_size);
    fractal::Complex<Value> slope[vector_count];
    unrolled<vector_count>([&](auto vector) {
      slope[vector] = slope_.load(vector);
      slope_before_.store(vector, slope[vector]);
    });
    for (unsigned step = 0; step < fractal::batch_steps; ++step) {
      unrolled<vector_count>([&](auto vector) {
        slope[vector] = fractal::next_slope<Lanes>(slope[vector], z[vector], pixel_size);
        fractal::direct_step<Lanes>(z[vector], c_.load(vector));
      });
    }
    unrolled<vector_count>([&](auto vector) { slope_.store(vector, slope[vector]); });
  }

  void retire_escaped(const Real* norms, std::uint32_t vectors) {
    // Listed without branches, which no predictor could follow here.
    std::size_t lanes[lane_count];
    std::size_t count = 0;
    for (; vectors != 0; vectors &= vectors - 1) {
      const std::size_t first = static_cast<std::size_t>(std::countr_zero(vectors)) * width;
      for (std::size_t lane = first; lane < first + width; ++lane) {
        lanes[count] = lane;
        count += static_cast<std::size_t>(!(norms[lane] <= method_.escape_norm));
      }
    }
    for (std::size_t index = 0; index < count; ++index) {
      const std::size_t lane = lanes[index];
      if constexpr (is_shaded) {
        repeat_batch_alone(lane);
      } else {
        put_aside(lane, norms[lane]);
      }
      --busy_;
      refill(lane);
    }
  }

  void repeat_batch_alone(std::size_t lane) {
    const Occupant& occupant = occupants_[lane];
    const std::uint64_t count = clock_ - occupant.start - fractal::batch_steps;
    typename Method::State state{
        before_.get(lane), c_.get(lane), count, {}, slope_before_.get(lane)};
    method_.advance_in_steps(state, 1, list_.escapes[occupant.sample]);
  }

  void put_aside(std::size_t lane, Real norm) {
    const Occupant& occupant = occupants_[lane];
    list_.escapes[occupant.sample].count = clock_ - occupant.start - fractal::batch_steps;
    aside_z_.set(aside_count_, before_.get(lane));
    aside_c_.set(aside_count_, c_.get(lane));
    aside_found_.set(aside_count_, {0, norm});
    aside_samples_[aside_count_] = occupant.sample;
    if (++aside_count_ == aside_capacity) place_escapes();
  }

  void place_escapes() {
    for (std::size_t vector = 0; vector * width < aside_count_; ++vector) {
      const auto [steps, norm] = aside_found_.load(vector);
      const auto found = fractal::find_escape<Lanes>(aside_z_.load(vector), aside_c_.load(vector),
                                                     Value(method_.escape_norm), {steps, norm});
      aside_found_.store(vector, {found.steps, found.norm});
    }
    for (std::size_t index = 0; index < aside_count_; ++index) {
      const auto [steps, norm] = aside_found_.get(index);
      fractal::Escape& escape = list_.escapes[aside_samples_[index]];
      escape = method_.escape_at(escape.count + static_cast<unsigned>(steps), norm);
    }
    aside_count_ = 0;
  }

  void retire_interior() {
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      Occupant& occupant = occupants_[lane];
      if (occupant.sample == idle) continue;
      if (clock_ - occupant.start >= method_.limit ||
          occupant.watch.has_seen(z_.x[lane], z_.y[lane])) {
        list_.escapes[occupant.sample] = {};
        --busy_;
        refill(lane);
      }
    }
  }

  /// An idle lane iterates c = 0.
  void refill(std::size_t lane) {
    z_.set(lane, {0, 0});
    if constexpr (is_shaded) slope_.set(lane, {0, 0});
    for (; next_ < list_.size; ++next_) {
      const auto c = method_.start(list_.positions[next_]).c;
      if (!Method::is_trapped(c) && method_.can_batch(c)) {
        c_.set(lane, c);
        occupants_[lane] = {next_++, clock_, {}};
        ++busy_;
        return;
      }
      finish_alone(method_, list_, next_);
    }
    c_.set(lane, {0, 0});
    occupants_[lane].sample = idle;
  }

  ComplexColumn<Lanes, lane_count> z_, c_, before_, slope_, slope_before_;
  ComplexColumn<Lanes, aside_capacity> aside_z_, aside_c_;
  /// Steps and norms.
  ComplexColumn<Lanes, aside_capacity> aside_found_;
  Method method_;
  SampleList list_;
  Occupant occupants_[lane_count];
  std::size_t aside_samples_[aside_capacity] = {};
  std::size_t aside_count_ = 0;
  std::size_t next_ = 0;
  std::size_t busy_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace samebrot::cpu
