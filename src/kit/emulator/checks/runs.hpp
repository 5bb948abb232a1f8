// A warp's access as a few runs of lanes, since neighbours mostly touch neighbouring bytes.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <utility>

#include "checks/page_table.hpp"
#include "checks/sites.hpp"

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

/// Calls visit(first lane, how many) for those that are side by side in one row.
template <class Visit>
void for_each_stretch(const machine::LaneAddresses& addresses, Mask lanes, const Visit& visit) {
  const unsigned last_column = addresses.last_column();
  while (lanes != 0) {
    const unsigned lane = first_lane(lanes);
    const unsigned count = std::min<unsigned>(std::countr_one(lanes >> lane), (lane | last_column) + 1 - lane);
    visit(lane, count);
    lanes &= ~(all_lanes >> (warp_size - count) << lane);
  }
}

/// Calls visit(first, bytes) for ranges that together are all the bytes of an access.
template <class Visit>
void for_each_range(const AccessEvent& event, const Visit& visit) {
  const machine::LaneAddresses addresses = event.addresses;
  const std::uint32_t size = event.size;
  if (addresses.row_bits == 0) {
    for_each_lane(event.lanes, [&](unsigned lane) { visit(addresses.bases[lane] + addresses.offset, size); });
  } else if (addresses.stride > size) {
    for_each_stretch(addresses, event.lanes, [&](unsigned lane, unsigned count) {
      for (Address address = addresses[lane]; count-- != 0; address += addresses.stride) visit(address, size);
    });
  } else {
    for_each_stretch(addresses, event.lanes, [&](unsigned lane, unsigned count) {
      visit(addresses[lane], static_cast<std::uint32_t>(size + (count - 1) * addresses.stride));
    });
  }
}

/// Calls visit(event) for each of the loads.
template <class Visit>
void for_each_load(const machine::LoadsEvent& loads, const Visit& visit) {
  if (loads.count == 1) return visit(loads);
  AccessEvent event = loads;
  for (const machine::Step* step : std::span(loads.steps, loads.count)) {
    event.step = step;
    event.addresses.offset = loads.addresses.offset + static_cast<Address>(step->displacement - loads.step->displacement);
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
    for_each_stretch(addresses, event.lanes, [&](unsigned lane, unsigned count) {
      take(addresses[lane], addresses[lane] + (count - 1) * addresses.stride);
    });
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
        (second != first + half || second % page_bytes != 0 )) {
      const bool are_one = second == first + half;
      runs[0] = {first, are_one ? 2 * half : half, 0, are_one ? warp_size : warp_size / 2};
      runs[1] = {second, half, warp_size / 2, warp_size / 2};
      return std::span(runs).first(are_one ? 1 : 2);
    }
  }
  if (event.lanes == all_lanes && addresses[1] - addresses[0] > size &&
      (addresses.row_bits == 0 ? is_scattered(addresses.bases, size) : addresses.last_column() == warp_size - 1)) {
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
