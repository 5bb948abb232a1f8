// The emulator gives atomics one order and kernels one clock, and a GPU any. This tries others.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// For runs that agree: why that says nothing of a GPU, if their results depend on the order.
std::optional<std::string> doubt_from_atomics(Runner& runner, const Runs& runs);
/// The same, if they depend on when or where a kernel runs.
std::optional<std::string> doubt_from_schedule(Runner& runner, const Runs& runs);

}  // namespace samebrot::crosscheck
