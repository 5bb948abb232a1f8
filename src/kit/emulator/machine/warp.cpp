#include "machine/warp.hpp"

#include <algorithm>
#include <cstring>

#include "machine/cluster.hpp"
#include "machine/position.hpp"
#include "machine/reporter.hpp"
#include "machine/stack.hpp"
#include "ptx/symbol.hpp"

namespace samebrot::machine {
namespace {

bool can_run(const Group& group) { return group.wait == Group::Wait::none; }

struct Pick {
  Group group;
  /// The first step at which other lanes wait to be met.
  const Step* meeting = nullptr;
};

// Takes out the lanes that are furthest behind: in the deepest call, and there at the first step.
Pick pick(std::vector<Group>& groups) {
  Pick chosen;
  Group& best = chosen.group;
  if (groups.size() == 1 && can_run(groups.front())) {
    const Group& only = groups.front();
    best = {only.frame, only.step, only.lanes};
    chosen.meeting = std::to_address(only.frame->routine->steps.end());
    groups.clear();
    return chosen;
  }
  for (const Group& group : groups) {
    if (!can_run(group)) continue;
    if (best.frame == nullptr || group.frame->depth > best.frame->depth ||
        (group.frame == best.frame && group.step < best.step)) {
      best = group;
    }
  }
  if (best.frame == nullptr) return chosen;
  const std::vector<Step>& steps = best.frame->routine->steps;
  chosen.meeting = steps.data() + steps.size();
  std::erase_if(groups, [&](const Group& group) {
    if (!can_run(group) || group.frame != best.frame) return false;
    if (group.step != best.step) {
      chosen.meeting = std::min(chosen.meeting, group.step);
      return false;
    }
    best.lanes |= group.lanes;
    return true;
  });
  return chosen;
}

bool begins_instruction(const Routine& routine, const Step* step) {
  return !step->is_added && (step == routine.steps.data() || step[-1].is_added ||
                             step[-1].instruction != step->instruction);
}

// Only a warp that is `watched` can be followed. Given an `entry` to the host's code, it stops
// there or at a loop's head.
template <bool watched>
void execute(Warp& warp, const Pick& chosen, const Step* entry) {
  Frame* const frame = warp.frame = chosen.group.frame;
  std::byte* const registers = frame->registers();
  const Step* step = chosen.group.step;
  const Step* meeting = entry != nullptr ? std::min(entry, chosen.meeting) : chosen.meeting;
  Mask active = chosen.group.lanes;
  std::uint64_t taken = 0;
  for (; step < meeting; ++taken) {
    const Mask lanes = active & (*reinterpret_cast<Mask*>(registers + step->guard) ^ step->flip);
    if constexpr (watched) {
      warp.block->instructions += begins_instruction(*frame->routine, step);
      if (warp.is_traced) tell_of_order(warp, *frame, *step, active, &KernelListener::stepping);
    }
    if (lanes == 0) {
      ++step;
    } else if (step->kind == Step::Kind::compute) [[likely]] {
      if (watched && warp.block->is_followed) {
        warp.block->grid.reporter->compute(warp, *step, lanes);
      } else {
        step->compute(registers, step->at, lanes, step->detail);
      }
      ++step;
    } else if (step->kind == Step::Kind::act) {
      const bool goes_on = step->act(warp, *step, lanes);
      // It takes as long as several others, and would take far less in the host's code.
      taken += step->is_transfer != 0 ? 4 : 0;
      ++step;
      if (goes_on && (watched || !warp.is_traced)) continue;
      if (!goes_on) active &= ~lanes;
      break;
    } else if (step->kind == Step::Kind::repeat) {
      step += step->displacement;
      if (--warp.repeats_left > 0 && warp.idle_polls < polls_of_a_spin) {
        if (entry == nullptr) continue;
        break;
      }
      if (warp.repeats_left <= 0) warp.block->cluster.failed_waits = 0;
      warp.idle_polls = 0;
      warp.groups.emplace_back(frame, step, active,
                               warp.polled ? Group::Wait::politely : Group::Wait::none);
      active = 0;
      break;
    } else {
      if (step->leads_out) tell_of_order(warp, *frame, *step, lanes, &KernelListener::leaving);
      if (lanes == active) {
        step += step->displacement;
        continue;
      }
      warp.groups.emplace_back(frame, step + step->displacement, lanes);
      meeting = std::min(meeting, step + step->displacement);
      active &= ~lanes;
      ++step;
    }
  }
  if (active != 0) warp.groups.emplace_back(frame, step, active);
  warp.block->tiers[frame->routine->index].note_interpreted(taken + 1);
}

}  // namespace

void LocalMemory::clear_used() {
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    std::memset(at(lane, start), 0, used_);
  }
  used_ = 0;
}

void LocalMemory::extend_to(std::uint32_t end) {
  const std::size_t size = end - start;
  if (size > stride_) {
    // An odd number of cache lines keeps the lanes out of each other's sets.
    const std::size_t stride = round_up(std::max(size, 2 * stride_), 128) + 64;
    std::vector<std::byte> bytes(stride * warp_size);
    for (unsigned lane = 0; used_ != 0 && lane < warp_size; ++lane) {
      std::memcpy(&bytes[lane * stride], at(lane, start), used_);
    }
    bytes_ = std::move(bytes);
    stride_ = stride;
  }
  used_ = std::max(used_, size);
}

void Warp::start() {
  const Routine& body = block->body;
  frame = &block->frames.take(body);
  frame->caller = nullptr;
  frame->call = nullptr;
  frame->depth = 0;
  alive = lanes_in_block;
  frame->local_start = LocalMemory::start;
  local.clear();
  if (block->has_stack) {
    grow_stack(*this, body.steps.front(), alive, *frame);
  } else {
    frame->local_end = LocalMemory::start;
    frame->lanes = alive;
  }
  groups.clear();
  groups.emplace_back(frame, body.steps.data(), alive);
  idle_polls = at_cluster_barrier = owes_cluster_wait = 0;
  is_traced = has_failed_wait = false;
  started = true;
}

bool Warp::run() {
  if (std::ranges::none_of(groups, can_run)) {
    for (Group& group : groups) {
      if (group.wait == Group::Wait::politely) group.wait = Group::Wait::none;
    }
  }
  begin_turn();
  return take_turns(Attempt::declined);
}

bool Warp::take_turns(Attempt attempt) {
  bool ran = attempt != Attempt::declined;
  while (repeats_left > 0) {
    const Pick chosen = pick(groups);
    if (chosen.group.lanes == 0) break;
    ran = true;
    const bool is_watched = block->is_watched || is_traced;
    attempt = is_watched || attempt == Attempt::gave_up ? Attempt::declined
                                                        : run_natively(*this, chosen.group);
    if (attempt != Attempt::declined) continue;
    unpack(*this, chosen.group);
    if (is_watched) {
      execute<true>(*this, chosen, nullptr);
    } else {
      execute<false>(*this, chosen, next_entry(*this, chosen.group));
    }
  }
  return ran;
}

void Warp::stop(Outcome::Kind kind, const Step& step, unsigned lane,
                const std::string& problem) const {
  Positions positions;
  throw Stop{kind,
             "in " + ptx::readable_name(block->grid.kernel.symbol) + ", at " +
                 position_of(*frame, step) + ": " + name_thread(*this, lane) + " of block " +
                 extent_text(block->index) + " " + problem,
             nearest_users_position(positions, chain_of(*frame, step))};
}

}  // namespace samebrot::machine
