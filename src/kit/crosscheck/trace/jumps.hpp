// How the clocks jump in an unsettled run.
#pragma once

#include <atomic>

namespace samebrot::trace {

/// All the processes of the run map it, so that they agree on the time.
struct Jumps {
  static constexpr const char* file = "jumps";

  /// Each reading of a clock adds this much, until `most` readings have been made.
  long microseconds = 0, most = 0;
  std::atomic<long> made = 0;
};

}  // namespace samebrot::trace
