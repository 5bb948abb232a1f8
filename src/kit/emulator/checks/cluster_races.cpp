// Accesses to another block's shared memory that race with that block's start or exit.
#include <bit>

#include "checks/races.hpp"
#include "checks/tally.hpp"

namespace samebrot::checks {
namespace {

std::string story_of(const Tally& tally, const WarpEvent& event, unsigned thread,
                     std::uint64_t block, const Site& site, const machine::Block& owner) {
  return name_thread(event, thread, block) + " touches the memory of block " +
         machine::extent_text(owner.index) + " at " + tally.place(site);
}

}  // namespace

void BlockRaces::check_start_of_owner(const AccessEvent& event, const Site& site) {
  const unsigned thread = event.warp * warp_size + first_lane(event.lanes);
  if (order_.has_heard(thread)) return;
  tally_.note({Hazard::race, &site, &site}, event.block, std::popcount(event.lanes), [&] {
    const Address address = event.addresses[first_lane(event.lanes)];
    return Description{
        "race with the start of a block, on " + tally_.name_memory(event, Space::shared, address),
        story_of(tally_, event, thread, event.block, site,
                 event.state->block->cluster.blocks[event.owner]),
        "that block may not have started: call cluster.sync() first"};
  });
}

void BlockRaces::check_exit(const machine::Block& block) {
  is_private_ = false;
  const Clock outlasted = order_.outlasted();
  const WarpEvent event{.block = block.number, .state = block.warps.data()};
  for (const std::vector<Stamp>& row : shared_[rank_]) {
    for (const Stamp& kept : row) {
      if (kept == 0 || block_of(kept) == order_.block()) continue;
      const unsigned thread = thread_at(kept, first_lane(kept & stamp::all_bytes));
      if (kept < stamp::in_flight && time_of(kept) < outlasted.time_of(block_of(kept), thread))
        continue;
      const Site& site = (*sites_)[stamp::site_of(kept)];
      tally_.note({Hazard::race, &site, &site}, block.number, 1, [&] {
        const auto address = static_cast<Address>(&kept - row.data()) * 4;
        return Description{
            "race with the exit of a block, on " +
                tally_.name_memory(event, Space::shared, address),
            story_of(tally_, event, thread, block_of(kept), site, block),
            kept < stamp::in_flight
                ? "that block may have exited: call cluster.sync() before the kernel ends"
                : "that block may have exited: make it wait for the copy"};
      });
    }
  }
}

}  // namespace samebrot::checks
