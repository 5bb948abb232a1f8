// Runs the steps of one command, and owns their temporary files.
#pragma once

#include <map>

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

  /// Throws StepFailed. `variables` are added to the environment.
  void run(const Words& command, std::map<std::string, std::string> variables = {}) const;

  /// A path in a folder of this session's own.
  Path temporary(const std::string& name);

 private:
  Path folder_;
};

}  // namespace samebrot::clang_nvcc
