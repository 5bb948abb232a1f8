// In the emulator: the lines that store a differing value, and the line at which it came to differ.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "crosscheck/values.hpp"

namespace samebrot::crosscheck {

struct LineSearch {
  bool finds_divergence = false;
  /// If set, B runs with the inputs that this gives it.
  Runner::Prepare give_to_b{};
};

struct SourceLines {
  std::optional<Place> stored, diverged;
  std::string store_opcode;
  std::vector<std::string> details;
  std::optional<std::string> fix;
};

SourceLines find_source_lines(Runner& runner, const Difference& output, const Launch& a,
                              const Launch& b, const LineSearch& search);

}  // namespace samebrot::crosscheck
