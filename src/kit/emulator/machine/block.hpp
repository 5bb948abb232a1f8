// A thread block: warps, which one host thread runs in rounds, and their shared memory.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "machine/atomic_order.hpp"
#include "machine/tiers.hpp"
#include "machine/warp.hpp"

namespace samebrot::machine {

class Reporter;
struct Cluster;

/// What the blocks of a launch have in common.
struct Grid {
  [[nodiscard]] std::uint64_t clusters() const {
    return std::uint64_t{launch.grid[0]} * launch.grid[1] * launch.grid[2] / cluster_blocks;
  }

  const Kernel& kernel;
  const Launch& launch;
  Memory& memory;
  /// Where the blocks of a cooperative launch meet, or 0.
  Address workspace = 0;
  /// Null unless the launch has listeners.
  Reporter* reporter = nullptr;
  Wants wants{};
  Order order{0};
  /// How many blocks a cluster has.
  unsigned cluster_blocks = 1;
  /// The host's, that work on it.
  unsigned threads = 1;
  /// Set once a cluster has polled its shared memory in vain for long. The rest are likely to.
  mutable std::atomic<bool> has_long_wait = false;
};

/// Of the block that has this turn in the launch. A cluster's blocks have theirs in a row.
Extent index_of_block(const Grid& grid, std::uint64_t number);

/// A range of addresses that may be touched, and the host's bytes for them.
struct Window {
  Address first = 0;
  std::uint64_t size = 0;
  std::byte* bytes = nullptr;
  /// Local memory has other bytes for each lane.
  std::size_t lane_stride = 0;
  Space space = Space::global;
  bool read_only = false;
  /// Whether it may be freed, or belong to another thread, by the next access.
  bool is_fleeting = false;
  /// As an AccessEvent has them, for `first`.
  std::uint8_t owner = 0;
  Address told = first;
};

struct Barrier {
  unsigned warps_arrived = 0, warps_waiting = 0;
  /// 0 means all that have not exited.
  unsigned threads_expected = 0;
  /// One bit a warp.
  std::uint32_t waiting = 0;
  /// For a barrier that counts a predicate.
  unsigned trues = 0;
  bool has_false = false;
};

struct Block {
  Block(const Grid& of, Cluster& within, unsigned rank_in_cluster);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;
  ~Block();

  void start(std::uint64_t place_in_grid);
  /// Lets each warp run for a while, and returns false if none could. Throws Stop.
  bool run_round();
  /// Once all of its cluster's threads have exited.
  void end() const;
  /// The first byte of shared memory that it may touch.
  [[nodiscard]] std::uint32_t shared_start() const {
    return code.uses_reserved_shared ? reserved_shared_start : reserved_shared_bytes;
  }
  /// Before that first runs.
  void make_room_for(const NativeCode& native);
  /// When memory may have been freed.
  void forget_windows();

  const Grid& grid;
  const KernelCode& code;
  const Routine& body;
  Cluster& cluster;
  const unsigned rank;
  /// Whether a thread's start takes local memory, or is held to a limit.
  const bool has_stack;
  /// Whether a listener wants its results, and whether one wants anything of each step.
  bool is_followed = false, is_watched = false;
  std::vector<KernelListener*> listeners;
  /// The only one that wants to hear of loads, if it takes them together.
  KernelListener* reader = nullptr;
  std::uint64_t number = 0;
  Extent index{};
  FramePool frames;
  std::vector<Warp> warps;
  unsigned warps_alive = 0;
  std::array<Barrier, all_barriers> barriers;
  /// A bit for each at which a warp has arrived.
  std::uint32_t barriers_in_use = 0;
  /// From offset 0.
  std::vector<std::byte> shared;
  /// The allocations that were touched last, by a hash of the step.
  std::array<Window, 32> recent;
  /// One for each load and store, or none while only the interpreter runs.
  std::vector<OpenWindow> windows;
  /// For the host's code to tell of its accesses.
  std::vector<Address> heard;
  std::vector<LoadsEvent> loads;
  /// One for each routine.
  std::vector<Tier> tiers;
  /// All 0, except while a frame is being packed.
  std::vector<Mask> readers;
  /// How many of the launch's blocks it has stood for.
  std::uint64_t starts = 0;
  /// How often the host's code has been entered, or has gone round a loop.
  std::uint64_t native_work = 0;
  std::uint64_t clock = 0;
  /// Counted only if a listener wants that.
  std::uint64_t instructions = 0;
  /// The one test that a load or a store makes for listeners.
  bool reports_loads = false, reports_stores = false;
  /// Whether any listener hears of plain stores once they are made.
  bool has_late_listener = false;
};

}  // namespace samebrot::machine
