// Hazards in SARIF 2.1.0, which editors and code-scanning services read.
#pragma once

#include <span>
#include <string>

#include "hazards/reader.hpp"

namespace samebrot::hazards {

/// A file within the working folder is named from there.
std::string to_sarif(std::span<const Found> all);

}  // namespace samebrot::hazards
