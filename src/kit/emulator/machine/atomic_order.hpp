// A GPU's threads reach their atomics in any order. The emulator's own is that of their numbers,
// and crosscheck asks for others, to see whether a result hangs on it.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>

#include "machine/code.hpp"
#include "machine/program.hpp"

namespace samebrot::machine {

/// Whether the atomics leave the same bits in any order.
bool atomics_commute(const KernelCode& code, bool counts_shared);
/// Nothing if they commute. malloc and a strong store count as ones that do not.
std::optional<OrderedAtomic> find_ordered_atomic(const KernelCode& code);

/// An order for the lanes of a warp, the warps of a block, or the blocks of a grid.
class Order {
 public:
  /// Number 0 is the emulator's own, 1 is its reverse, and the others are shuffled.
  explicit Order(std::uint32_t number);

  [[nodiscard]] bool is_own() const { return is_own_; }
  /// Which of `count` things takes this turn.
  [[nodiscard]] std::uint64_t at(std::uint64_t turn, std::uint64_t count) const {
    return is_own_ ? turn : moved(turn, count);
  }

  /// The same for clusters of so many blocks, of which the card holds fewer.
  [[nodiscard]] std::uint64_t of_cluster(std::uint64_t turn, std::uint64_t count,
                                         unsigned blocks) const {
    if (is_own_) return turn;
    const std::uint64_t run = reach / blocks, start = turn / run * run;
    return start + moved(turn - start, std::min(run, count - start));
  }

 private:
  [[nodiscard]] std::uint64_t moved(std::uint64_t turn, std::uint64_t count) const;

  /// Things change places only within a run of this many. An H100 holds as many blocks of any
  /// kernel at once, so a block may still wait for an earlier one.
  static constexpr unsigned reach = 128;

  bool is_own_;
  std::array<std::uint8_t, reach> places_{};
  /// The commonest count has its answers ready.
  std::array<std::uint8_t, warp_size> lanes_{};
};

}  // namespace samebrot::machine
