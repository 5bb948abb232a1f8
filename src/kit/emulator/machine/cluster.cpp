#include "machine/cluster.hpp"

#include <algorithm>

#include "machine/families.hpp"
#include "machine/position.hpp"
#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

[[noreturn]] void report_deadlock(Cluster& cluster) {
  Warp* first = nullptr;
  std::string others;
  std::vector<const Step*> named;
  for (Block& block : cluster.blocks) {
    for (Warp& warp : block.warps) {
      for (const Group& group : warp.groups) {
        if (std::ranges::count(named, group.step) != 0 || named.size() == 4) continue;
        named.push_back(group.step);
        if (first == nullptr) {
          first = &warp;
          continue;
        }
        others += "; " + name_thread(warp, first_lane(group.lanes)) +
                  (&block == first->block ? "" : " of block " + extent_text(block.index)) +
                  " waits at " + position_of(*group.frame, *group.step);
      }
    }
  }
  const Group& group = first->groups.front();
  first->frame = group.frame;
  const char* problem = group.wait == Group::Wait::lanes
                            ? "waits for lanes of its mask that can never come"
                            : "waits at a barrier that other threads can never reach";
  first->stop(Outcome::Kind::fault, *group.step, first_lane(group.lanes), problem + others);
}

}  // namespace

Cluster::Cluster(const Grid& of) : grid(of) {
  for (unsigned rank = 0; rank < of.cluster_blocks; ++rank) {
    Block& block = blocks.emplace_back(of, *this, rank);
    if (of.reporter != nullptr) of.reporter->give_listeners(block, blocks.front());
  }
}

void Cluster::start(std::uint64_t turn) {
  number = turn;
  printed.clear();
  has_arrivals = has_turn = wants_turn = false;
  global_polls = polls_since_stall = failed_waits = shared_polls = 0;
  for (Block& block : blocks) block.start(turn * grid.cluster_blocks + block.rank);
}

void Cluster::give_turn() {
  has_turn = true;
  // How long it has waited for earlier clusters depends on the host's threads.
  global_polls = polls_since_stall = 0;
}

void Cluster::stop_polling(Outcome::Kind kind, const std::string& problem) {
  for (Block& block : blocks) {
    for (Warp& warp : block.warps) {
      for (const Group& group : warp.groups) {
        if (group.wait != Group::Wait::none && group.wait != Group::Wait::politely) continue;
        warp.frame = group.frame;
        warp.stop(kind, *group.step, first_lane(group.lanes), problem);
      }
    }
  }
  report_deadlock(*this);
}

Cluster::Round Cluster::run_round() {
  bool any_ran = false, any_alive = false;
  wants_turn = false;
  for (unsigned turn = 0; turn < grid.cluster_blocks; ++turn) {
    Block& block = blocks[grid.order.at(turn, grid.cluster_blocks)];
    any_ran = block.run_round() || any_ran;
    any_alive = any_alive || block.warps_alive != 0;
  }
  if (!any_alive) {
    for (const Block& block : blocks) block.end();
    return Round::finished;
  }
  if (has_arrivals && open_cluster_barrier(*this)) any_ran = true;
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
