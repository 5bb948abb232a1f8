// What clang-nvcc needs from the operating system: system_posix.cpp or system_windows.cpp.
// All text is UTF-8.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace samebrot::clang_nvcc {

using Words = std::vector<std::string>;
using Path = std::filesystem::path;

/// The words of the command line, after the program's name.
Words own_arguments(int argc, char** argv);
Path own_path();

/// Empty if it is not set.
std::string environment(const std::string& name);

/// Runs a program, which is looked up on PATH, and returns its exit status, or -1 if it does not
/// start. Its standard output goes to the file `output`, if there is one.
int spawn(const Words& command, const Path& output);

struct Conventions {
  char path_separator;
  const char* program_suffix;
  const char* object_suffix;
  /// Elsewhere than on Windows, a backslash protects the next character.
  bool backslash_escapes;
};
const Conventions& conventions();

}  // namespace samebrot::clang_nvcc
