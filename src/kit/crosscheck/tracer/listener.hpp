// In the emulator the tracer hears of work as the device does it, and not as the program asks for
// it. So it sees each node of a graph, and commands that run after their call has returned.
#pragma once

#include "device/events.hpp"

namespace samebrot::tracer {

device::Listener& the_listener();

/// While one lives, this thread's allocations are the tracer's own.
class Unheard {
 public:
  Unheard();
  Unheard(const Unheard&) = delete;
  Unheard& operator=(const Unheard&) = delete;
  ~Unheard();
};

}  // namespace samebrot::tracer
