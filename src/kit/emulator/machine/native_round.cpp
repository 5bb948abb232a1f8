// A block's round, for a kernel whose body has been compiled. Most warps run whole from a start or
// a barrier to an exit or a barrier, and short threads leave no time for the general case.
#include "machine/barriers.hpp"
#include "machine/native_turn.hpp"

namespace samebrot::machine {
namespace {

using ExitKind = NativeCode::Exit::Kind;

void start_packed(Warp& warp, const NativeCode& code) {
  warp.start();
  give_slots(*warp.frame, code);
  adopt(*warp.frame, code, warp.block->body.steps.data(), 0, warp.alive);
}

void go_on(Warp& warp, Ending ending) {
  warp.groups.clear();
  warp.take_turns(follow(warp, *warp.frame, ending));
}

// It runs in the frame that it would be given, and is started only if it does not end at once.
void dash(Warp& warp, const NativeCode& code) {
  Block& block = *warp.block;
  Frame& frame = *(warp.frame = &block.frames.next(block.body));
  give_slots(frame, code);
  warp.begin_turn();
  warp.idle_polls = 0;
  warp.is_traced = false;
  const Ending ending = enter(warp, frame, code, 0, warp.lanes_in_block);
  if (ending.exit->kind != ExitKind::ends || ending.active != warp.lanes_in_block ||
      block.barriers_in_use != 0) {
    start_packed(warp, code);
    return go_on(warp, ending);
  }
  tell_of_order(warp, frame, *ending.exit->step, ending.active, &KernelListener::leaving);
  warp.started = true;
  warp.alive = 0;
  warp.groups.clear();
  --block.warps_alive;
}

bool resume(Warp& warp, const NativeCode& code) {
  if (warp.groups.size() != 1 || warp.is_traced) return warp.run();
  Group& group = warp.groups.front();
  if (group.wait != Group::Wait::none || !is_back(group, code)) return warp.run();
  Frame& frame = *(warp.frame = group.frame);
  warp.begin_turn();
  const Ending ending = enter(warp, frame, code, frame.packed_entry, group.lanes);
  if (ending.exit->kind != ExitKind::synchronises || ending.active != group.lanes) {
    go_on(warp, ending);
    return true;
  }
  group.step = ending.exit->step;
  group.wait = Group::Wait::barrier;
  frame.packed_at = group.step + 1;
  frame.packed_entry = ending.exit->entry;
  synchronise_whole(warp, *group.step);
  return true;
}

}  // namespace

bool run_round_natively(Block& block, const NativeCode& code) {
  const bool may_dash = !block.has_stack && code.unwritten.empty();
  bool any_ran = false;
  for (Warp& warp : block.warps) {
    if (!warp.started && may_dash) {
      dash(warp, code);
      any_ran = true;
      continue;
    }
    if (!warp.started) start_packed(warp, code);
    any_ran = resume(warp, code) || any_ran;
  }
  return any_ran;
}

}  // namespace samebrot::machine
