// A report as a compiler would print it.
#pragma once

#include <cstddef>
#include <string>

#include "audit/audit.hpp"

namespace samebrot::audit {

inline constexpr std::size_t default_places_per_hazard = 10;

/// For each hazard, its first places, then its cause and fix; and last a line of totals.
std::string to_diagnostics(const Report& report,
                           std::size_t places_per_hazard = default_places_per_hazard);

}  // namespace samebrot::audit
