// Finds where two builds diverge, by runs that survey their launches.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/crosscheck.hpp"
#include "crosscheck/launches.hpp"
#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// For first runs that launch different kernels at `pair`.
Finding sequence_finding(Runner& runner, const Runs& runs, const LaunchPair& pair);

/// With neither, no result differs.
struct Searched {
  std::optional<Finding> finding;
  /// Why nothing was found, where it cannot be known whether a result differs.
  std::optional<std::string> doubt;
};

/// For first runs that read back different bytes. With `is_known_to_show` it only looks for the
/// cause.
Searched search_launches(Runner& runner, const Runs& runs, bool is_known_to_show);

}  // namespace samebrot::crosscheck
