// Follows values that a GPU does not define through a block's registers: those read from unwritten
// memory, or shuffled from a lane that takes no part.
//
// Correct programs copy such values, and even compute with them, and then drop the result. So one
// is reported only when it steers a branch or an address, or when a result leaves the kernel.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <span>
#include <unordered_map>
#include <vector>

#include "checks/tally.hpp"
#include "machine/fragments.hpp"

namespace samebrot::checks {

/// Where a byte or a register has its unknown bits from. The lowest bit says whether they have been
/// computed with.
using Cause = std::uint16_t;
inline constexpr Cause is_known = 0, never_written = 1, computed_bit = 1;

class UnknownValues {
 public:
  explicit UnknownValues(Tally& tally) : tally_(tally) {}

  void start_launch();
  void start_block();

  /// For a read of bytes that have never been written.
  Cause cause_of_read(const AccessEvent& event, const Site& site, Address address);
  /// Of each byte that a lane loads, or gives a plain store.
  void load(const AccessEvent& event, unsigned lane, std::span<const Cause> bytes);
  void stored(const AccessEvent& event, unsigned lane, std::span<Cause> bytes);
  /// Of a texel that a lane reads.
  void sample(const AccessEvent& event, unsigned lane, std::span<const Cause> bytes);
  /// Whether any lane gives a plain store anything unknown.
  bool stores_any(const AccessEvent& event);

  void step(const WarpEvent& event);
  void exchange(const machine::BarrierEvent& event);
  /// `deed` is as in "branches on".
  void use(const WarpEvent& event, unsigned lane, Cause cause, const char* deed);

 private:
  struct Register {
    Mask lanes = 0;
    std::array<std::uint64_t, warp_size> bits{};
    std::array<Cause, warp_size> causes{};

    void set(unsigned lane, std::uint64_t unknown, Cause cause);
  };

  struct WarpValues {
    /// By where their values are. The filter saves most searches.
    std::unordered_map<const std::byte*, Register> registers;
    std::bitset<1024> filter;
    /// What the lanes have brought to a shuffle or a vote.
    Register offered;
  };

  struct Source {
    const Site* site = nullptr;
    /// Generic for a shuffle.
    Space space = Space::generic;
    Address address = 0;
  };

  Cause cause_of(const Source& source, Address variable);
  /// Null if none of these lanes has anything unknown in it.
  Register* find(const WarpEvent& event, std::int32_t at, Mask lanes);
  Register& hold(const WarpEvent& event, std::int32_t at);
  void use_operand(const WarpEvent& event, std::int32_t at, const char* deed);
  void act(const WarpEvent& event);
  void act_atomically(const WarpEvent& event);
  void offer(const WarpEvent& event);
  void multiply(const WarpEvent& event, const machine::FragmentProduct& product);
  void compute(const WarpEvent& event);

  Tally& tally_;
  std::array<WarpValues, warp_size> warps_;
  std::vector<Source> sources_;
  std::map<std::pair<const Site*, Address>, Cause> causes_;
};

}  // namespace samebrot::checks
