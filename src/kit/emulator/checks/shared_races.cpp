#include "checks/shared_races.hpp"

#include <algorithm>
#include <bit>

#include "checks/written_bytes.hpp"

namespace samebrot::checks {
namespace {

constexpr std::size_t bytes_of_marks = std::size_t{4} * 64;

constexpr std::uint32_t farthest_repeat = 4;

unsigned rows_of(const machine::LaneAddresses& addresses) {
  return warp_size >> addresses.row_bits;
}

}  // namespace

void SharedRaces::start_block(KernelSites& sites, std::size_t shared_bytes, bool has_cluster) {
  constexpr unsigned bits_of_parts = 6;
  sites_ = &sites;
  has_cluster_ = has_cluster;
  part_bits_ = static_cast<unsigned>(std::bit_width(shared_bytes - 1)) - bits_of_parts;
  copied_ = 0;
  forget();
  marks_.resize(shared_bytes / bytes_of_marks + 1);
}

void SharedRaces::forget() {
  for (std::size_t index = lowest_mark_; index < end_of_marks_; ++index) marks_[index] = {};
  lowest_mark_ = SIZE_MAX;
  end_of_marks_ = count_ = bases_used_ = 0;
}

void SharedRaces::stamp(const AccessEvent& event, const Site& site, Time time) {
  std::byte* const bytes = event.state->block->cluster.blocks[event.owner].shared.data();
  races_.begin(event, site, time);
  races_.check_shared(find_runs(event, runs_), bytes);
}

template <class Visit>
inline void SharedRaces::for_each_mark(Address first, std::uint64_t bytes, const Visit& visit) {
  Marks* const marks = marks_.data();
  for_each_bit_word(first / 4, (first + bytes + 3) / 4 - first / 4,
                    [&](std::uint64_t index, std::uint64_t bits) { visit(marks[index], bits); });
}

inline void SharedRaces::widen_marks(Spread spread, std::uint32_t size) {
  lowest_mark_ = std::min(lowest_mark_, static_cast<std::size_t>(spread.lowest) / bytes_of_marks);
  end_of_marks_ = std::max(
      end_of_marks_, (static_cast<std::size_t>(spread.highest) + size - 1) / bytes_of_marks + 1);
}

inline SharedRaces::Meeting SharedRaces::mark_spread(Spread spread, std::uint32_t size) {
  Meeting met;
  for_each_mark(static_cast<Address>(spread.lowest),
                static_cast<Address>(spread.highest - spread.lowest) + size,
                [&](Marks& marks, std::uint64_t bits) {
                  met.clashing |= marks.written & bits;
                  met.touched |= marks.touched & bits;
                  marks.touched |= bits;
                  marks.shared |= bits;
                });
  return met;
}

inline SharedRaces::Meeting SharedRaces::mark_exactly(const AccessEvent& event) {
  const std::uint64_t writes = event.kind == AccessEvent::Kind::load ? 0 : UINT64_MAX;
  const bool is_broadcast = event.addresses.row_bits != 0 && event.addresses.stride == 0 &&
                            !std::has_single_bit(event.lanes);
  const std::uint64_t is_new = is_broadcast || !repeats(event) ? UINT64_MAX : 0;
  Meeting met;
  for_each_range(event, [&](Address first, std::uint32_t bytes) {
    for_each_mark(first, bytes, [&](Marks& marks, std::uint64_t bits) {
      marks.shared |= (is_broadcast ? bits : marks.touched & bits) & is_new;
      met.touched |= marks.touched & bits;
      marks.touched |= bits;
      marks.written |= bits & writes;
      met.clashing |= marks.shared & marks.written & bits;
    });
  });
  return met;
}

inline bool SharedRaces::repeats(const AccessEvent& event) const {
  const machine::LaneAddresses& own = event.addresses;
  for (std::uint32_t back = 1; back <= std::min(count_, farthest_repeat); ++back) {
    const Listed& earlier = listed_[count_ - back];
    if (earlier.warp != event.state) return false;
    const machine::LaneAddresses& other = earlier.addresses;
    bool is_same = (event.lanes & ~earlier.lanes) == 0 && earlier.size == event.size &&
                   other.row_bits == own.row_bits && other.stride == own.stride;
    for (unsigned row = 0; is_same && row < rows_of(own); ++row)
      is_same = bases_[earlier.first_base + row] + other.offset == own.bases[row] + own.offset;
    if (is_same) return true;
  }
  return false;
}

inline std::uint64_t SharedRaces::parts_of(Spread spread, std::uint32_t size) const {
  const unsigned first = static_cast<unsigned>(spread.lowest) >> part_bits_;
  const unsigned last = (static_cast<unsigned>(spread.highest) + size - 1) >> part_bits_;
  return ~std::uint64_t{0} >> (63 - (last - first)) << first;
}

inline SharedRaces::Listed& SharedRaces::list(const AccessEvent& event, const Site& site) {
  constexpr std::size_t most_listed = 8192;
  if (count_ == listed_.size()) [[unlikely]] {
    if (count_ == most_listed) {
      stamp_listed();
    } else {
      listed_.emplace_back();
      bases_.resize(listed_.size() * warp_size);
    }
  }
  Listed& listed = listed_[count_++];
  listed.warp = event.state;
  listed.site = &site;
  listed.frame = nullptr;
  listed.lanes = event.lanes;
  listed.size = event.size;
  listed.time = order_.stamp();
  listed.kind = event.kind;
  listed.first_base = bases_used_;
  listed.addresses.offset = event.addresses.offset;
  listed.addresses.stride = event.addresses.stride;
  listed.addresses.row_bits = event.addresses.row_bits;
  Address* const bases = &bases_[bases_used_];
  const unsigned rows = rows_of(event.addresses);
  for (unsigned row = 0; row < rows; ++row) bases[row] = event.addresses.bases[row];
  bases_used_ += rows;
  return listed;
}

void SharedRaces::check(const AccessEvent& event, const Site& site, Spread spread) {
  if (has_cluster_) return stamp(event, site, order_.stamp());
  widen_marks(spread, event.size);
  const bool reads = event.kind == AccessEvent::Kind::load;
  const bool is_exact = !reads || event.addresses.stride == event.size || site.is_marked_exactly;
  const Meeting met = is_exact ? mark_exactly(event) : mark_spread(spread, event.size);
  if (site.is_async) copied_ |= parts_of(spread, event.size);
  const bool is_plain = (reads || site.stores) && !site.is_strong() && !races_.minds_loads();
  if (met.clashing == 0 && is_plain &&
      (copied_ == 0 || (copied_ & parts_of(spread, event.size)) == 0)) {
    list(event, site);
    return;
  }
  // A store that is blamed on a load's whole spread may well repeat that load.
  if (met.clashing != 0 && site.stores && count_ != 0 && listed_[count_ - 1].warp == event.state) {
    for (const Listed& earlier :
         std::span(listed_).first(count_).last(std::min(count_, farthest_repeat)))
      if (!earlier.site->is_marked_exactly)
        earlier.site->is_marked_exactly.store(true, std::memory_order_relaxed);
  }
  // A word gets its stamps in order, or an earlier one could take a later one's place.
  if (met.touched != 0) catch_up();
  stamp(event, site, order_.stamp());
}

bool SharedRaces::put_off(const machine::LoadsEvent& loads, const Site& first, Spread spread) {
  // One that a store may repeat has its words marked exactly.
  if (first.is_marked_exactly || (loads.count == 1 && loads.addresses.stride == loads.size) ||
      has_cluster_ || races_.minds_loads() || loads.frame->depth != 0 ||
      (copied_ & parts_of(spread, loads.size)) != 0)
    return false;
  widen_marks(spread, loads.size);
  if (mark_spread(spread, loads.size).clashing != 0) return false;
  Listed& listed = list(loads, first);
  listed.frame = loads.frame;
  listed.steps = loads.steps;
  listed.count = loads.count;
  return true;
}

void SharedRaces::stamp_listed() {
  machine::LoadsEvent event;
  event.space = Space::shared;
  for (const Listed& listed : std::span(listed_).first(std::exchange(count_, 0))) {
    event.state = listed.warp;
    event.block = listed.warp->block->number;
    event.warp = listed.warp->index;
    event.lanes = listed.lanes;
    event.size = listed.size;
    event.kind = listed.kind;
    event.addresses = listed.addresses;
    event.addresses.bases = &bases_[listed.first_base];
    if (listed.frame == nullptr) {
      stamp(event, *listed.site, listed.time);
      continue;
    }
    event.steps = listed.steps;
    event.count = listed.count;
    event.step = listed.steps[0];
    for_each_load(event, [&](const AccessEvent& each) {
      stamp(each, sites_->at(*listed.frame, *each.step), listed.time);
    });
  }
  bases_used_ = 0;
}

}  // namespace samebrot::checks
