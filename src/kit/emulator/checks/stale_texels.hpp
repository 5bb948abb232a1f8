// Fetches of what the same launch has written. CUDA leaves them undefined, whatever orders the two.
#pragma once

#include "checks/footprint_notes.hpp"
#include "checks/tally.hpp"

namespace samebrot::checks {

void check_fetch(Tally& tally, const AccessEvent& event, const Site& site,
                 std::span<const Run> runs, FootprintNotes& footprint);

/// Whether check_fetch has made it.
inline bool is_stale_fetch(const Tally::Key& key) {
  return key.hazard == Hazard::race && key.here->is_fetch && key.there == key.here;
}

}  // namespace samebrot::checks
