#include "checks/stale_texels.hpp"

namespace samebrot::checks {

void check_fetch(Tally& tally, const AccessEvent& event, const Site& site,
                 std::span<const Run> runs, FootprintNotes& footprint) {
  for (const Run& run : runs) {
    if (!footprint.has_written(run)) continue;
    tally.note({Hazard::race, &site, &site}, event.block, 1, [&] {
      return Description{
          "race with the texture cache on " + tally.name_memory(event, Space::global, run.first),
          name_thread(event, event.warp * warp_size + run.lane, event.block) + " fetches at " +
              tally.place(site) + " what the same launch has written",
          "the cache may keep the old value until the next launch: read it through a pointer"};
    });
  }
}

}  // namespace samebrot::checks
