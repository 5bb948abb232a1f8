// What the stand-ins need from the operating system: host_linux.cpp or host_windows.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::device {

struct Frame {
  /// The path of the program or library.
  std::string module;
  /// Empty unless the module exports it.
  std::string function;
  /// Within the call, and as the module's file counts addresses.
  std::uint64_t address = 0;
};

/// Quick to take, and innermost first.
std::vector<void*> return_addresses(std::size_t most = 128);
/// Those of the calls that led to the stand-ins.
std::vector<Frame> callers(const std::vector<void*>& returns = return_addresses());
/// As in "main.cu:12", if the module has line tables and the system can read them.
std::optional<std::string> source_line(const Frame& frame);

/// The folders that may hold the toolkit that the program was linked with.
std::vector<std::filesystem::path> own_toolkits();
/// The cubin that a ptxas, given with its options, makes of this PTX. Empty if it cannot.
std::string run_ptxas(std::vector<std::string> command, std::string_view ptx);

/// A descriptor that another process can read the number from. Windows has none.
std::optional<int> file_holding(unsigned number);
std::optional<unsigned> number_in_file(int file);

/// A function of the stand-in for the driver, or null.
void* driver_function(const std::string& name);

/// Reaches the program's buffers too, where it has another C or C++ library than ours.
void flush_program_output();

std::uint64_t process_id();
/// Of this process, if the system tells.
std::optional<std::size_t> thread_count();
/// As when Windows unloads DLLs at exit.
bool other_threads_were_killed();

}  // namespace samebrot::device
