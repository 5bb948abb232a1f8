#include "checks/shared_races.hpp"

#include <bit>

namespace samebrot::checks {

void SharedRaces::start_block(KernelSites& sites, std::size_t shared_bytes) {
  sites_ = &sites;
  constexpr unsigned bits_of_parts = 6;
  part_bits_ = static_cast<unsigned>(std::bit_width(shared_bytes - 1)) - bits_of_parts;
  copied_ = 0;
  forget();
}

void SharedRaces::stamp(const AccessEvent& event, const Site& site, Time time) {
  std::byte* const bytes = event.state->block->cluster.blocks[event.owner].shared.data();
  races_.begin(event, site, time);
  races_.check_shared(find_runs(event, runs_), bytes);
}

inline std::uint64_t SharedRaces::parts_of(const AccessEvent& event, Spread spread) const {
  const unsigned first = static_cast<unsigned>(spread.lowest) >> part_bits_;
  const unsigned last = (static_cast<unsigned>(spread.highest) + event.size - 1) >> part_bits_;
  return ~std::uint64_t{0} >> (63 - (last - first)) << first;
}

inline SharedRaces::Read& SharedRaces::list(const AccessEvent& event, std::uint64_t parts) {
  constexpr std::size_t most_reads = 8192;
  if (count_ == most_reads) stamp_reads();
  if (count_ == reads_.size()) {
    reads_.emplace_back();
    bases_.resize(reads_.size() * warp_size);
  }
  Read& read = reads_[count_++];
  read.warp = event.state;
  read.lanes = event.lanes;
  read.size = event.size;
  read.time = order_.stamp();
  read.addresses.offset = event.addresses.offset;
  read.addresses.stride = event.addresses.stride;
  read.addresses.row_bits = event.addresses.row_bits;
  for (unsigned row = 0; row < warp_size >> event.addresses.row_bits; ++row)
    bases_[bases_used_++] = event.addresses.bases[row];
  read_ |= parts;
  return read;
}

void SharedRaces::check(const AccessEvent& event, const Site& site, Spread spread) {
  if (event.state->block->grid.cluster_blocks > 1) return stamp(event, site, order_.stamp());
  const std::uint64_t parts = parts_of(event, spread);
  const bool reads = event.kind == AccessEvent::Kind::load;
  if (!reads && (parts & read_) != 0) stamp_reads();
  if (!reads) written_ |= parts;
  if (site.is_async) copied_ |= parts;
  if (!reads || site.is_strong() || (parts & (written_ | copied_)) != 0 || races_.minds_loads())
    return stamp(event, site, order_.stamp());
  list(event, parts).site = &site;
}

bool SharedRaces::put_off(const machine::LoadsEvent& loads, Spread spread) {
  const std::uint64_t parts = parts_of(loads, spread);
  if (loads.state->block->grid.cluster_blocks > 1 || (parts & (written_ | copied_)) != 0 ||
      races_.minds_loads() || loads.frame->depth != 0)
    return false;
  Read& read = list(loads, parts);
  read.site = nullptr;
  read.frame = loads.frame;
  read.steps = loads.steps;
  read.count = loads.count;
  return true;
}

void SharedRaces::stamp_reads() {
  machine::LoadsEvent event;
  event.space = Space::shared;
  const Address* bases = bases_.data();
  for (const Read& read : std::span(reads_).first(std::exchange(count_, 0))) {
    event.state = read.warp;
    event.block = read.warp->block->number;
    event.warp = read.warp->index;
    event.lanes = read.lanes;
    event.size = read.size;
    event.addresses = read.addresses;
    event.addresses.bases = std::exchange(bases, bases + (warp_size >> read.addresses.row_bits));
    if (read.site != nullptr) {
      stamp(event, *read.site, read.time);
      continue;
    }
    event.steps = read.steps;
    event.count = read.count;
    event.step = read.steps[0];
    for_each_load(event, [&](const AccessEvent& each) { stamp(each, sites_->at(*read.frame, *each.step), read.time); });
  }
  read_ = bases_used_ = 0;
}

}  // namespace samebrot::checks
