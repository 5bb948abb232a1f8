// Perturbation in vectors, for samples that have left their convoy. Most steps are plain and go
// straight along the orbit, so all lanes take a stride of those at once. A lane that meets anything
// else waits, and then takes that turn alone.
#pragma once

#include "cpu/convoy.hpp"
#include "cpu/sampler.hpp"

namespace samebrot::cpu {

template <class Real, bool is_shaded, class Isa>
class PerturbedPool {
 public:
  using Method = fractal::Perturbed<Real, is_shaded>;

  PerturbedPool(const Method& method, const SampleList& list) : method_(method), list_(list) {
    for (std::uint32_t place = 0; place < 2 * stride; ++place) {
      const std::uint32_t before_last = stride - 1 - fractal::smaller(place, stride - 1);
      tail_[place] =
          method.table.points[method.table.last - fractal::smaller(before_last, method.table.last)];
    }
  }

  void run() {
    for (std::size_t lane = 0; lane < lane_count; ++lane) refill(lane);
    // Once the list runs out, the last few samples are quicker alone.
    for (std::uint32_t round = 1; busy_ > lane_count / 4 && !stopped(); ++round) {
      for (std::size_t vector = 0; vector * width < lane_count; ++vector) {
        take_stride(vector);
      }
      // Listed without branches, which no predictor could follow here.
      std::uint8_t waiting[lane_count];
      std::size_t count = 0;
      const bool look_at_all = round % rounds_between_looks == 0;
      for (std::size_t lane = 0; lane < lane_count; ++lane) {
        waiting[count] = static_cast<std::uint8_t>(lane);
        const std::size_t waits = look_at_all || fractal::top_bits(moving_[lane]) == 0 ? 1 : 0;
        count += waits & static_cast<std::size_t>(occupants_[lane].busy);
      }
      for (std::size_t index = 0; index < count; ++index) attend(waiting[index]);
    }
    for (std::size_t lane = 0; lane < lane_count; ++lane) {
      if (occupants_[lane].busy) finish(method_, unpark(lane), list_, occupants_[lane].sample);
    }
  }

 private:
  using Lanes = SimdLanes<Real, Isa>;
  using Value = typename Lanes::Value;
  using Point = fractal::OrbitPoint<Real>;
  using State = typename Method::State;
  static constexpr std::size_t width = Lanes::width;
  static constexpr std::size_t lane_count = 32;
  static constexpr std::uint32_t stride = 8;
  static constexpr std::uint32_t rounds_between_looks = 64;

  struct Occupant {
    /// As it was `steps_` ago.
    State state{};
    std::size_t sample = 0;
    bool busy = false;
  };

  [[nodiscard]] bool stopped() const { return list_.stop->load(std::memory_order_relaxed); }

  [[nodiscard]] SAMEBROT_INLINE const Point* next_points(std::size_t lane) const {
    const std::uint32_t index = starts_[lane] + static_cast<std::uint32_t>(steps_[lane]);
    const std::uint32_t before_last = method_.table.last - index;
    return before_last < stride ? tail_ + (stride - 1 - before_last) : method_.table.points + index;
  }

  void take_stride(std::size_t vector) {
    const Value one(Real{1});
    const Value zero(Real{0});
    const Value escape_gate(method_.escape_gate);
    const auto dc = dc_.load(vector);
    const Point* points[width];
    unrolled<width>([&](auto lane) { points[lane] = next_points(vector * width + lane); });

    auto offset = offsets_.load(vector);
    SlopeRun<Lanes> slope(slopes_.load(vector));
    Value steps = Lanes::load(steps_ + vector * width);
    auto waits = one < zero;
    // These run on into nonsense in a waiting lane, so that no step is held up by the last's tests.
    auto running = offset;
    for (std::uint32_t ahead = 0; ahead < stride; ++ahead) {
      const auto [x, y, gate] = Lanes::columns([&](int lane) { return &points[lane][ahead].x; });
      const auto step = fractal::plain_step<Lanes, false>(running, dc, {x, y}, gate, escape_gate);
      waits = waits | step.refused | step.rebased;
      if constexpr (is_shaded) {
        slope.step({x + running.x, y + running.y}, waits);
        slope.keep_unless(waits);
      }
      running = step.offset;
      offset = {Lanes::select(waits, offset.x, running.x),
                Lanes::select(waits, offset.y, running.y)};
      steps = Lanes::select(waits, steps, steps + one);
    }
    offsets_.store(vector, offset);
    if constexpr (is_shaded) slopes_.store(vector, slope.kept());
    Lanes::store(steps_ + vector * width, steps);
    Lanes::store(moving_ + vector * width, Lanes::select(waits, zero, one));
  }

  State& unpark(std::size_t lane) {
    State& state = occupants_[lane].state;
    const auto steps = static_cast<std::uint32_t>(steps_[lane]);
    state.offset = {offsets_.x[lane], offsets_.y[lane], 0};
    state.index += steps;
    state.count += steps;
    if constexpr (is_shaded) state.slope = slopes_.get(lane);
    return state;
  }

  void attend(std::size_t lane) {
    unpark(lane);
    if (take_turns(lane)) return;
    --busy_;
    refill(lane);
  }

  /// Takes at least one, and parks the sample where plain steps can go on. False once it is
  /// finished.
  SAMEBROT_INLINE bool take_turns(std::size_t lane) {
    State& state = occupants_[lane].state;
    fractal::Escape& escape = list_.escapes[occupants_[lane].sample];
    do {
      if (method_.template advance<fractal::OneLane<Real>, 1>(state, 1, escape) || stopped()) {
        return false;
      }
    } while (state.offset.exponent != 0);
    offsets_.set(lane, {state.offset.x, state.offset.y});
    starts_[lane] = state.index;
    steps_[lane] = 0;
    if constexpr (is_shaded) slopes_.set(lane, state.slope);
    return true;
  }

  /// Past the end of the list, the last sample fills the vector.
  void start_vector() {
    for (std::size_t lane = 0; lane < width; ++lane) {
      started_[lane] =
          method_.start(list_.positions[fractal::smaller(next_ + lane, list_.size - 1)]);
    }
    Convoy<Lanes, is_shaded>::escort(method_, started_, *list_.stop);
  }

  /// An idle lane waits at the orbit's end.
  void refill(std::size_t lane) {
    Occupant& occupant = occupants_[lane];
    occupant.busy = false;
    while (!occupant.busy && next_ < list_.size) {
      if (next_ % width == 0) start_vector();
      occupant.state = started_[next_ % width];
      occupant.sample = next_++;
      dc_.set(lane, fractal::to_plain(occupant.state.dc));
      occupant.busy = take_turns(lane);
    }
    busy_ += occupant.busy ? 1 : 0;
    if (occupant.busy) return;
    starts_[lane] = method_.table.last;
    steps_[lane] = 0;
  }

  ComplexColumn<Lanes, lane_count> offsets_, dc_;
  WideColumn<Lanes, lane_count> slopes_;
  /// Steps since the lane was parked at the point `starts_`, and 1 if it took all of its last
  /// stride.
  alignas(64) Real steps_[lane_count] = {};
  alignas(64) Real moving_[lane_count] = {};
  std::uint32_t starts_[lane_count] = {};
  /// The orbit's end, with its last point repeated so that a stride can look beyond it.
  Point tail_[2 * stride];
  Method method_;
  SampleList list_;
  Occupant occupants_[lane_count];
  /// The vector's worth of samples that `next_` is in.
  State started_[width];
  std::size_t next_ = 0;
  std::size_t busy_ = 0;
};

}  // namespace samebrot::cpu
