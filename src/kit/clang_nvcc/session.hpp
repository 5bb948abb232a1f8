// Runs the steps of one command, and owns their temporary files.
#pragma once

#include "base/child.hpp"
#include "command_line.hpp"

namespace samebrot::clang_nvcc {

/// A step failed, and has said why.
struct StepFailed {
  int status;
};

/// What a query prints, or nothing if it fails. It runs in a dry run too.
std::string output_of(const Words& command);

class Session {
 public:
  Session() = default;
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  bool shows_steps = false;
  bool is_dry = false;

  /// Throws StepFailed.
  void run(const Words& command) const;

  /// Prints none of the step's messages, and lets it fail.
  [[nodiscard]] Answer attempt(const Words& command) const;

  /// A path in a folder of this session's own.
  Path temporary(const std::string& name);

  /// Copies a temporary file to `kept` and returns that, or else returns the temporary one: the
  /// cache may be read-only, and other commands may be filling it.
  static Path keep(const Path& temporary, const Path& kept);

 private:
  void show(const Words& command) const;

  Path folder_;
};

}  // namespace samebrot::clang_nvcc
