// What the operating system tells a process: system_posix.cpp or system_windows.cpp.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace samebrot {

/// The words of the command line, after the program's name, as UTF-8.
std::vector<std::string> own_arguments(int argc, char** argv);

/// The file that this process runs, with links followed.
std::filesystem::path own_program();

/// Empty if it is not set.
std::string environment_variable(const std::string& name);

/// Whether standard error is a terminal that takes ANSI's colour codes.
bool errors_show_colours();

struct Conventions {
  const char* path_separator;
  const char* program_suffix;
  const char* object_suffix;
  /// Elsewhere than on Windows, a backslash protects the next character.
  bool backslash_escapes;
  /// The variable that names the folder for programs' caches, where the system has one.
  const char* cache_variable;
};
const Conventions& conventions();

}  // namespace samebrot
