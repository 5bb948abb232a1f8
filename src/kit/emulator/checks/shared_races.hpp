// Spares most accesses to shared memory their stamps.
//
// Between two barriers a word is mostly only read, or only touched by one thread. So plain accesses
// are merely marked and listed, and get their stamps once another may clash with one of them.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "checks/races.hpp"

namespace samebrot::checks {

class SharedRaces {
 public:
  SharedRaces(BlockOrder& order, BlockRaces& races) : order_(order), races_(races) {}

  void start_block(KernelSites& sites, std::size_t shared_bytes, bool has_cluster);
  void check(const AccessEvent& event, const Site& site, Spread spread);
  /// False if they must be checked one by one.
  bool put_off(const machine::LoadsEvent& loads, const Site& first, Spread spread);
  /// Before any threads synchronise, other than a whole warp or the whole block.
  void catch_up() {
    if (count_ != 0) stamp_listed();
  }
  /// As the whole block passes a barrier.
  void forget();

 private:
  /// A bit for each of 64 words.
  struct Marks {
    std::uint64_t touched = 0, written = 0;
    /// By several threads, for all that is known.
    std::uint64_t shared = 0;
  };

  /// Whether an access has words that have been touched, and whether it may clash there with an
  /// earlier one or with itself. Each is a word of bits.
  struct Meeting {
    std::uint64_t touched = 0, clashing = 0;
  };

  struct Listed {
    const machine::Warp* warp;
    /// The first's, for those of a LoadsEvent. Only they have a frame, which is the kernel's own.
    const Site* site;
    const machine::Frame* frame;
    const machine::Step* const* steps;
    std::uint32_t count;
    Mask lanes;
    std::uint32_t size;
    Time time;
    AccessEvent::Kind kind;
    /// Its bases start there in `bases_`.
    std::uint32_t first_base;
    machine::LaneAddresses addresses;
  };

  /// Calls visit(marks, bits) for the words of these bytes.
  template <class Visit>
  void for_each_mark(Address first, std::uint64_t bytes, const Visit& visit);
  void widen_marks(Spread spread, std::uint32_t size);
  /// These mark its words. The first takes it to read all that lies between.
  Meeting mark_spread(Spread spread, std::uint32_t size);
  Meeting mark_exactly(const AccessEvent& event);
  /// Whether each lane has lately touched the same bytes.
  [[nodiscard]] bool repeats(const AccessEvent& event) const;
  [[nodiscard]] std::uint64_t parts_of(Spread spread, std::uint32_t size) const;
  Listed& list(const AccessEvent& event, const Site& site);
  void stamp(const AccessEvent& event, const Site& site, Time time);
  void stamp_listed();

  BlockOrder& order_;
  BlockRaces& races_;
  KernelSites* sites_ = nullptr;
  bool has_cluster_ = false;
  Runs runs_;
  std::vector<Marks> marks_;
  /// Those in use lie between these.
  std::size_t lowest_mark_ = 0, end_of_marks_ = 0;
  std::vector<Listed> listed_;
  std::vector<Address> bases_;
  std::uint32_t count_ = 0, bases_used_ = 0;
  /// A bit for each of 64 parts, since a copy may be in flight across barriers.
  std::uint64_t copied_ = 0;
  unsigned part_bits_ = 0;
};

}  // namespace samebrot::checks
