// How long work reports its progress and learns that it should stop.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <functional>
#include <future>

#include "samebrot/error.hpp"

namespace samebrot {

struct Monitor {
  /// While waiting for another thread.
  static constexpr std::chrono::milliseconds report_interval{50};

  const std::atomic<bool>* cancel = nullptr;
  /// Takes the finished fraction.
  std::function<void(double)> progress;
  /// As in RenderOptions.
  std::function<void(std::uint64_t, double)> orbit_progress{};

  void throw_if_cancelled() const {
    if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) throw Cancelled();
  }

  void report(double fraction) const {
    throw_if_cancelled();
    if (progress) progress(fraction);
  }

  /// Reports fraction() from time to time, until another thread's `work` has ended.
  template <class Fraction>
  void watch(const std::future<void>& work, const Fraction& fraction) const {
    while (work.wait_for(report_interval) != std::future_status::ready) {
      report(fraction());
    }
  }

  void report_orbit(std::uint64_t steps, double fraction) const {
    throw_if_cancelled();
    if (orbit_progress) {
      orbit_progress(steps, fraction);
    } else if (progress) {
      progress(0);
    }
  }
};

}  // namespace samebrot
