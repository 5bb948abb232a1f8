// Runs a program to its end, with its output in files and the same input every time.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <string>

#include "support/child.hpp"

namespace samebrot::crosscheck {

struct Ending {
  /// The exit status, or the signal if `killed`.
  int code = 0;
  bool killed = false, timed_out = false;
  bool operator==(const Ending&) const = default;
};

/// While one exists, a request to stop ends the running program and throws Cancelled, so that the
/// user's files can be put back. Its destructor then lets the signal take its course.
class HeldSignals {
 public:
  HeldSignals();
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals();
};

/// Our own standard input, for one program after another. A terminal gives them nothing.
class SharedInput {
 public:
  SharedInput();

  /// Throws InputError if the program cannot be started. Ends whatever it leaves running.
  Ending run(const Invocation& invocation, const std::filesystem::path& output,
             const std::filesystem::path& errors, double timeout_seconds);

 private:
  /// Moves some input towards `pipe`, waiting a moment at most. False once there is no more.
  bool feed(int pipe, std::size_t& fed, int milliseconds);

  /// Where it starts, if it is a file; else -1.
  off_t start_;
  /// A pipe is read only as fast as a program takes it, since it may never end.
  std::string read_;
  bool ended_;
};

}  // namespace samebrot::crosscheck
