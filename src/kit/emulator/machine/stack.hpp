// A thread's stack. It is laid out as suits the machine, and counted as on the card.
#pragma once

#include <cstdint>

#include "machine/warp.hpp"

namespace samebrot::machine {

/// Gives room to a frame that has its caller, as these lanes enter it at `step`. Throws Stop if the
/// card has none.
void grow_stack(Warp& warp, const Step& step, Mask lanes, Frame& frame);

}  // namespace samebrot::machine
