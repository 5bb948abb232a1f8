// How a stand-in speaks to the user, and ends a program that cannot go on.
#pragma once

#include <cstdint>
#include <string>

#include "device/host.hpp"

namespace samebrot::device {

/// Each is an exit status.
enum class Cause : std::uint8_t { fault = 1, bad_build = 2, unsupported = 3 };

/// False unless whoever started the program takes its notices in a file.
bool file_notice(char kind, const std::string& message);
void print_notice(const std::string& message);

/// Runs none of the program's exit handlers, which would call CUDA again.
[[noreturn]] void stop(Cause cause, const std::string& message);

/// Stops because the emulator lacks `what`, and says where the program asked for it.
[[noreturn]] void refuse(const std::string& what);
[[noreturn]] void refuse(const std::string& what, const Frame& caller);
[[noreturn]] void refuse_static_runtime(const std::string& module);

}  // namespace samebrot::device
