// The emulator gives atomics one order and kernels one clock, and a GPU any. This tries others.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// Finds a build unrepeatable if its results depend on the order of its threads, unless that is
/// allowed. `difference` is how the builds differ in the emulator's own order, if they do.
std::optional<Finding> dependence_on_order(Runner& runner, const Runs& runs,
                                           const std::optional<Finding>& difference);
/// For runs that agree: why that says nothing of a GPU, if their results depend on when or where a
/// kernel runs.
std::optional<std::string> doubt_from_schedule(Runner& runner, const Runs& runs);
/// The same, if the atomics of unordered launches meet. No rerun changes the order of launches.
std::optional<std::string> doubt_from_streams(const Runner& runner, const Runs& runs);

}  // namespace samebrot::crosscheck
