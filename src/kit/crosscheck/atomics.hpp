// The emulator gives atomics one order, and a GPU any. This tries others.
#pragma once

#include <optional>
#include <string>

#include "crosscheck/run.hpp"

namespace samebrot::crosscheck {

/// For runs that agree: why that says nothing of a GPU, if their results hang on the order.
std::optional<std::string> doubt_from_atomics(Runner& runner, const Runs& runs);

}  // namespace samebrot::crosscheck
