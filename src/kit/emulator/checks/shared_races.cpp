#include "checks/shared_races.hpp"

#include <bit>

namespace samebrot::checks {

void SharedRaces::start_block(std::size_t shared_bytes) {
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

void SharedRaces::check(const AccessEvent& event, const Site& site, Spread spread) {
  constexpr std::size_t most_reads = 8192;
  if (event.state->block->grid.cluster_blocks > 1) return stamp(event, site, order_.stamp());
  const unsigned first = static_cast<unsigned>(spread.lowest) >> part_bits_;
  const unsigned last = (static_cast<unsigned>(spread.highest) + event.size - 1) >> part_bits_;
  const std::uint64_t parts = ~std::uint64_t{0} >> (63 - (last - first)) << first;
  const bool reads = event.kind == AccessEvent::Kind::load;
  if (!reads && (parts & read_) != 0) stamp_reads();
  if (!reads) written_ |= parts;
  if (site.is_async) copied_ |= parts;
  if (!reads || site.is_strong() || (parts & (written_ | copied_)) != 0 || races_.minds_loads())
    return stamp(event, site, order_.stamp());

  if (count_ == most_reads) stamp_reads();
  if (count_ == reads_.size()) reads_.emplace_back();
  Read& read = reads_[count_++];
  read.warp = event.state;
  read.site = &site;
  read.lanes = event.lanes;
  read.size = event.size;
  read.time = order_.stamp();
  for (unsigned lane = 0; lane < warp_size; ++lane)
    read.offsets[lane] = static_cast<std::uint32_t>(event.addresses[lane]);
  read_ |= parts;
}

void SharedRaces::stamp_reads() {
  std::array<Address, warp_size> addresses;
  AccessEvent event;
  event.space = Space::shared;
  event.addresses = addresses.data();
  for (const Read& read : std::span(reads_).first(std::exchange(count_, 0))) {
    std::ranges::copy(read.offsets, addresses.begin());
    event.state = read.warp;
    event.block = read.warp->block->number;
    event.warp = read.warp->index;
    event.lanes = read.lanes;
    event.size = read.size;
    stamp(event, *read.site, read.time);
  }
  read_ = 0;
}

}  // namespace samebrot::checks
