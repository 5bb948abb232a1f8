// A warp's access as a few runs of lanes, since neighbours mostly touch neighbouring bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "checks/page_table.hpp"
#include "checks/sites.hpp"
#include "samebrot/compat.hpp"

namespace samebrot::checks {

/// Lanes in a row whose bytes are in one page, and either in a row or all the same.
struct Run {
  Address first = 0;
  std::uint32_t bytes = 0;
  unsigned lane = 0, count = 1;
  bool is_broadcast = false;

  [[nodiscard]] Mask lanes() const { return all_lanes >> (warp_size - count) << lane; }
  /// Takes away those of its lanes that start within so many bytes, and returns them.
  Run take_front(std::uint64_t most, std::uint32_t size) {
    Run front = *this;
    if (most < bytes && !is_broadcast && count > 1) {
      front.count = static_cast<unsigned>((most + size - 1) / size);
      front.bytes = front.count * size;
    }
    first += front.bytes;
    bytes -= front.bytes;
    lane += front.count;
    count -= front.count;
    return front;
  }
  /// For one lane that has several.
  Run take_sector() {
    bytes -= sector_bytes;
    return {std::exchange(first, first + sector_bytes), sector_bytes, lane};
  }
};

using Runs = std::array<Run, warp_size>;

/// Calls visit(address of the first, address of the last) for lanes that are side by side in one
/// row.
template <class Visit>
SAMEBROT_INLINE void for_each_stretch(const machine::LaneAddresses& addresses, Mask lanes,
                                      const Visit& visit) {
  const Address* const bases = addresses.bases;
  const std::uint64_t offset = addresses.offset, stride = addresses.stride;
  const unsigned row_bits = addresses.row_bits, last_column = addresses.last_column();
  const bool are_all = lanes == all_lanes;
  for (unsigned row = 0; are_all ? row < warp_size >> row_bits : lanes != 0; ++row) {
    unsigned column = 0, more = last_column;
    if (!are_all) {
      const unsigned lane = first_lane(lanes);
      row = lane >> row_bits;
      column = lane & last_column;
      more = std::min<unsigned>(std::countr_one(lanes >> lane) - 1, last_column - column);
      lanes &= all_lanes << lane << more << 1U;
    }
    const Address first = bases[row] + offset + column * stride;
    visit(first, first + more * stride);
  }
}

/// Whether those of a row have no gaps between their bytes.
inline bool has_dense_rows(const AccessEvent& event) {
  return event.addresses.row_bits != 0 && event.addresses.stride <= event.size;
}

/// Calls visit(address) for each lane.
template <class Visit>
SAMEBROT_INLINE void for_each_address(const AccessEvent& event, const Visit& visit) {
  const machine::LaneAddresses addresses = event.addresses;
  for (Mask lanes = event.lanes; lanes != 0; lanes &= lanes - 1) {
    const unsigned lane = first_lane(lanes);
    visit(addresses.row_bits == 0 ? addresses.bases[lane] + addresses.offset : addresses[lane]);
  }
}

/// Calls visit(first, bytes) for ranges that together are all the bytes of an access.
template <class Visit>
SAMEBROT_INLINE void for_each_range(const AccessEvent& event, const Visit& visit) {
  const std::uint32_t size = event.size;
  if (!has_dense_rows(event))
    return for_each_address(event, [&](Address first) { visit(first, size); });
  for_each_stretch(event.addresses, event.lanes, [&](Address first, Address last) {
    visit(first, static_cast<std::uint32_t>(last - first) + size);
  });
}

/// Calls visit(event) for each of the loads.
template <class Visit>
void for_each_load(const machine::LoadsEvent& loads, const Visit& visit) {
  if (loads.count == 1) return visit(loads);
  AccessEvent event = loads;
  for (const machine::Step* step : std::span(loads.steps, loads.count)) {
    event.step = step;
    event.addresses.offset = loads.addresses.offset +
                             static_cast<Address>(step->displacement - loads.step->displacement);
    visit(event);
  }
}

/// The lowest and the highest address of an access to shared or local memory.
struct Spread {
  explicit Spread(const AccessEvent& event) {
    const machine::LaneAddresses addresses = event.addresses;
    const auto take = [&](Address first, Address last) {
      lowest = std::min(lowest, static_cast<std::int32_t>(first));
      highest = std::max(highest, static_cast<std::int32_t>(last));
    };
    if (addresses.row_bits == 0 && event.lanes == all_lanes) {
      for (unsigned lane = 0; lane < warp_size; ++lane)
        take(addresses.bases[lane] + addresses.offset, addresses.bases[lane] + addresses.offset);
      return;
    }
    if (addresses.row_bits == 0) {
      for_each_address(event, [&](Address address) { take(address, address); });
    } else {
      for_each_stretch(addresses, event.lanes, take);
    }
  }

  std::int32_t lowest = INT32_MAX, highest = INT32_MIN;
};

/// Whether no lane of the whole warp is at the last one's bytes, or just past them.
inline bool is_scattered(const Address* addresses, std::uint32_t size) {
  std::uint32_t near = 0;
  for (unsigned lane = 0; lane + 1 < warp_size; ++lane)
    near |= (static_cast<std::uint32_t>(addresses[lane + 1] - addresses[lane]) & ~size) == 0;
  return near == 0;
}

/// They are the same however the addresses are given.
inline std::span<Run> find_runs(const AccessEvent& event, Runs& runs) {
  std::size_t found = 0;
  const machine::LaneAddresses addresses = event.addresses;
  const std::uint32_t size = event.size;
  if (event.lanes == all_lanes && addresses.stride == size && addresses.row_bits >= 4) {
    const Address first = addresses[0], second = addresses[warp_size / 2];
    const std::uint32_t half = warp_size / 2 * size;
    if (std::max(first % page_bytes, second % page_bytes) + half <= page_bytes &&
        (second != first + half || second % page_bytes != 0)) {
      const bool are_one = second == first + half;
      runs[0] = {first, are_one ? 2 * half : half, 0, are_one ? warp_size : warp_size / 2};
      runs[1] = {second, half, warp_size / 2, warp_size / 2};
      return std::span(runs).first(are_one ? 1 : 2);
    }
  }
  if (event.lanes == all_lanes && addresses[1] - addresses[0] > size &&
      (addresses.row_bits == 0 ? is_scattered(addresses.bases, size)
                               : addresses.last_column() == warp_size - 1)) {
    for (unsigned lane = 0; lane < warp_size; ++lane) runs[lane] = {addresses[lane], size, lane};
    return runs;
  }
  for (Mask left = event.lanes; left != 0;) {
    const unsigned lane = first_lane(left);
    const auto in_a_row = static_cast<unsigned>(std::countr_one(left >> lane));
    const Address first = addresses[lane];
    const std::uint64_t stride = in_a_row > 1 ? addresses[lane + 1] - first : 1;
    unsigned count = 1;
    if (in_a_row > 1 && (stride == size || stride == 0)) {
      const unsigned alike = stride == addresses.stride ? addresses.last_column() : 0;
      while (count < in_a_row && addresses[lane + count] == first + count * stride)
        count = std::min(in_a_row, ((lane + count) | alike) + 1 - lane);
      if (const auto room = static_cast<unsigned>(page_bytes - first % page_bytes);
          stride != 0 && count * size > room)
        count = std::max(room / size, 1U);
    }
    Run& run = runs[found++];
    run = {first, stride == 0 ? size : count * size, lane, count, stride == 0};
    left &= ~run.lanes();
  }
  return std::span(runs).first(found);
}

}  // namespace samebrot::checks
