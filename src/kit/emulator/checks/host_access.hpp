// The host's accesses to device memory. They crash, as they do with a GPU, and this says why.
#pragma once

#include <vector>

#include "checks/buffers.hpp"

namespace samebrot::checks {

bool is_device_address(machine::Address address);
/// Ends the program. `calls` start just past the first byte of the instruction.
[[noreturn]] void explain_crash(machine::Address address, const std::vector<void*>& calls);

/// For memory that hides the device's.
void explain_host_accesses(const machine::Memory& memory, Buffers& buffers);

/// Has explain_crash() called at a bad access: host_access_linux.cpp or host_access_windows.cpp.
void catch_crashes();

}  // namespace samebrot::checks
