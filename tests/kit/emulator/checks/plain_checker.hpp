// Happens-before as a textbook has it: a whole vector clock for each thread, and every access kept.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "machine/events.hpp"

namespace samebrot::checks::test {

/// Two source lines, the lower first.
using LinePair = std::pair<std::uint64_t, std::uint64_t>;

class PlainChecker final : public machine::KernelListener {
 public:
  static constexpr unsigned blocks = 3, threads_in_block = 64, threads = blocks * threads_in_block;

  /// The blocks are one cluster, or else nothing has a cluster's scope.
  explicit PlainChecker(bool is_cluster);

  std::set<LinePair> races;

 private:
  using Clock = std::array<unsigned, threads>;

  struct Thread {
    Clock seen{};
    /// For the block's scope, and for the device's.
    std::array<Clock, 2> found{}, fenced{};
  };

  struct Access {
    unsigned thread, time;
    bool writes;
    ptx::ThreadScope scope;
    std::uint64_t line;
  };

  void accessed(const machine::AccessEvent& event) override;
  void fenced(const machine::WarpEvent& event) override;
  void met_barrier(const machine::BarrierEvent& event) override;
  void barrier_opens(std::uint32_t number, std::uint32_t warps, bool all) override;
  void cluster_barrier_opens() override { opened_ = arrived_; }
  void meet(const std::vector<unsigned>& team);
  void synchronise(const machine::AccessEvent& event, unsigned lane);

  bool is_cluster_;
  Clock arrived_{}, opened_{};
  std::vector<Thread> threads_{threads};
  /// A byte of shared memory is known by its block too.
  std::map<std::pair<std::uint64_t, machine::Address>, std::vector<Access>> history_;
  /// By the block, or `blocks` for the device, and the address.
  std::map<std::pair<std::uint64_t, machine::Address>, Clock> released_;
  std::uint64_t latest_block_ = 0;
};

}  // namespace samebrot::checks::test
