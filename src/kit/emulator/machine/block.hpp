// A thread block: warps, which one host thread runs in rounds, and their shared memory.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "machine/atomic_order.hpp"
#include "machine/warp.hpp"

namespace samebrot::machine {

class Reporter;

/// What the blocks of a launch have in common.
struct Grid {
  const Kernel& kernel;
  const Launch& launch;
  Memory& memory;
  /// Where the blocks of a cooperative launch meet, or 0.
  Address workspace = 0;
  /// Null unless the launch has listeners.
  Reporter* reporter = nullptr;
  Wants wants{};
  Order order{0};
};

/// Of the block that has this turn in the launch.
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
};

struct Barrier {
  unsigned warps_arrived = 0;
  /// 0 means all that have not exited.
  unsigned threads_expected = 0;
  /// One bit a warp.
  std::uint32_t waiting = 0;
  /// For a barrier that counts a predicate.
  unsigned threads = 0, trues = 0;
};

/// After this many, with no store to global memory, a block seems to wait for another.
constexpr std::uint32_t polls_of_a_stall = 1024;

struct Block {
  enum class Round : std::uint8_t {
    went_on,
    /// It can go on only when every earlier block is done.
    needs_turn,
    /// It seems to wait for a later block.
    stalled,
    finished,
  };

  explicit Block(const Grid& of);
  Block(const Block&) = delete;
  Block& operator=(const Block&) = delete;

  void start(std::uint64_t place_in_grid);
  void give_turn();
  /// Lets each warp run for a while. Throws Stop.
  Round run_round();

  /// Throws Stop, naming a thread that is not held at a barrier.
  [[noreturn]] void stop_polling(Outcome::Kind kind, const std::string& problem);

  /// A look at global memory that another block may change.
  void note_global_poll() {
    ++global_polls;
    ++polls_since_stall;
  }

  void note_store(Warp& warp, Space space) {
    if (space == Space::local) return;
    warp.idle_polls = 0;
    failed_waits = 0;
    if (space != Space::global) return;
    global_polls = 0;
    wrote_global = true;
  }

  const Grid& grid;
  const KernelCode& code;
  std::vector<KernelListener*> listeners;
  std::uint64_t number = 0;
  Extent index{};
  FramePool frames;
  std::vector<Warp> warps;
  unsigned warps_alive = 0;
  std::array<Barrier, 16> barriers;
  /// From address 0.
  std::vector<std::byte> shared;
  /// The allocations that were touched last, by a hash of the step.
  std::array<Window, 32> recent;
  std::string printed;
  std::uint64_t clock = 0;
  /// Counted only if a listener wants that.
  std::uint64_t instructions = 0;
  bool has_turn = false, wants_turn = false, wrote_global = false;
  /// Since the last store to global memory, and to any but local memory.
  std::uint32_t global_polls = 0, failed_waits = 0;
  std::uint32_t polls_since_stall = 0;
  /// A block that stores between its polls is most likely at work, so it gets many more.
  std::uint32_t polls_of_a_busy_stall = 1U << 20;
  bool stalled_busily = false;
  /// The one test that a load or a store makes for listeners.
  bool reports_loads = false, reports_stores = false;
  /// Whether any listener hears of plain stores once they are made.
  bool has_late_listener = false;
};

}  // namespace samebrot::machine
