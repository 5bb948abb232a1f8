// Sizes launches so that a display GPU's watchdog, which allows about two seconds, never fires.
#pragma once

#include <algorithm>
#include <cstdint>

namespace samebrot::cuda {

class LaunchBudget {
 public:
  static constexpr double target_seconds = 0.2;

  /// `double_slowdown` is how many times slower than FP32 the GPU's FP64 is.
  LaunchBudget(int multiprocessors, int double_slowdown)
      : operations_(target_seconds * multiprocessors * operations_per_second),
        fewest_threads_(multiprocessors * threads_to_fill),
        double_slowdown_(double_slowdown) {}

  /// The rounds that `threads` may each run, were every one to need them all.
  [[nodiscard]] std::uint32_t rounds(std::uint32_t threads, unsigned round_cost,
                                     bool in_double) const {
    // Even FP32 kernels are bound by issue slots, and run at half of the peak at best.
    const double cost = static_cast<double>(round_cost) * (in_double ? double_slowdown_ : 2);
    const double rounds = operations_ / (std::max<double>(threads, fewest_threads_) * cost);
    return static_cast<std::uint32_t>(std::clamp(rounds, 1.0, 1e9));
  }

  /// Shrinks later launches if this one overran, as in a debug build or on a throttled GPU.
  void took(double seconds) {
    if (seconds > 2 * target_seconds) operations_ *= std::max(target_seconds / seconds, 0.25);
  }

 private:
  /// Of one multiprocessor: 128 FP32 lanes at 1.5 GHz.
  static constexpr double operations_per_second = 128 * 1.5e9;
  /// With fewer, a multiprocessor waits on latency and gets no faster.
  static constexpr double threads_to_fill = 1024;

  double operations_;
  double fewest_threads_;
  int double_slowdown_;
};

}  // namespace samebrot::cuda
