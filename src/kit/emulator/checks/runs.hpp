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

/// The lowest and the highest address of an access to shared or local memory.
struct Spread {
  explicit Spread(const AccessEvent& event) {
    const auto take = [&](unsigned lane) {
      const auto address = static_cast<std::int32_t>(event.addresses[lane]);
      lowest = std::min(lowest, address);
      highest = std::max(highest, address);
    };
    if (event.lanes != all_lanes) {
      for_each_lane(event.lanes, take);
      return;
    }
    for (unsigned lane = 0; lane < warp_size; ++lane) take(lane);
  }

  std::int32_t lowest = INT32_MAX, highest = INT32_MIN;
};

/// Whether each lane of the whole warp is so many bytes past the last.
inline bool has_stride(const Address* addresses, std::uint64_t stride) {
  std::uint64_t uneven = 0;
  for (unsigned lane = 0; lane + 1 < warp_size; ++lane)
    uneven |= addresses[lane + 1] - addresses[lane] - stride;
  return uneven == 0;
}

/// Whether no lane of the whole warp is at the last one's bytes, or just past them.
inline bool is_scattered(const Address* addresses, std::uint32_t size) {
  std::uint32_t near = 0;
  for (unsigned lane = 0; lane + 1 < warp_size; ++lane)
    near |= (static_cast<std::uint32_t>(addresses[lane + 1] - addresses[lane]) & ~size) == 0;
  return near == 0;
}

inline std::span<Run> find_runs(const AccessEvent& event, Runs& runs) {
  std::size_t found = 0;
  const Address* const addresses = event.addresses;
  const std::uint32_t size = event.size;
  if (event.lanes == all_lanes && addresses[1] - addresses[0] > size &&
      is_scattered(addresses, size)) {
    for (unsigned lane = 0; lane < warp_size; ++lane) runs[lane] = {addresses[lane], size, lane};
    return runs;
  }
  for (Mask left = event.lanes; left != 0;) {
    const unsigned lane = first_lane(left);
    const auto in_a_row = static_cast<unsigned>(std::countr_one(left >> lane));
    Run run{addresses[lane], size, lane};
    const std::uint64_t stride = in_a_row > 1 ? addresses[lane + 1] - run.first : 1;
    if (in_a_row > 1 && (stride == size || stride == 0)) {
      if (in_a_row == warp_size &&
          addresses[warp_size - 1] - run.first == (warp_size - 1) * stride &&
          has_stride(addresses, stride)) {
        run.count = warp_size;
      }
      while (run.count < in_a_row && addresses[lane + run.count] == run.first + run.count * stride)
        ++run.count;
      run.is_broadcast = stride == 0;
      if (const auto room = static_cast<unsigned>(page_bytes - run.first % page_bytes);
          !run.is_broadcast && run.count * size > room)
        run.count = std::max(room / size, 1U);
      if (!run.is_broadcast) run.bytes = run.count * size;
    }
    runs[found++] = run;
    left &= ~run.lanes();
  }
  return std::span(runs).first(found);
}

}  // namespace samebrot::checks
