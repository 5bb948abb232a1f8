// What output files need beyond the standard library: system_file_posix.cpp or
// system_file_windows.cpp. A function that returns a null File has set errno.
#pragma once

#include <cstdio>
#include <filesystem>
#include <memory>

namespace samebrot {

struct CloseFile {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using File = std::unique_ptr<std::FILE, CloseFile>;

/// Makes a new file, which stays locked while this File or a duplicate is open. This process may
/// still rename or remove it. EEXIST means that the name is taken.
File create_locked(const std::filesystem::path& path);
/// Leaves the file if its file system cannot say whether it is locked.
void remove_unless_locked(const std::filesystem::path& path);

File open_for_writing(const std::filesystem::path& path);
File duplicate(std::FILE* file);

/// Whether the system keeps this name for a device or a pipe, of which status() knows nothing: NUL.
bool is_device_name(const std::filesystem::path& path);

bool user_may_write(const std::filesystem::path& path);

// These two know pipes, terminals and sockets, as equivalent() does not. Both are false for the
// null device, in which nothing can get mixed.
bool is_same_stream(const std::filesystem::path& a, const std::filesystem::path& b);
bool is_standard_output(const std::filesystem::path& path);

}  // namespace samebrot
