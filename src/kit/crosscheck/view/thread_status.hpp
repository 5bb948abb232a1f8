// What /proc says of a thread.
#pragma once

#include <sys/types.h>

namespace samebrot::view {

/// All zero if the thread is gone.
struct ThreadStatus {
  /// Such as R for running, or D for waiting on a disk.
  char state = 0;
  /// By CLOCK_BOOTTIME.
  double start_seconds = 0;
};

ThreadStatus thread_status(pid_t thread);

}  // namespace samebrot::view
