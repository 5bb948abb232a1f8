// Starting another program: child_posix.cpp or child_windows.cpp.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot {

struct Invocation {
  Invocation() = default;
  explicit Invocation(std::vector<std::string> command) : words(std::move(command)) {}

  /// The program, which is sought on the PATH, and its arguments.
  std::vector<std::string> words;
  /// Added to this process's environment.
  std::map<std::string, std::string> variables;
  /// If not, the program gets `variables` alone, and so nothing that this process has preloaded.
  bool inherits_environment = true;
  /// Under become() and stand_in_for(), Windows loads these before any other, into the program and
  /// all that it starts.
  std::vector<std::filesystem::path> preloaded_dlls;
};

/// The program takes this process's place: its input, output, signals and exit status. Throws
/// InputError if it cannot be started.
[[noreturn]] void become(const Invocation& invocation);

struct ChildEnding {
  unsigned long status = 0;
  /// The one that killed it, or 0.
  int signal = 0;
  /// Whether this process got that signal too.
  bool was_asked_for = false;
};

/// As become(), but this process stays, passes signals on, and returns once the program has ended.
ChildEnding stand_in_for(const Invocation& invocation);
[[noreturn]] void end_like(const ChildEnding& ending);

/// Waits for the program, which shares this process's streams. Returns the exit status that a shell
/// would give, or nothing if it cannot be started.
std::optional<int> run_to_end(const Invocation& invocation);

struct Answer {
  int status = 0;
  std::string output, errors;
};

/// The same, but what the program writes to its standard error is returned.
std::optional<Answer> run_keeping_errors(const Invocation& invocation);

/// The same, but the program reads `input`, and all that it writes is returned. Its three streams
/// are files in which it can seek, and of which nothing is left behind.
std::optional<Answer> ask(const Invocation& invocation, std::string_view input = {});

}  // namespace samebrot
