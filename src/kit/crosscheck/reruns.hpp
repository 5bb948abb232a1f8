// Runs a build again where the emulator chooses otherwise, to see whether its results hang on that.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

class Reruns {
 public:
  Reruns(Runner& runner, const Run& run) : runner_(runner), run_(run) {}

  /// Names a result that is not the first run's.
  std::optional<std::string> what_changes(trace::Plan plan);

 private:
  Runner& runner_;
  const Run& run_;
  /// Made only if the plain digests differ, which may be for pointers or scratch.
  std::unique_ptr<const Run> survey_;
};

}  // namespace samebrot::crosscheck
