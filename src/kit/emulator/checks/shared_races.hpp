// Spares most reads of shared memory their stamps.
//
// Between two barriers a part of it is mostly only read, or only written. So reads of a part that
// has not been written are merely listed, and get their stamps if a write follows after all.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checks/races.hpp"

namespace samebrot::checks {

class SharedRaces {
 public:
  SharedRaces(BlockOrder& order, BlockRaces& races) : order_(order), races_(races) {}

  void start_block(std::size_t shared_bytes);
  void check(const AccessEvent& event, const Site& site, Spread spread);
  /// Before any threads synchronise, other than a whole warp or the whole block.
  void catch_up() {
    if (count_ != 0) stamp_reads();
  }
  /// As the whole block passes a barrier.
  void forget() { count_ = read_ = written_ = 0; }

 private:
  struct Read {
    const machine::Warp* warp;
    const Site* site;
    Mask lanes;
    std::uint32_t size;
    Time time;
    std::array<std::uint32_t, warp_size> offsets;
  };

  void stamp(const AccessEvent& event, const Site& site, Time time);
  void stamp_reads();

  BlockOrder& order_;
  BlockRaces& races_;
  Runs runs_;
  std::vector<Read> reads_;
  std::size_t count_ = 0;
  /// A bit for each part. A copy may be in flight across barriers.
  std::uint64_t read_ = 0, written_ = 0, copied_ = 0;
  unsigned part_bits_ = 0;
};

}  // namespace samebrot::checks
