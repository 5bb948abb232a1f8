#include "machine/block.hpp"

#include <algorithm>

#include "machine/position.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

[[noreturn]] void report_deadlock(Block& block) {
  Warp* first = nullptr;
  std::string others;
  std::vector<const Step*> named;
  for (Warp& warp : block.warps) {
    for (const Group& group : warp.groups) {
      if (std::ranges::count(named, group.step) != 0 || named.size() == 4) continue;
      named.push_back(group.step);
      if (first == nullptr) {
        first = &warp;
        continue;
      }
      others += "; " + name_thread(warp, first_lane(group.lanes)) + " waits at " +
                position_of(*group.frame, *group.step);
    }
  }
  const Group& group = first->groups.front();
  first->frame = group.frame;
  const char* problem = group.wait == Group::Wait::barrier
                            ? "waits at a barrier that other threads can never reach"
                            : "waits for lanes of its mask that can never come";
  first->stop(Outcome::Kind::fault, *group.step, first_lane(group.lanes), problem + others);
}

}  // namespace

Block::Block(const Grid& of)
    : grid(of),
      code(*of.kernel.code),
      frames(code, of.launch.parameters),
      shared(std::size_t{code.dynamic_shared_start} + of.launch.dynamic_shared_bytes) {
  if (of.reporter != nullptr) listeners = of.reporter->listeners_for_blocks();
  has_late_listener = std::ranges::any_of(listeners, [](const KernelListener* listener) {
    return listener->wants.writes && !listener->wants.early_stores;
  });
  const Extent& size = of.launch.block;
  const unsigned threads = size[0] * size[1] * size[2];
  warps.resize((threads + warp_size - 1) / warp_size);
  Extent thread{};
  for (unsigned count = 0; count < threads; ++count) {
    Warp& warp = warps[count / warp_size];
    const unsigned lane = count % warp_size;
    warp.block = this;
    warp.index = count / warp_size;
    warp.lanes_in_block |= lane_bit(lane);
    for (unsigned axis = 0; axis < 3; ++axis) warp.thread_index[axis][lane] = thread[axis];
    for (unsigned axis = 0; axis < 3 && ++thread[axis] == size[axis]; ++axis) thread[axis] = 0;
  }
}

Extent index_of_block(const Grid& grid, std::uint64_t number) {
  const Extent& size = grid.launch.grid;
  const std::uint64_t chosen = grid.order.at(number, std::uint64_t{size[0]} * size[1] * size[2]);
  return {static_cast<std::uint32_t>(chosen % size[0]),
          static_cast<std::uint32_t>(chosen / size[0] % size[1]),
          static_cast<std::uint32_t>(chosen / size[0] / size[1])};
}

void Block::start(std::uint64_t place_in_grid) {
  number = place_in_grid;
  index = index_of_block(grid, number);
  // A GPU leaves here what another block wrote. That would depend on the number of host threads.
  std::ranges::fill(shared, std::byte{});
  for (Warp& warp : warps) warp.started = false;
  warps_alive = static_cast<unsigned>(warps.size());
  barriers = {};
  printed.clear();
  clock = instructions = 0;
  has_turn = wants_turn = false;
  reports_loads = grid.wants.reads;
  reports_stores = grid.wants.writes;
  global_polls = polls_since_stall = failed_waits = 0;
  tell(*this, &Wants::order,
       [&](KernelListener& listener) { listener.block_starts(number, index); });
}

void Block::give_turn() {
  has_turn = true;
  // How long it has waited for earlier blocks depends on the host's threads.
  global_polls = polls_since_stall = 0;
}

void Block::stop_polling(Outcome::Kind kind, const std::string& problem) {
  for (Warp& warp : warps) {
    for (const Group& group : warp.groups) {
      if (group.wait != Group::Wait::none && group.wait != Group::Wait::politely) continue;
      warp.frame = group.frame;
      warp.stop(kind, *group.step, first_lane(group.lanes), problem);
    }
  }
  report_deadlock(*this);
}

Block::Round Block::run_round() {
  bool any_ran = false;
  wants_turn = false;
  for (std::size_t turn = 0; turn < warps.size(); ++turn) {
    Warp& warp = warps[grid.order.at(turn, warps.size())];
    // As late as this, warps that meet no barrier all use one frame, which stays in the cache.
    if (!warp.started) warp.start();
    any_ran = warp.run() || any_ran;
  }
  if (warps_alive == 0) {
    tell(*this, &Wants::counts,
         [&](KernelListener& listener) { listener.counted(number, instructions); });
    tell(*this, &Wants::order, [&](KernelListener& listener) { listener.block_ends(number); });
    return Round::finished;
  }
  if (!any_ran) report_deadlock(*this);
  if (wants_turn) return Round::needs_turn;
  if (global_polls < polls_of_a_stall && polls_since_stall < polls_of_a_busy_stall) {
    return Round::went_on;
  }
  if (!has_turn) return Round::needs_turn;
  stalled_busily = global_polls < polls_of_a_stall;
  global_polls = polls_since_stall = 0;
  return Round::stalled;
}

}  // namespace samebrot::machine
