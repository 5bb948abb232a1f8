// Accesses that leave a shared or local array, and land where the machine sees nothing wrong.
#pragma once

#include "checks/runs.hpp"
#include "checks/tally.hpp"

namespace samebrot::checks {

/// If so, check_overrun() would find nothing.
bool is_within_bounds(const AccessEvent& event, const Site& site, Spread spread);
/// For an access to shared or local memory.
void check_overrun(Tally& tally, const AccessEvent& event, const Site& site, Spread spread);

}  // namespace samebrot::checks
