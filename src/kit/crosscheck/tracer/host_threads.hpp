// Names the program's threads by who started them and in what order, which is alike in every run.
#pragma once

#include <array>
#include <string>

namespace samebrot::tracer {

/// Up to the first 0. Threads of later generations share their parent's name.
using ThreadName = std::array<unsigned, 16>;

ThreadName own_thread_name();
/// As in "thread 3", or "thread 3.1" for the first that it started. Empty for the main thread.
std::string host_thread_name();

/// Whether any thread that the program started is still there, or the program runs beside this one.
bool has_several_threads();

/// While one lives, this thread bears the name of the one whose command it runs.
class InPlaceOf {
 public:
  InPlaceOf(const ThreadName& name, bool is_beside_host);
  InPlaceOf(const InPlaceOf&) = delete;
  InPlaceOf& operator=(const InPlaceOf&) = delete;
  ~InPlaceOf();

 private:
  ThreadName own_;
};

/// While one lives, the threads that this one starts are the runtime's, and take no number.
class InsideRuntime {
 public:
  InsideRuntime();
  InsideRuntime(const InsideRuntime&) = delete;
  InsideRuntime& operator=(const InsideRuntime&) = delete;
  ~InsideRuntime();
};

}  // namespace samebrot::tracer
