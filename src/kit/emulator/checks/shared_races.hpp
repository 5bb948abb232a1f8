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

  void start_block(KernelSites& sites, std::size_t shared_bytes);
  void check(const AccessEvent& event, const Site& site, Spread spread);
  /// False if they must be checked now, one by one.
  bool put_off(const machine::LoadsEvent& loads, Spread spread);
  /// Before any threads synchronise, other than a whole warp or the whole block.
  void catch_up() {
    if (count_ != 0) stamp_reads();
  }
  /// As the whole block passes a barrier.
  void forget() { count_ = bases_used_ = read_ = written_ = 0; }

 private:
  struct Read {
    const machine::Warp* warp;
    /// Null for those of a LoadsEvent, in the kernel's own frame.
    const Site* site;
    const machine::Frame* frame;
    const machine::Step* const* steps;
    std::uint32_t count;
    Mask lanes;
    std::uint32_t size;
    Time time;
    /// Its bases are the next in `bases_`.
    machine::LaneAddresses addresses;
  };

  [[nodiscard]] std::uint64_t parts_of(const AccessEvent& event, Spread spread) const;
  Read& list(const AccessEvent& event, std::uint64_t parts);
  void stamp(const AccessEvent& event, const Site& site, Time time);
  void stamp_reads();

  BlockOrder& order_;
  BlockRaces& races_;
  KernelSites* sites_ = nullptr;
  Runs runs_;
  std::vector<Read> reads_;
  std::vector<Address> bases_;
  std::size_t count_ = 0, bases_used_ = 0;
  /// A bit for each part. A copy may be in flight across barriers.
  std::uint64_t read_ = 0, written_ = 0, copied_ = 0;
  unsigned part_bits_ = 0;
};

}  // namespace samebrot::checks
