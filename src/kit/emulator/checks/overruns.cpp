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

const Root* variable_of(const AccessEvent& event, const Site& site) {
  return event.space == Space::shared ? site.shared_variable : site.local_variable;
}

// A compiler may widen a load to take in the padding after an array.
bool is_inside(const AccessEvent& event, const Bounds& bounds, Address address) {
  const bool reads = event.kind == AccessEvent::Kind::load;
  return address >= bounds.first &&
         address + (reads ? 1 : event.size) <= bounds.first + bounds.size;
}

}  // namespace

bool is_within_bounds(const AccessEvent& event, const Site& site, Spread spread) {
  const Root* variable = variable_of(event, site);
  const std::optional<Bounds> bounds = variable ? bounds_of(*variable, event) : std::nullopt;
  return !bounds || (is_inside(event, *bounds, static_cast<Address>(spread.lowest)) &&
                     is_inside(event, *bounds, static_cast<Address>(spread.highest)));
}

void check_overrun(Tally& tally, const AccessEvent& event, const Site& site, Spread spread) {
  if (is_within_bounds(event, site, spread)) return;
  const Root* variable = variable_of(event, site);
  const std::optional<Bounds> bounds = bounds_of(*variable, event);
  const bool reads = event.kind == AccessEvent::Kind::load;
  Mask outside = 0;
  for_each_lane(event.lanes, [&](unsigned lane) {
    if (!is_inside(event, *bounds, event.addresses[lane])) outside |= lane_bit(lane);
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
