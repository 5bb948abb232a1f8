// Starting another program: child_posix.cpp or child_windows.cpp.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace samebrot {

struct Invocation {
  /// The program, which is sought on the PATH, and its arguments.
  std::vector<std::string> words;
  /// Added to this process's environment.
  std::map<std::string, std::string> variables;
  /// Windows loads these before any other, into the program and all that it starts.
  std::vector<std::filesystem::path> preloaded_dlls;
};

/// The program takes this process's place: its input, output, signals and exit status. Throws
/// InputError if it cannot be started.
[[noreturn]] void become(const Invocation& invocation);

/// The file that this process runs, with links followed.
std::filesystem::path own_program();

}  // namespace samebrot
