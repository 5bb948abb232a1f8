// A vector clock over all the threads of a launch: for each, the time before which its accesses are
// known to have happened.
//
// It is a tree whose nodes never change, and are shared among clocks. One time may stand for a
// whole warp or block. So a copy costs nothing, and a merge only as much as the two differ.
//
// Where thousands of threads pass locks around, any two clocks differ everywhere. A merge then
// gives the earlier blocks the latest time of any of them, which may hide a race but never invents
// one.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

namespace samebrot::checks {

using Time = std::uint32_t;
using LaneTimes = std::array<Time, 32>;

/// Two clocks that share nodes must not be used by two threads at once.
class Clock {
 public:
  /// What is known of one warp, and of the rest of its block.
  struct Part {
    std::uint64_t block = 0;
    unsigned warp = 0;
    Time of_block = 0, of_warp = 0;
    /// Null if no lane's is later than the warp's.
    const LaneTimes* of_lanes = nullptr;
  };

  Clock() = default;
  /// Clocks that are merged must agree in the bits that a block's number has.
  Clock(unsigned block_bits, const Part& part);
  /// Knows of all that the blocks before this one ever do.
  static Clock before(unsigned block_bits, std::uint64_t block);
  Clock(const Clock& other) noexcept : node_(other.node_) { hold(); }
  Clock(Clock&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  Clock& operator=(Clock other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~Clock() {
    if (node_ != nullptr) let_go();
  }

  explicit operator bool() const { return node_ != nullptr; }
  /// Whether one is a copy of the other.
  bool operator==(const Clock&) const = default;

  /// Without a thread, what holds for all of the block's.
  [[nodiscard]] Time time_of(std::uint64_t block, std::optional<unsigned> thread = {}) const;
  void merge(const Clock& other) {
    if (other.node_ != nullptr && other.node_ != node_) merge_different(other);
  }

 private:
  struct Node;

  explicit Clock(Node* node) : node_(node) {}

  void merge_different(const Clock& other);
  static Clock merged(const Clock& first, const Clock& second, int& nodes_left);
  void hold() const;
  void let_go();

  Node* node_ = nullptr;
};

}  // namespace samebrot::checks
