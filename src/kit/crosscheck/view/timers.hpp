// When the threads of a run will next act by themselves.
#pragma once

#include <vector>

#include "view/tracee.hpp"

namespace samebrot::view {

/// False if the thread is blocked with no timeout, or with one that is longer. True if that cannot
/// be known.
bool may_wake_within(pid_t thread, double seconds);

/// The timers that a run has set, which /proc does not show. One that is cancelled still counts.
class Timers {
 public:
  /// For a call with Action::set_timer.
  void note(long number, Tracee& tracee);
  [[nodiscard]] bool may_ring_within(double seconds) const;

 private:
  struct Timer {
    /// By the monotonic clock.
    double due = 0, interval = 0;
  };

  std::vector<Timer> timers_;
};

}  // namespace samebrot::view
