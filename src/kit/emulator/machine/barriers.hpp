// The commonest case of __syncthreads(), which a warp's turn has inline.
#pragma once

#include "machine/reporter.hpp"

namespace samebrot::machine {

void release_if_complete(Block& block, Barrier& barrier);

inline void wait_at(Warp& warp, Barrier& barrier) {
  barrier.waiting |= 1U << warp.index;
  ++barrier.warps_waiting;
  // The first warp, and not the last to come, is then the first to go on.
  warp.give_way();
}

/// For a warp whose one group has begun to wait at this step.
inline void synchronise_whole(Warp& warp, const Step& step) {
  Block& block = *warp.block;
  Barrier& barrier = block.barriers.front();
  warp.at_barrier = warp.alive;
  tell_of_order(warp, *warp.frame, step, warp.alive, &KernelListener::met_barrier,
                BarrierEvent::Kind::block, BarrierEvent::Deed::arrives, 0U);
  block.barriers_in_use |= 1U;
  barrier.threads_expected = 0;
  barrier.has_false = true;
  wait_at(warp, barrier);
  if (++barrier.warps_arrived >= block.warps_alive) release_if_complete(block, barrier);
}

}  // namespace samebrot::machine
