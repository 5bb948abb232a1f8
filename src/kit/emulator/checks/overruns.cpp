#include "checks/overruns.hpp"

#include <bit>

#include "machine/block.hpp"

namespace samebrot::checks {
namespace {

struct Bounds {
  Address first = 0;
  std::uint64_t size = 0;
};

// Nothing for an array of which recursion has made several.
std::optional<Bounds> bounds_of(const Root& variable, const WarpEvent& event) {
  const machine::Block& block = *event.state->block;
  if (variable.is_dynamic)
    return Bounds{block.code.dynamic_shared_start, block.grid.launch.dynamic_shared_bytes};
  if (variable.space == Space::shared) return Bounds{variable.first, variable.size};
  std::optional<Bounds> bounds;
  for (const machine::Frame* frame = event.frame; frame != nullptr; frame = frame->caller) {
    if (frame->routine != variable.routine) continue;
    if (bounds) return std::nullopt;
    bounds = {frame->local_start + variable.first, variable.size};
  }
  return bounds;
}

}  // namespace

void check_overrun(Tally& tally, const AccessEvent& event, const Site& site, Spread spread) {
  const Root* variable = event.space == Space::shared ? site.shared_variable : site.local_variable;
  const std::optional<Bounds> bounds = variable ? bounds_of(*variable, event) : std::nullopt;
  if (!bounds) return;
  // A compiler may widen a load to take in the padding after an array.
  const bool reads = event.kind == AccessEvent::Kind::load;
  const auto is_inside = [&](Address address) {
    return address >= bounds->first &&
           address + (reads ? 1 : event.size) <= bounds->first + bounds->size;
  };
  if (is_inside(static_cast<Address>(spread.lowest)) &&
      is_inside(static_cast<Address>(spread.highest)))
    return;
  Mask outside = 0;
  for_each_lane(event.lanes, [&](unsigned lane) {
    if (!is_inside(event.addresses[lane])) outside |= lane_bit(lane);
  });

  tally.note({Hazard::overrun, &site}, event.block, std::popcount(outside), [&] {
    const unsigned lane = first_lane(outside);
    const Address address = event.addresses[lane];
    const bool is_shared = event.space == Space::shared;
    const Root* neighbour = is_shared ? tally.sites->shared_variable_at(address) : nullptr;
    const bool has_neighbour = neighbour != nullptr && neighbour != variable;
    return Description{
        "overrun of " + (is_shared ? "shared memory " + name_variable(*variable) : "a local array"),
        name_thread(event, event.warp * warp_size + lane, event.block) +
            (reads ? " reads" : " writes") + " at offset " +
            std::to_string(static_cast<std::int64_t>(address - bounds->first)) + " of its " +
            with_commas(bounds->size) + " bytes, at " + tally.place(site) +
            (has_neighbour ? ", and so in " + name_variable(*neighbour) : ""),
        "keep the index within the array"};
  });
}

}  // namespace samebrot::checks
