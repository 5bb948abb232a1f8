// Turns the addresses that lanes use into the host's bytes, and stops at a bad one.
#pragma once

#include <cstddef>
#include <cstdint>

#include "machine/block.hpp"

namespace samebrot::machine {

struct Access {
  Space space = Space::generic;
  /// A power of two, and also the alignment.
  std::uint32_t size = 1;
  bool writes = false;
};

constexpr Space space_at(Address generic) {
  if (generic - shared_window < window_bytes) return Space::shared;
  if (generic - local_window < window_bytes) return Space::local;
  return generic - parameter_window < window_bytes ? Space::parameter : Space::global;
}

/// The window that holds the whole access. Throws Stop if there is none.
Window find_window(Warp& warp, const Step& step, unsigned lane, Address address, Access access);

/// Tells the launch's observer, if there is one.
void note_access(const Warp& warp, const Step& step, unsigned lane, Address address, Access access);

std::byte* find_bytes(Warp& warp, const Step& step, unsigned lane, Address address, Access access);

/// Calls visit(lane, bytes) for the addresses in a register plus the step's displacement. Returns
/// the space of the last.
template <std::uint32_t size, class Register, class Visit>
Space for_each_place(Warp& warp, const Step& step, Mask lanes, const Register* bases, Space space,
                     bool writes, const Visit& visit) {
  const auto displacement = static_cast<Register>(step.displacement);
  const Access access{space, size, writes};
  const Register lowest = bases[first_lane(lanes)] + displacement;
  Window window = find_window(warp, step, first_lane(lanes), lowest, access);

  if (Witness* witness = warp.block->grid.launch.witness;
      writes && space != Space::shared && witness != nullptr && witness->hears_of_stores)
      [[unlikely]] {
    std::array<Address, warp_size> addresses{};
    unsigned count = 0;
    for_each_lane(lanes, [&](unsigned lane) { addresses[count++] = bases[lane] + displacement; });
    witness->stores(addresses.data(), count, size);
  }

  if (warp.block->grid.reporter != nullptr) [[unlikely]] {
    for_each_lane(lanes, [&](unsigned lane) {
      const Register address = bases[lane] + displacement;
      visit(lane, find_bytes(warp, step, lane, address, access));
      note_access(warp, step, lane, address, access);
    });
    return window.space;
  }

  if (lanes == all_lanes && window.lane_stride == 0 && bases[1] - bases[0] == size &&
      window.size - (lowest - window.first) >= std::uint64_t{warp_size} * size) {
    Register uneven = 0;
    for (unsigned lane = 0; lane + 1 < warp_size; ++lane) {
      uneven |= bases[lane + 1] - bases[lane] - size;
    }
    if (uneven == 0) {
      std::byte* const bytes = window.bytes + (lowest - window.first);
      for (unsigned lane = 0; lane < warp_size; ++lane)
        visit(lane, bytes + std::size_t{lane} * size);
      return window.space;
    }
  }

  while (true) {
    const Window known = window;
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = first_lane(lanes);
      const Register address = bases[lane] + displacement;
      if (address - known.first > known.size - size || address % size != 0) [[unlikely]]
        break;
      visit(lane, known.bytes + (address - known.first) + lane * known.lane_stride);
    }
    if (lanes == 0) return known.space;
    const Register address = bases[first_lane(lanes)] + displacement;
    window = find_window(warp, step, first_lane(lanes), address, access);
  }
}

}  // namespace samebrot::machine
