// Shares a launch's blocks among host threads, so that the result is that of running them in order.
//
// Blocks run side by side until one comes to an atomic or volatile access whose order could show.
// It then waits for its turn, which comes when every earlier block is done. A block that has the
// turn and seems to wait for a later one is set aside, and those run in rotation at the end, or
// once they fill the card. If that goes on for long, or gets nowhere, the launch pauses: it may be
// waiting for the host or for another launch.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "machine/block.hpp"
#include "machine/standstill.hpp"

namespace samebrot::machine {

class Schedule {
 public:
  Schedule(const Grid& grid, unsigned threads);

  /// How many have a use.
  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(running_.size()); }
  /// `work_on_all_threads` has each of those call work(), with a number of its own.
  Pause resume(const std::function<void()>& work_on_all_threads);
  /// Runs blocks until none is left, or the card is full.
  void work(unsigned thread);
  Outcome finish();

 private:
  static constexpr std::uint64_t no_block = UINT64_MAX;

  /// What is left of the `batch_` blocks from `first`.
  struct Share {
    std::uint64_t first = 0, next = 0;
    /// The next block, if it has started.
    std::unique_ptr<Block> started{};
  };

  std::optional<Share> take(unsigned thread);
  /// False if it must wait for room on the card. May take the block away, to set it aside.
  bool run(std::unique_ptr<Block>& block);
  void set_aside(std::unique_ptr<Block> block);
  /// Runs those set aside until no more than `most` are left, or the launch should pause.
  std::optional<Pause> run_stalled(std::size_t most);
  void report_standstill();
  /// Counts a Stop as the block's end.
  Block::Round run_round(Block& block);
  void fail(std::uint64_t block, Stop stop);

  const Grid& grid_;
  std::uint64_t blocks_ = 0, batch_ = 1;
  std::mutex mutex_;
  std::condition_variable turn_moved_;
  std::uint64_t next_ = 0;
  /// For each thread, the first block of the batch that it has.
  std::vector<std::uint64_t> running_;
  /// While the card is full, no block starts or gets the turn, and the threads leave these.
  bool is_full_ = false;
  std::map<std::uint64_t, Share> left_;
  /// Only the block with the turn touches these.
  std::deque<std::unique_ptr<Block>> stalled_;
  Standstill standstill_;
  /// Until the next pause.
  std::int64_t polls_left_ = std::int64_t{1} << 20;
  bool has_moved_ = true;
  std::map<std::uint64_t, std::string> printed_;
  /// Blocks after this one are not needed.
  std::atomic<std::uint64_t> first_failed_ = no_block;
  Stop failure_;
};

}  // namespace samebrot::machine
