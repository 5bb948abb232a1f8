// Says why one launch wrote different things in two builds, by running them up to it again.
#pragma once

#include <optional>

#include "crosscheck/launches.hpp"

namespace samebrot::crosscheck {

/// The launches are from surveys. Nothing if, byte for byte, no value differs after all.
std::optional<Finding> examine(Runner& runner, const Launch& a, const Launch& b);

}  // namespace samebrot::crosscheck
