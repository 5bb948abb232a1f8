// The parts of a turn in the host's code, for native.cpp and native_round.cpp.
#pragma once

#include <utility>

#include "machine/cluster.hpp"

namespace samebrot::machine {

/// Where the host's code has returned, and with which lanes.
struct Ending {
  const NativeCode::Exit* exit;
  Mask active;
};

inline Ending enter(Warp& warp, Frame& frame, const NativeCode& code, std::uint32_t entry,
                    Mask active) {
  NativeLink& link = warp.link;
  const std::int32_t repeats = warp.idle_polls < polls_of_a_spin ? warp.repeats_left : 0;
  link.repeats_left = repeats;
  const std::uint64_t ending =
      code.run(frame.registers(), frame.packed.data(), &link, entry, active);
  warp.repeats_left -= repeats - link.repeats_left;
  warp.block->native_work += 1U + static_cast<std::uint32_t>(repeats - link.repeats_left);
  if (const std::uint32_t spaces = std::exchange(link.stored, 0)) {
    const bool is_global = (spaces >> static_cast<unsigned>(Space::global) & 1U) != 0;
    warp.block->cluster.note_store(warp, is_global ? Space::global : Space::shared);
  }
  return {&code.exits[ending >> warp_size], static_cast<Mask>(ending)};
}

/// Goes on from there for as long as it can, and then puts the lanes among the warp's groups.
Attempt follow(Warp& warp, Frame& frame, Ending ending);

inline void give_slots(Frame& frame, const NativeCode& code) {
  if (std::exchange(frame.packed_for, &code) != &code) frame.packed.assign(code.slots, 0);
}

/// Declares it packed, for these lanes at this step.
void adopt(Frame& frame, const NativeCode& code, const Step* step, std::uint32_t entry, Mask lanes);

/// Whether its lanes are all where this code has left them.
inline bool is_back(const Group& group, const NativeCode& code) {
  const Frame& frame = *group.frame;
  return frame.native == &code && group.step == frame.packed_at &&
         group.lanes == frame.packed_lanes;
}

}  // namespace samebrot::machine
