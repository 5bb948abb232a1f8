#include "checks/visits.hpp"

#include "checks/tally.hpp"

namespace samebrot::checks {
namespace {

constexpr const char* start_advice = "that block may not have started: call cluster.sync() first";
constexpr const char* exit_advice =
    "that block may have exited: call cluster.sync() before the kernel ends";

}  // namespace

void Visits::Record::clear() {
  cluster = nullptr;
  initialisations.clear();
  arrivals.clear();
}

void Visits::note(const char* moment, const Deed& deed, const machine::Block& owner, Address offset,
                  const char* advice, const Site* other) {
  tally_.note({Hazard::race, deed.site, other ? other : deed.site}, owner.number, 1, [&] {
    const WarpEvent event{.state = owner.warps.data()};
    const std::string visitor =
        deed.site->is_async ? "a copy" : name_thread(event, deed.thread, deed.block);
    return Description{
        std::string("race with ") + moment + ", on " +
            tally_.name_memory(event, Space::shared, offset),
        visitor + " touches the memory of block " + machine::extent_text(owner.index) + " at " +
            tally_.place(*deed.site) +
            (other ? ", which that block initialises at " + tally_.place(*other) : ""),
        advice};
  });
}

void Visits::access(const AccessEvent& event, const Site& site) {
  record_.cluster = &event.state->block->cluster;
  for_each_lane(order_.has_heard_of_cluster() ? 0 : event.lanes, [&](unsigned lane) {
    note("the start of a block", {&site, event.block, event.warp * warp_size + lane},
         record_.cluster->blocks[event.owner], event.addresses[lane], start_advice);
  });
}

void Visits::meet(const machine::BarrierEvent& event) {
  using enum machine::BarrierEvent::Deed;
  if (event.deed != initialises && event.deed != arrives) return;
  const machine::Block& own = *event.state->block;
  for_each_lane(event.lanes, [&](unsigned lane) {
    const Address barrier = event.addresses[lane];
    const unsigned owner = machine::rank_at(barrier);
    if (event.deed == arrives && owner == own.rank) return;
    const Deed deed{&tally_.sites->at(event), order_.block(), event.warp * warp_size + lane,
                    order_.stamp()};
    if (event.deed == initialises) {
      record_.initialisations[barrier] = deed;
      return;
    }
    record_.cluster = &own.cluster;
    // A copy's bytes are judged where they land.
    if (!deed.site->is_async) record_.arrivals[{barrier, deed.block, deed.thread}] = deed;
    const Deed& first = record_.initialisations[barrier];
    if (first.site != nullptr && (order_.has_passed(first.block, first.thread, first.time) ||
                                  order_.knows(deed.thread, first.block, first.thread, first.time)))
      return;
    note("the start of a barrier", deed, own.cluster.blocks[owner],
         barrier - machine::shared_of_rank(owner),
         "it may not be initialised yet: call cluster.sync() once it is", first.site);
  });
}

void Visits::check_exit(const machine::Block& block, const SharedStamps& stamps,
                        unsigned time_bits) {
  const Clock outlasted = order_.outlasted();
  const auto check = [&](const Deed& deed, Address offset) {
    if (deed.time >= outlasted.time_of(deed.block, deed.thread))
      note("the exit of a block", deed, block, offset, exit_advice);
  };
  for (const auto& [key, deed] : record_.arrivals) {
    const Address barrier = std::get<0>(key);
    if (machine::rank_at(barrier) == block.rank)
      check(deed, barrier - machine::shared_of_rank(block.rank));
  }
  for (const std::vector<Stamp>& row : stamps) {
    for (const Stamp& kept : row) {
      if (kept == 0) continue;
      const Site& site = (*tally_.sites)[stamp::site_of(kept)];
      const std::uint32_t moment = stamp::moment_of(kept);
      const Deed deed{&site, moment >> time_bits,
                      thread_at(kept, first_lane(kept & stamp::all_bytes), site),
                      moment & ((Time{1} << time_bits) - 1)};
      const auto offset = static_cast<Address>(&kept - row.data()) * 4;
      if (kept >= stamp::in_flight && site.has_barrier()) {
        note("the exit of a block", deed, block, offset,
             "that block may have exited: make it wait for the copy");
      } else if (deed.block != order_.block()) {
        check(deed, offset);
      }
    }
  }
}

}  // namespace samebrot::checks
