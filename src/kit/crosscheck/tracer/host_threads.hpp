// Names the program's threads by who started them and in what order, which is alike in every run.
#pragma once

#include <string>

namespace samebrot::tracer {

/// As in "thread 3", or "thread 3.1" for the first that it started. Empty for the main thread.
std::string host_thread_name();

/// Whether any thread that the program started is still there.
bool has_several_threads();

/// While one lives, the threads that this one starts are the runtime's, and take no number.
class InsideRuntime {
 public:
  InsideRuntime();
  InsideRuntime(const InsideRuntime&) = delete;
  InsideRuntime& operator=(const InsideRuntime&) = delete;
  ~InsideRuntime();
};

}  // namespace samebrot::tracer
