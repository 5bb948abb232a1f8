// Shares a launch's blocks among host threads, so that the result is that of running them in order.
//
// Blocks run side by side until one comes to an atomic or volatile access whose order could show.
// It then waits for its turn, which comes when every earlier block is done. A block that has the
// turn and seems to wait for a later one is set aside, and those run in rotation at the end, or
// once they fill the card.
#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "machine/block.hpp"

namespace samebrot::machine {

class Schedule {
 public:
  Schedule(const Grid& grid, unsigned threads);

  [[nodiscard]] std::uint64_t blocks() const { return blocks_; }
  /// Runs blocks until none is left. Each host thread calls it with a number of its own.
  void work(unsigned thread);
  /// Once all those calls have returned.
  Outcome finish();

 private:
  static constexpr std::uint64_t no_block = UINT64_MAX;

  /// The first of the thread's next `batch_` blocks.
  std::optional<std::uint64_t> take(unsigned thread);
  /// May take the block away, to set it aside.
  void run(std::unique_ptr<Block>& block);
  /// Runs those set aside until no more than `most` are left.
  void run_stalled(std::size_t most);
  void report_standstill(bool card_is_full);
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
  /// Only the block with the turn touches these.
  std::deque<std::unique_ptr<Block>> stalled_;
  std::map<std::uint64_t, std::string> printed_;
  /// Blocks after this one are not needed.
  std::atomic<std::uint64_t> first_failed_ = no_block;
  Stop failure_;
};

}  // namespace samebrot::machine
