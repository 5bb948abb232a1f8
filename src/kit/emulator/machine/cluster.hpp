// Blocks that run together, on one host thread. Unless a launch has clusters, each block is one.
#pragma once

#include <cstdint>
#include <deque>
#include <string>

#include "machine/block.hpp"

namespace samebrot::machine {

/// After this many, with no store to global memory, a cluster seems to wait for another.
constexpr std::uint32_t polls_of_a_stall = 1024;

struct Cluster {
  enum class Round : std::uint8_t {
    went_on,
    /// It can go on only when every earlier cluster is done.
    needs_turn,
    /// It seems to wait for a later cluster.
    stalled,
    finished,
  };

  explicit Cluster(const Grid& of);
  Cluster(const Cluster&) = delete;
  Cluster& operator=(const Cluster&) = delete;

  void start(std::uint64_t turn);
  void give_turn();
  /// Lets each warp run for a while. Throws Stop.
  Round run_round();

  /// Throws Stop, naming a thread that is not held at a barrier.
  [[noreturn]] void stop_polling(Outcome::Kind kind, const std::string& problem);

  /// A look at global memory that another cluster may change.
  void note_global_poll() {
    ++global_polls;
    ++polls_since_stall;
  }

  /// No other cluster can end a wait for shared memory, but only a stall can prove it endless.
  void note_poll(bool is_global) {
    constexpr std::uint32_t polls_of_a_wait = 1U << 10, polls_of_a_long_wait = 1U << 20;
    if (is_global || (shared_polls >= polls_of_a_wait && grid.has_long_wait))
      return note_global_poll();
    if (++shared_polls == polls_of_a_long_wait) grid.has_long_wait = true;
  }

  void note_store(Warp& warp, Space space) {
    if (space == Space::local) return;
    warp.idle_polls = 0;
    failed_waits = shared_polls = 0;
    if (space != Space::global) return;
    global_polls = 0;
    wrote_global = true;
  }

  const Grid& grid;
  /// Its turn in the launch.
  std::uint64_t number = 0;
  /// By their ranks.
  std::deque<Block> blocks;
  std::string printed;
  /// Whether any thread has arrived at its barrier since that last opened.
  bool has_arrivals = false;
  bool has_turn = false, wants_turn = false, wrote_global = false;
  /// Since the last store to global memory, and to any but local memory.
  std::uint32_t global_polls = 0, failed_waits = 0, shared_polls = 0;
  std::uint32_t polls_since_stall = 0;
  /// One that stores between its polls is most likely at work, so it gets many more.
  std::uint32_t polls_of_a_busy_stall = 1U << 20;
  bool stalled_busily = false;
};

}  // namespace samebrot::machine
