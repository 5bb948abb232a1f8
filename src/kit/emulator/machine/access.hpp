// Turns the addresses that lanes use into the host's bytes, and stops at a bad one.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "machine/cluster.hpp"

namespace samebrot::machine {

struct Access {
  Space space = Space::generic;
  /// A power of two, and also the alignment.
  std::uint32_t size = 1;
  bool writes = false;
};

/// When listeners are told of an access.
enum class Moment : std::uint8_t { after, before_plain_store, after_plain_store };

constexpr Space space_at(Address generic) {
  if (generic - shared_window < window_bytes) return Space::shared;
  if (generic - local_window < window_bytes) return Space::local;
  return generic - parameter_window < window_bytes ? Space::parameter : Space::global;
}

/// The window that holds the whole access. Throws Stop if there is none.
Window find_window(Warp& warp, const Step& step, unsigned lane, Address address, Access access);

/// Tells the launch's listeners of an access that these lanes have made.
void report_access(const Warp& warp, const Step& step, Mask lanes,
                   const std::array<Address, warp_size>& addresses, Access access,
                   Mask unchanged = 0, Moment moment = Moment::after);

inline bool is_heard(const Warp& warp, Access access) {
  const Wants& wants = warp.block->grid.wants;
  return (access.writes ? wants.writes : wants.reads) &&
         !(wants.only_global && (access.space == Space::shared || access.space == Space::local));
}

/// For one lane, if any listener wants it.
void note_access(const Warp& warp, const Step& step, unsigned lane, Address address, Access access,
                 bool is_unchanged = false);

std::byte* find_bytes(Warp& warp, const Step& step, unsigned lane, Address address, Access access);

/// Calls visit(lane, bytes) for the addresses in a register plus the step's displacement. Returns
/// the window of the last.
template <std::uint32_t size, class Register, class Visit>
Window for_each_place(Warp& warp, const Step& step, Mask lanes, const Register* bases, Space space,
                      bool writes, const Visit& visit) {
  const Access access{space, size, writes};
  const auto displacement = static_cast<Register>(step.displacement);
  const Register lowest = bases[first_lane(lanes)] + displacement;
  Window window = find_window(warp, step, first_lane(lanes), lowest, access);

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
      return window;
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
    if (lanes == 0) return known;
    const Register address = bases[first_lane(lanes)] + displacement;
    window = find_window(warp, step, first_lane(lanes), address, access);
  }
}

/// For a load or a store that listeners may want: takes the step again, unheard, and tells them.
template <class Register>
bool take_and_report(Warp& warp, const Step& step, Mask lanes, const Register* bases,
                     Access access);

}  // namespace samebrot::machine
