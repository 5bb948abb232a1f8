// What each command does when its turn comes. All of these unlock the device while they work.
#pragma once

#include "device/queue.hpp"

namespace samebrot::device {

/// For a HostCall or a Callback.
void call_host_function(Device& device, const Task& task);

/// Of any other command. Only a kernel pauses.
machine::Pause execute(Device& device, Task& task);

[[noreturn]] void stop_at(Device& device, const machine::Outcome& outcome);
/// Stops the program, for a kernel that will be stuck for ever.
[[noreturn]] void give_up(Device& device, Task& task);

}  // namespace samebrot::device
