// Shares a launch's blocks among host threads, so that the result is that of running them in order.
// They go by clusters, which mostly have one block.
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

#include "machine/cluster.hpp"
#include "machine/standstill.hpp"

namespace samebrot::machine {

class Schedule {
 public:
  Schedule(const Grid& grid, unsigned threads);

  /// How many have a use.
  [[nodiscard]] unsigned threads() const { return static_cast<unsigned>(running_.size()); }
  /// `work_on_all_threads` has each of those call work(), with a number of its own.
  Pause resume(const std::function<void()>& work_on_all_threads);
  /// Runs clusters until none is left, or the card is full.
  void work(unsigned thread);
  Outcome finish();

 private:
  static constexpr std::uint64_t no_cluster = UINT64_MAX;

  /// What is left of the `batch_` clusters from `first`.
  struct Share {
    std::uint64_t first = 0, next = 0;
    /// The next cluster, if it has started.
    std::unique_ptr<Cluster> started{};
  };

  std::optional<Share> take(unsigned thread);
  /// False if it must wait for room on the card. May take the cluster away, to set it aside.
  bool run(std::unique_ptr<Cluster>& cluster);
  void set_aside(std::unique_ptr<Cluster> cluster);
  /// Runs those set aside until no more than `most` are left, or the launch should pause.
  std::optional<Pause> run_stalled(std::size_t most);
  void report_standstill();
  /// Counts a Stop as the cluster's end.
  Cluster::Round run_round(Cluster& cluster);
  void fail(std::uint64_t cluster, Stop stop);

  const Grid& grid_;
  std::uint64_t clusters_ = 0, batch_ = 1;
  std::mutex mutex_;
  std::condition_variable turn_moved_;
  std::uint64_t next_ = 0;
  /// For each thread, the first cluster of the batch that it has.
  std::vector<std::uint64_t> running_;
  /// While the card is full, no cluster starts or gets the turn, and the threads leave these.
  bool is_full_ = false;
  std::map<std::uint64_t, Share> left_;
  /// Only the cluster with the turn touches these.
  std::deque<std::unique_ptr<Cluster>> stalled_;
  Standstill standstill_;
  /// Until the next pause.
  std::int64_t polls_left_ = std::int64_t{1} << 20;
  bool has_moved_ = true;
  std::map<std::uint64_t, std::string> printed_;
  /// Clusters after this one are not needed.
  std::atomic<std::uint64_t> first_failed_ = no_cluster;
  Stop failure_;
};

}  // namespace samebrot::machine
