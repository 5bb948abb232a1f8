// What the stand-ins need from the operating system: host_linux.cpp or host_windows.cpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::runtime {

struct Frame {
  /// The path of the program or library.
  std::string module;
  /// Empty unless the module exports it.
  std::string function;
  /// Within the call, and as the module's file counts addresses.
  std::uint64_t address = 0;
};

/// The calls that led to this library, innermost first.
std::vector<Frame> callers();
/// As in "main.cu:12", if the module has line tables and the system can read them.
std::optional<std::string> source_line(const Frame& frame);

/// The cubin that the toolkit's ptxas makes of this PTX. Empty if none is found that can.
std::string run_ptxas(const std::vector<std::string>& options, std::string_view ptx);

/// Reaches the program's buffers too, where it has another C or C++ library than ours.
void flush_program_output();

std::uint64_t process_id();
/// As when Windows unloads DLLs at exit.
bool other_threads_were_killed();

}  // namespace samebrot::runtime
