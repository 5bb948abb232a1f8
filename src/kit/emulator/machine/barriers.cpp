// The barriers of a block. A warp arrives once all its lanes have, and exits count.
#include "machine/barriers.hpp"

#include <bit>
#include <utility>

#include "machine/cluster.hpp"
#include "machine/families.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

enum class Mode : std::uint8_t { arrive, count, all, any, wait, warpgroup };

// Every such step has all these operands.
enum Operand : std::uint8_t { count_result, predicate_result, number, threads, condition };

std::uint32_t uniform(const Group& group, Operand index) {
  return operand_in<std::uint32_t>(*group.frame, *group.step, index)[first_lane(group.lanes)];
}

inline void release(Warp& warp, const Barrier& barrier) {
  for (Group& group : warp.groups) {
    const auto mode = static_cast<Mode>(group.step->detail);
    if (mode == Mode::count) {
      auto* counts = operand_in<std::uint32_t>(*group.frame, *group.step, count_result);
      for_each_lane(group.lanes, [&](unsigned lane) { counts[lane] = barrier.trues; });
    } else if (mode == Mode::all || mode == Mode::any) {
      const bool holds = mode == Mode::all ? !barrier.has_false : barrier.trues != 0;
      set_lanes(*operand_in<Mask>(*group.frame, *group.step, predicate_result), group.lanes,
                holds ? all_lanes : 0);
    }
    ++group.step;
    group.wait = Group::Wait::none;
  }
  warp.at_barrier = 0;
}

void arrive_as_warp(Warp& warp) {
  Block& block = *warp.block;
  const Group first = warp.groups.front();
  Mask trues = 0;
  for (const Group& group : warp.groups) {
    if (uniform(group, number) != uniform(first, number)) return;
    trues |= *operand_in<Mask>(*group.frame, *group.step, condition) & group.lanes;
  }
  const auto chosen = static_cast<Mode>(first.step->detail) == Mode::warpgroup
                          ? named_barriers + warp.index / 4
                          : uniform(first, number) % named_barriers;
  Barrier& barrier = block.barriers[chosen];
  for (const Group& group : warp.groups) {
    tell_of_order(warp, *group.frame, *group.step, group.lanes, &KernelListener::met_barrier,
                  BarrierEvent::Kind::block, BarrierEvent::Deed::arrives, chosen);
  }
  ++barrier.warps_arrived;
  block.barriers_in_use |= 1U << chosen;
  barrier.threads_expected = uniform(first, threads);
  barrier.has_false = barrier.has_false || trues != warp.alive;
  barrier.trues += static_cast<unsigned>(std::popcount(trues));
  if (static_cast<Mode>(first.step->detail) == Mode::arrive) {
    release(warp, barrier);
  } else {
    wait_at(warp, barrier);
  }
  release_if_complete(block, barrier);
}

bool arrive(Warp& warp, const Step& step, Mask lanes) {
  if (static_cast<Mode>(step.detail) == Mode::warpgroup &&
      (warp.index | 3U) >= warp.block->warps.size())
    warp.stop(Outcome::Kind::fault, step, first_lane(lanes),
              "reaches a wgmma in a warpgroup of fewer than four warps");
  warp.groups.emplace_back(warp.frame, &step, lanes, Group::Wait::barrier);
  warp.at_barrier |= lanes;
  settle_barriers(warp);
  return false;
}

bool synchronise(Warp& warp, const Step& step, Mask lanes) {
  if (lanes != warp.alive) return arrive(warp, step, lanes);
  warp.groups.emplace_back(warp.frame, &step, lanes, Group::Wait::barrier);
  synchronise_whole(warp, step);
  return false;
}

}  // namespace

void release_if_complete(Block& block, Barrier& barrier) {
  const unsigned expected = (barrier.threads_expected + warp_size - 1) / warp_size;
  const bool complete = expected == 0 ? barrier.warps_arrived >= block.warps_alive
                                      : barrier.warps_arrived >= expected;
  // What is missing then can only be warps that have exited.
  const bool all_wait = barrier.warps_waiting == block.warps_alive;
  if (!complete && !all_wait) return;
  const auto opened = static_cast<std::uint32_t>(&barrier - block.barriers.data());
  tell(block, &Wants::order, [&](KernelListener& listener) {
    listener.barrier_opens(opened, barrier.waiting, all_wait);
  });
  bool are_at_work = true;
  for_each_lane(barrier.waiting, [&](unsigned index) {
    release(block.warps[index], barrier);
    if (std::exchange(block.warps[index].has_failed_wait, false)) are_at_work = false;
  });
  if (are_at_work) block.cluster.failed_waits = 0;
  barrier = {};
  block.barriers_in_use &= ~(1U << opened);
}

bool is_plain_barrier(const Step& step) {
  return step.kind == Step::Kind::act && step.act == synchronise;
}

void settle_barriers(Warp& warp) {
  if (warp.alive == 0) {
    for_each_lane(warp.block->barriers_in_use, [&](unsigned used) {
      Barrier& barrier = warp.block->barriers[used];
      if (barrier.waiting != 0) release_if_complete(*warp.block, barrier);
    });
  } else if (warp.at_barrier == warp.alive) {
    arrive_as_warp(warp);
  }
}

void gather_warpgroup(Builder& builder) {
  builder.act_in_order(arrive, {builder.temporary(b32), builder.temporary(predicate)},
                       {builder.constant(b32, named_barriers), builder.constant(b32, 128),
                        builder.constant(predicate, 0)},
                       static_cast<isa::Detail>(Mode::warpgroup));
}

bool decode_barrier(Builder& builder, const ptx::Opcode& opcode) {
  if (!opcode.is(Op::bar)) return false;
  const auto mode = opcode.which(
      {Modifier::arrive, Modifier::popc, Modifier::and_, Modifier::or_, Modifier::sync});
  const Values results{builder.result_if_any("d", b32), builder.result_if_any("p", predicate)};
  const Values sources{builder.value("a"), builder.source_or("b", b32, 0),
                       builder.source_or("c", predicate, 0)};
  const bool is_plain = static_cast<Mode>(mode.value()) == Mode::wait && !builder.has("b") &&
                        sources.front() == builder.constant(b32, 0);
  builder.act_in_order(is_plain ? synchronise : arrive, results, sources, mode.value());
  return true;
}

}  // namespace samebrot::machine
