// How long work reports its progress and learns that it should stop.
#pragma once

#include <atomic>
#include <functional>

#include "samebrot/error.hpp"

namespace samebrot {

struct Monitor {
  const std::atomic<bool>* cancel = nullptr;
  /// Takes the finished fraction.
  std::function<void(double)> progress;

  void throw_if_cancelled() const {
    if (cancel != nullptr && cancel->load(std::memory_order_relaxed)) throw Cancelled();
  }

  void report(double fraction) const {
    throw_if_cancelled();
    if (progress) progress(fraction);
  }
};

}  // namespace samebrot
