#include "checks/happens_before.hpp"

#include <algorithm>
#include <bit>

#include "checks/stamp.hpp"

namespace samebrot::checks {
namespace {

using ptx::Ordering;

bool acquires(Ordering ordering) {
  return ptx::is_one_of(ordering, Ordering::acquire, Ordering::acq_rel, Ordering::sc);
}

bool releases(Ordering ordering) {
  return ptx::is_one_of(ordering, Ordering::release, Ordering::acq_rel, Ordering::sc);
}

/// Calls visit(value, the lanes in a row that have it).
template <class Values, class Visit>
void for_each_value(Mask lanes, const Values& values, const Visit& visit) {
  while (lanes != 0) {
    const auto value = values[first_lane(lanes)];
    Mask rest = lanes;
    while (rest != 0 && values[first_lane(rest)] == value) rest &= rest - 1;
    visit(value, lanes & ~rest);
    lanes = rest;
  }
}

}  // namespace

GridOrder::GridOrder(const machine::Extent& grid) {
  constexpr unsigned most_block_bits = 26, least_block_bits = 2;
  const std::uint64_t blocks = std::uint64_t{grid[0]} * grid[1] * grid[2];
  block_bits = std::min(static_cast<unsigned>(std::bit_width(blocks - 1)), most_block_bits);
  time_bits = 32 - std::max(block_bits, least_block_bits);
}

Reach reach_of(const machine::Grid& grid, ptx::ThreadScope scope) {
  if (scope >= ptx::ThreadScope::gpu) return to_grid;
  return scope == ptx::ThreadScope::cluster && grid.cluster_blocks > 1 ? to_cluster : to_block;
}

void ClusterOrder::Barrier::complete_phase() {
  released.completed = released.current;
  passed.completed = passed.current;
}

void ClusterOrder::clear() {
  if (!releases.empty()) releases.clear();
  if (!signals.empty()) signals.clear();
  if (!memory_barriers.empty()) memory_barriers.clear();
  own_barrier = {};
}

void BlockOrder::Knowledge::merge(const Knowledge& other) {
  seen.merge(other.seen);
  for (unsigned reach = 0; reach < reaches; ++reach) {
    found[reach].merge(other.found[reach]);
    fenced[reach].merge(other.fenced[reach]);
  }
}

void BlockOrder::start(GridOrder& grid, const KernelSites& kernel, std::uint64_t block,
                       unsigned threads, bool has_cluster) {
  has_cluster_ = has_cluster;
  grid_ = &grid;
  kernel_ = &kernel;
  block_ = block % (std::uint64_t{1} << grid.block_bits);
  last_time_ = (Time{1} << grid.time_bits) - 1;
  now_ = floor_ = 0;
  has_stamped_ = false;
  warps_.resize((threads + warp_size - 1) / warp_size);
  for (WarpOrder& warp : warps_) {
    warp.lanes_in_block = all_lanes >> (warp_size - std::min(threads, warp_size));
    threads -= warp_size;
    warp.floor = warp.last_meeting = warp.with_teams = 0;
    if (std::exchange(warp.has_pairs, false)) warp.pairs = {};
  }
}

void BlockOrder::end() {
  if (std::exchange(has_clocks_, false)) {
    for (WarpOrder& warp : warps_) warp.lanes = {};
  }
  asked_ = {};
  knowledge_differs_ = has_acquired_from_grid_ = has_met_cluster_ = false;
  brought_.clear();
  passed_ = {};
  if (!releases_.empty()) releases_.clear();
}

void BlockOrder::tick() {
  if (std::exchange(has_stamped_, false) && now_ != last_time_) ++now_;
}

template <class Change>
void BlockOrder::teach(unsigned warp, Mask lanes, const Change& change) {
  std::array<Knowledge, warp_size>& all = warps_[warp].lanes;
  for_each_value(lanes, all.data(), [&](Knowledge learnt, Mask alike) {
    change(learnt);
    if (learnt == all[first_lane(alike)]) return;
    for_each_lane(alike, [&](unsigned lane) { all[lane] = learnt; });
    has_clocks_ = knowledge_differs_ = true;
  });
}

BlockOrder::Knowledge BlockOrder::joined(const WarpOrder& warp, Mask lanes) const {
  Knowledge all;
  if (!has_clocks_) return all;
  for_each_value(lanes, warp.lanes.data(), [&](const Knowledge& some, Mask) { all.merge(some); });
  return all;
}

// Lanes that hold different locks pass on what all of them know. Soon any two clocks differ
// everywhere, and a merge would take as long as the launch is large.
bool BlockOrder::is_tangled() {
  constexpr std::uint64_t most_joins = 4096;
  return has_acquired_from_grid_ && ++grid_->joins > most_joins;
}

// Lanes that release in one instruction count as one thread, as they are to the hardware.
Clock BlockOrder::past_of(unsigned warp, Mask lanes) {
  tick();
  const WarpOrder& own = warps_[warp];
  LaneTimes times{};
  for_each_lane(own.has_pairs ? lanes : 0, [&](unsigned lane) {
    for (unsigned other = 0; other < warp_size; ++other)
      times[other] = std::max(times[other], own.pairs[lane][other]);
  });
  for_each_lane(lanes, [&](unsigned lane) { times[lane] = now_; });
  const bool is_whole = lanes == own.lanes_in_block;
  Clock past(grid_->block_bits,
             {block_, warp, floor_, is_whole ? now_ : own.floor, is_whole ? nullptr : &times});
  const Clock* last = nullptr;
  bool has_given_up = false;
  for_each_lane(has_clocks_ ? lanes : 0, [&](unsigned lane) {
    const Clock& seen = own.lanes[lane].seen;
    if (!seen || (last != nullptr && *last == seen)) return;
    if (last != nullptr && !has_given_up && is_tangled()) {
      past.merge(Clock::before(grid_->block_bits, block_));
      has_given_up = true;
    }
    past.merge(*(last = &seen));
  });
  return past;
}

void BlockOrder::meet_as_team(WarpOrder& warp, Mask team) const {
  warp.has_pairs = true;
  LaneTimes times{};
  for_each_lane(team, [&](unsigned lane) {
    for (unsigned other = 0; other < warp_size; ++other)
      times[other] = std::max(times[other], warp.pairs[lane][other]);
  });
  for_each_lane(team, [&](unsigned lane) { times[lane] = now_; });
  for_each_lane(team, [&](unsigned lane) {
    warp.pairs[lane] = times;
    warp.teams[lane] = team;
  });
  warp.with_teams |= team;
}

// PTX promises this only of __syncwarp. But a GPU gives it for shuffles and votes too, and CUDA's
// own libraries rely on that.
void BlockOrder::meet_in_warp(const machine::BarrierEvent& event) {
  tick();
  WarpOrder& warp = warps_[event.warp];
  if (std::exchange(warp.last_meeting, now_) != now_) warp.with_teams = 0;
  for (Mask left = event.lanes; left != 0;) {
    const unsigned lane = first_lane(left);
    const Mask team = (event.members[lane] | lane_bit(lane)) & warp.lanes_in_block;
    left &= ~team;
    if (team == warp.lanes_in_block) {
      warp.floor = now_;
    } else if ((warp.with_teams & team) != team || warp.teams[lane] != team) {
      meet_as_team(warp, team);
    }
    if (!knowledge_differs_) continue;
    const Knowledge all = joined(warp, team);
    teach(event.warp, team, [&](Knowledge& each) { each = all; });
  }
}

void BlockOrder::meet(const machine::BarrierEvent& event) {
  using Event = machine::BarrierEvent;
  if (event.kind == Event::Kind::warp) return meet_in_warp(event);
  if (event.kind == Event::Kind::block) {
    if (event.ordering != Ordering::release) return;
    const WarpOrder& warp = warps_[event.warp];
    brought_[event.number].merge(joined(warp, warp.lanes_in_block));
    return brought_[event.number].seen.merge(past_of(event.warp, warp.lanes_in_block));
  }
  if (event.kind == Event::Kind::cluster) {
    if (event.deed == Event::Deed::arrives)
      return arrive_at(cluster_.own_barrier, event.warp, event.lanes, releases(event.ordering));
    has_met_cluster_ = true;
    return pass(cluster_.own_barrier, event.warp, event.lanes);
  }
  if (event.deed == Event::Deed::arrives) {
    const ptx::Opcode& opcode = *machine::instruction_of(*event.frame, *event.step).opcode;
    return arrive(event, event.addresses,
                  !opcode.is(ptx::Op::mbarrier_arrive) || releases(event.ordering));
  }
  for_each_value(event.lanes, event.addresses, [&](Address address, Mask lanes) {
    ClusterOrder::Barrier& barrier = cluster_.memory_barriers[address];
    if (event.deed == Event::Deed::initialises) {
      barrier = {};
    } else if (event.deed == Event::Deed::completes_phase) {
      barrier.complete_phase();
    } else {
      pass(barrier, event.warp, lanes);
    }
  });
}

void BlockOrder::arrive(const WarpEvent& event, const Address* barriers, bool releases_past) {
  for_each_value(event.lanes, barriers, [&](Address address, Mask lanes) {
    arrive_at(cluster_.memory_barriers[address], event.warp, lanes, releases_past);
  });
}

void BlockOrder::arrive_at(ClusterOrder::Barrier& barrier, unsigned warp, Mask lanes,
                           bool releases_past) {
  const Clock past = past_of(warp, lanes);
  if (has_cluster_) {
    barrier.passed.current.merge(past);
    barrier.passed.current.merge(passed_);
  }
  barrier.released.current.merge(releases_past ? past
                                               : joined(warps_[warp], lanes).fenced[to_block]);
}

void BlockOrder::pass(const ClusterOrder::Barrier& barrier, unsigned warp, Mask lanes) {
  passed_.merge(barrier.passed.completed);
  teach(warp, lanes, [&](Knowledge& each) { each.seen.merge(barrier.released.completed); });
}

void BlockOrder::add_to_phase(const machine::BarrierEvent& event, Mask lanes) {
  for_each_lane(lanes, [&](unsigned lane) {
    tick();
    const unsigned thread = thread_of_barrier(event.addresses[lane]);
    LaneTimes times{};
    times[thread % warp_size] = now_;
    const Clock past(grid_->block_bits, {block_, thread / warp_size, 0, 0, &times});
    ClusterOrder::Phases& phases = cluster_.memory_barriers[event.addresses[lane]].released;
    phases.current.merge(past);
    phases.completed.merge(past);
  });
}

// A block that has seen a flag in its memory has outlasted its writer, whatever their fences.
void BlockOrder::signal(const AccessEvent& event, const Site& site) {
  const bool is_own = event.owner == event.state->block->rank;
  if (is_own ? !site.observes : event.kind == AccessEvent::Kind::load) return;
  for_each_value(event.lanes, event.addresses, [&](Address address, Mask lanes) {
    Clock& signal = cluster_.signals[address + machine::shared_of_rank(event.owner)];
    is_own ? passed_.merge(signal) : signal.merge(past_of(event.warp, lanes));
  });
}

Clock BlockOrder::outlasted() const {
  Clock all = passed_;
  for (const WarpOrder& warp : warps_) {
    const Knowledge some = joined(warp, warp.lanes_in_block);
    all.merge(some.seen);
    for (const Clock& found : some.found) all.merge(found);
  }
  return all;
}

// Older code has all threads fence, and after a barrier lets one of them signal. So what a fence
// has begun passes through a barrier too.
void BlockOrder::open_barrier(std::uint32_t number, std::uint32_t warps, bool all) {
  tick();
  Knowledge shared;
  const auto brought = brought_.extract(number);
  if (!brought.empty()) shared = brought.mapped();
  // Warps that have exited count as having come, unless the barrier had enough without them.
  if (all) floor_ = now_;
  if (all && brought.empty() && !knowledge_differs_) return;
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    if (!all && (warps >> warp & 1) == 0) continue;
    shared.merge(joined(warps_[warp], warps_[warp].lanes_in_block));
    if (!all) shared.seen.merge(past_of(warp, warps_[warp].lanes_in_block));
  }
  for_each_lane(warps, [&](unsigned warp) {
    teach(warp, warps_[warp].lanes_in_block, [&](Knowledge& each) { each = shared; });
  });
  if (all) knowledge_differs_ = false;
}

void BlockOrder::fence(const WarpEvent& event) {
  const ptx::Opcode& opcode = *machine::instruction_of(*event.frame, *event.step).opcode;
  // One that is restricted to shared memory counts as a whole one, which may only hide a race.
  const bool is_restricted =
      opcode.scope == ptx::ThreadScope::cluster && !opcode.has(ptx::Modifier::mbarrier_init);
  if (!kernel_->has_strong_write || !(opcode.is(ptx::Op::fence) || is_restricted)) return;
  const Reach farthest = reach_of(event.state->block->grid, event.scope);
  if (has_clocks_ && acquires(event.ordering)) {
    teach(event.warp, event.lanes, [&](Knowledge& each) {
      for (unsigned reach = 0; reach <= farthest; ++reach)
        each.seen.merge(std::exchange(each.found[reach], {}));
    });
  }
  if (!releases(event.ordering)) return;
  const Clock past = past_of(event.warp, event.lanes);
  teach(event.warp, event.lanes,
        [&](Knowledge& each) { std::fill_n(each.fenced.begin(), farthest + 1, past); });
}

Releases* BlockOrder::releases_of(const AccessEvent& event, unsigned reach) {
  const machine::Block& block = *event.state->block;
  if (event.space == Space::global) {
    if (!block.cluster.has_turn) return nullptr;
    if (reach == to_grid) return &grid_->of_grid;
    if (!kernel_->has_narrow_scope) return nullptr;
  }
  if (reach == to_block) return &releases_;
  return reach == to_cluster && has_cluster_ ? &cluster_.releases : nullptr;
}

void BlockOrder::release(const AccessEvent& event, unsigned reach, Releases& releases,
                         const Clock& past) {
  for_each_value(event.lanes, event.addresses, [&](Address address, Mask lanes) {
    address += machine::shared_of_rank(event.owner);
    if (past) return releases[address].merge(past);
    const Clock* last = nullptr;
    for_each_lane(lanes, [&](unsigned lane) {
      const Clock& fenced = warps_[event.warp].lanes[lane].fenced[reach];
      if (fenced && (last == nullptr || *last != fenced))
        releases[address].merge(*(last = &fenced));
    });
  });
}

void BlockOrder::synchronise(const AccessEvent& event, const Site& site) {
  if (has_cluster_ && event.space == Space::shared && !site.is_async) signal(event, site);
  AccessEvent writers = event;
  if (site.opcode->has(ptx::Modifier::cas)) writers.lanes &= ~event.unchanged;
  const bool writes = event.kind != AccessEvent::Kind::load && writers.lanes != 0;
  const Clock past =
      writes && releases(event.ordering) ? past_of(event.warp, writers.lanes) : Clock();
  // CUDA's guide finds the last block by a fence and then a counter, and has no fence after that.
  const bool counts = site.is_atomic && event.unchanged != event.lanes &&
                      site.opcode->has(ptx::Modifier::add, ptx::Modifier::inc, ptx::Modifier::dec);
  const Reach farthest = reach_of(event.state->block->grid, site.scope);
  for (unsigned reach = 0; reach <= farthest; ++reach) {
    Releases* const releases = releases_of(event, reach);
    if (releases == nullptr) continue;
    if (writes && (past || has_clocks_)) release(writers, reach, *releases, past);
    if (!site.observes || releases->empty()) continue;
    for_each_value(event.lanes, event.addresses, [&](Address address, Mask lanes) {
      const auto released = releases->find(address + machine::shared_of_rank(event.owner));
      if (released == releases->end()) return;
      has_acquired_from_grid_ = has_acquired_from_grid_ || reach == to_grid;
      teach(event.warp, lanes, [&](Knowledge& each) {
        const bool at_once = acquires(event.ordering) || (counts && each.fenced[reach]);
        (at_once ? each.seen : each.found[reach]).merge(released->second);
      });
    });
  }
}

}  // namespace samebrot::checks
