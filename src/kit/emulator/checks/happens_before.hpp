// Which accesses of a launch happen before which, under PTX's memory model.
//
// Each block has its own time, which moves on when any of its threads synchronises. Most kernels
// have only barriers, and then a time for the block and one for each warp say it all. Fences,
// atomics and barriers of some warps pass Clocks on.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
#include <vector>

#include "checks/clock.hpp"
#include "checks/sites.hpp"
#include "machine/cluster.hpp"

namespace samebrot::checks {

/// How far a fence or an access reaches.
enum Reach : std::uint8_t { to_block, to_cluster, to_grid, reaches };

/// What has been released to each word, by and for the threads of one block, cluster or grid.
using Releases = std::unordered_map<Address, Clock>;

/// What the blocks of a launch share. Only the one that has the turn touches its releases.
struct GridOrder {
  explicit GridOrder(const machine::Extent& grid);

  /// Between them they have 32. Blocks whose numbers differ only above these bits count as one.
  unsigned block_bits = 0, time_bits = 0;
  Releases of_grid;
  /// How often lanes that knew different things have released together.
  std::uint64_t joins = 0;
};

/// What the blocks of a cluster share.
struct ClusterOrder {
  struct Phases {
    Clock current, completed;
  };

  /// What a barrier makes visible, and all that came before it. They differ after a relaxed
  /// arrival.
  struct Barrier {
    void complete_phase();

    Phases released, passed;
  };

  void clear();

  Releases releases;
  /// All that came before the strong writes to each word of another block's memory.
  Releases signals;
  std::unordered_map<Address, Barrier> memory_barriers;
  Barrier own_barrier;
};

Reach reach_of(const machine::Grid& grid, ptx::ThreadScope scope);

class BlockOrder {
 public:
  explicit BlockOrder(ClusterOrder& cluster) : cluster_(cluster) {}

  void start(GridOrder& grid, const KernelSites& kernel, std::uint64_t block, unsigned threads,
             bool has_cluster);
  /// Lets go of all clocks, while the block still has its turn.
  void end();

  [[nodiscard]] std::uint64_t block() const { return block_; }
  /// The time of an access that is made now.
  Time stamp() {
    has_stamped_ = true;
    return now_;
  }
  [[nodiscard]] Time now() const { return now_; }
  /// Every thread of the block knows of all of its accesses before this.
  [[nodiscard]] Time floor() const { return floor_; }
  [[nodiscard]] Time floor_of(unsigned warp) const { return warps_[warp].floor; }
  /// Whether the warp knows no more than its own threads' accesses and the block's floor.
  [[nodiscard]] bool is_plain(unsigned warp) const {
    return !has_clocks_ && warps_[warp].last_meeting <= floor_ && now_ != last_time_;
  }

  /// Whether `thread`, of this block, knows of the access that `other` of `block` made at `time`.
  [[nodiscard]] bool knows(unsigned thread, std::uint64_t block, unsigned other, Time time) const {
    const WarpOrder& warp = warps_[thread / warp_size];
    if (block == block_) {
      // Once the times have run out, nothing more can be said.
      if (time < floor_ || other == thread || time == last_time_) return true;
      if (other / warp_size == thread / warp_size && time < warp.last_meeting &&
          (time < warp.floor || time < warp.pairs[thread % warp_size][other % warp_size]))
        return true;
    }
    if (!has_clocks_) return false;
    const Clock& seen = warp.lanes[thread % warp_size].seen;
    // The words of a run mostly have stamps of one block.
    if (seen != asked_.clock || block != asked_.block) asked_ = {seen, block, seen.time_of(block)};
    if (time < asked_.time) return true;
    const Time known = seen.time_of(block, other);
    return time < known || known == last_time_;
  }

  [[nodiscard]] bool know_alike(unsigned warp, Mask lanes) const {
    const std::array<Knowledge, warp_size>& all = warps_[warp].lanes;
    const Clock& first = all[first_lane(lanes)].seen;
    bool are_alike = true;
    for_each_lane(lanes, [&](unsigned lane) { are_alike = are_alike && all[lane].seen == first; });
    return are_alike;
  }
  /// Whether it may know that the other blocks of its cluster run.
  [[nodiscard]] bool has_heard_of_cluster() const {
    return has_met_cluster_ || has_acquired_from_grid_;
  }
  /// Whether any of its threads has waited for this access, though that may not make it visible.
  [[nodiscard]] bool has_passed(std::uint64_t block, unsigned thread, Time time) const {
    return time < passed_.time_of(block, thread);
  }
  /// All that any of its threads has waited for.
  [[nodiscard]] Clock outlasted() const;

  void meet(const machine::BarrierEvent& event);
  /// The cluster's barrier waits for an exit as for an arrival.
  void leave(const WarpEvent& event) {
    arrive_at(cluster_.own_barrier, event.warp, event.lanes, true);
  }
  void open_barrier(std::uint32_t number, std::uint32_t warps, bool all);
  /// An arrival at an mbarrier, which an asynchronous copy may make for its thread.
  void arrive(const WarpEvent& event, const Address* barriers, bool releases_past = true);
  /// The copies that these lanes have seen end become part of the phase that they pass.
  void add_to_phase(const machine::BarrierEvent& event, Mask lanes);
  void fence(const WarpEvent& event);
  /// For an access that is atomic or volatile, once it has its stamp.
  void synchronise(const AccessEvent& event, const Site& site);

 private:
  struct Knowledge {
    void merge(const Knowledge& other);
    bool operator==(const Knowledge&) const = default;

    Clock seen;
    /// What relaxed reads have found, which a fence of that reach would acquire.
    std::array<Clock, reaches> found;
    /// What relaxed writes pass on, since a fence of that reach.
    std::array<Clock, reaches> fenced;
  };

  struct WarpOrder {
    Mask lanes_in_block = 0;
    /// When all of its lanes last met, and when any did.
    Time floor = 0, last_meeting = 0;
    /// What each lane knows of each other one. All are 0 until some meet without the rest.
    std::array<LaneTimes, warp_size> pairs{};
    bool has_pairs = false;
    /// Those who met last, so that they need not again while nothing has changed.
    std::array<Mask, warp_size> teams{};
    Mask with_teams = 0;
    std::array<Knowledge, warp_size> lanes;
  };

  void tick();
  bool is_tangled();
  void meet_in_warp(const machine::BarrierEvent& event);
  void arrive_at(ClusterOrder::Barrier& barrier, unsigned warp, Mask lanes, bool releases_past);
  void pass(const ClusterOrder::Barrier& barrier, unsigned warp, Mask lanes);
  void signal(const AccessEvent& event, const Site& site);
  void meet_as_team(WarpOrder& warp, Mask team) const;
  /// All that these lanes have done or know of.
  Clock past_of(unsigned warp, Mask lanes);
  Knowledge joined(const WarpOrder& warp, Mask lanes) const;
  /// Calls change(knowledge) for each of the lanes, or copies the result of the one before.
  template <class Change>
  void teach(unsigned warp, Mask lanes, const Change& change);
  /// Null if no thread can read what is released there.
  Releases* releases_of(const AccessEvent& event, unsigned reach);
  void release(const AccessEvent& event, unsigned reach, Releases& releases, const Clock& past);

  ClusterOrder& cluster_;
  GridOrder* grid_ = nullptr;
  const KernelSites* kernel_ = nullptr;
  std::uint64_t block_ = 0;
  Time now_ = 0, floor_ = 0, last_time_ = 0;
  bool has_stamped_ = false, has_clocks_ = false, has_acquired_from_grid_ = false;
  /// Whether some threads have learnt what others have not.
  bool knowledge_differs_ = false;
  std::vector<WarpOrder> warps_;
  /// What warps have brought that do not wait, by the barrier.
  std::map<std::uint32_t, Knowledge> brought_;
  /// What had come before the barriers and flags that its threads have waited for, in a cluster.
  Clock passed_;
  bool has_cluster_ = false, has_met_cluster_ = false;
  Releases releases_;
  mutable struct {
    Clock clock;
    std::uint64_t block = 0;
    Time time = 0;
  } asked_;
};

}  // namespace samebrot::checks
