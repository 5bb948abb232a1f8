// Data races among the threads of one launch, in shared and global memory.
//
// Each word keeps up to three stamps. A new access is compared with them, and takes the place of
// those that happen before it. Of many readers, or many atomics, the two that lie farthest apart
// are kept: whatever is ordered after both by barriers is ordered after the rest.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <unordered_map>
#include <vector>

#include "checks/happens_before.hpp"
#include "checks/page_stamps.hpp"
#include "checks/runs.hpp"

namespace samebrot::checks {

class Tally;

/// Two accesses that nothing orders.
struct Race {
  struct Party {
    const Site& site;
    std::uint64_t block;
    unsigned thread;
    bool writes, is_in_flight;
  };

  Address address;
  Party later, earlier;
  bool is_too_narrow;
};

/// In race_reports.cpp.
void note_race(Tally& tally, const AccessEvent& event, const Race& race);

/// The stamps of a block's shared memory.
using SharedStamps = std::array<std::vector<Stamp>, stamps_in_a_word>;

class BlockRaces {
 public:
  /// `shared` has an entry for each block of the cluster.
  BlockRaces(BlockOrder& order, Tally& tally, Arena& arena, std::vector<SharedStamps>& shared,
             unsigned rank)
      : order_(order), tally_(tally), arena_(arena), shared_(shared), rank_(rank) {}

  /// After the order's own start.
  void start(const KernelSites& sites, const GridOrder& grid, PageTable<PageStamps>& pages,
             std::size_t shared_bytes, bool has_cluster);
  void end();

  /// Comes before the checks of an event's runs.
  void begin(const AccessEvent& event, const Site& site, Time time);
  /// Whether it must hear of each load as that is made.
  [[nodiscard]] bool minds_loads() const { return sites_->has_swap; }
  /// In race_shortcuts.cpp. `bytes` are those of the address `first`, or of offset 0.
  void check_global(std::span<const Run> runs, Address first, std::byte* bytes);
  void check_shared(std::span<const Run> runs, std::byte* bytes);
  /// A thread's asynchronous copy has ended. It counts as an access that `waiter`, of this block,
  /// makes now, or else as one that was made when it began.
  void land(unsigned owner, std::uint32_t offset, std::uint32_t size, unsigned thread,
            std::optional<unsigned> waiter);

 private:
  /// The word at which a run is being checked.
  struct Word {
    const Run& run;
    Address address;
    const std::byte* bytes;
    std::size_t index;
  };
  using Stamps = std::array<Stamp, stamps_in_a_word>;

  /// Lanes that have stored a word's value, or seen it by a strong read, and so are ordered after
  /// the other writes of that value, though their stamps may not say so.
  struct Witness {
    std::uint32_t value = 0;
    Mask lanes = 0;
    Time time = 0;
  };

  /// A warp's last plain loads, in a kernel with a compare-and-swap.
  struct Load {
    const Site* site = nullptr;
    Mask lanes = 0;
    std::array<Address, warp_size> addresses{};
  };

  /// For any runs, in one of the ways below.
  void check_runs(std::span<const Run> runs, Address first, std::byte* bytes);
  void note_guesses();
  template <class Visit>
  void for_each_word(const Run& run, std::byte* bytes, const Visit& visit);
  [[nodiscard]] Stamps stamps_at(std::size_t index) const;
  void give_words(unsigned slot);
  void put(unsigned slot, std::size_t index, Stamp stamp);
  [[nodiscard]] bool adds_nothing(const Stamps& old, Stamp own) const;
  /// With `for_sector`, only if that holds for the threads that follow each too.
  template <bool for_sector>
  [[nodiscard]] bool is_before(Stamp old, Stamp own) const;
  [[nodiscard]] bool is_farther(Stamp own, Stamp first, Stamp second) const;
  /// These deal with the commonest cases, and return false for any other. put(slot, stamp) changes
  /// the word or the sector.
  bool touch_alone(const Run& run);
  template <bool for_sector, class Put>
  bool touch_plainly(const Stamps& old, Stamp own, const Put& put) const;
  template <class Put>
  bool touch_again(const Stamps& old, Stamp own, const Put& put) const;
  [[nodiscard]] bool is_awaited_copy(Stamp old, const Run& run) const;
  bool touch_within_warp(const Run& run);
  bool touch_sector(const Run& run, const PageStamps::Sector& sector);
  [[nodiscard]] Stamp stamp_of(unsigned lane) const;
  [[nodiscard]] bool is_lone_and_whole(const Run& run) const;
  void touch_word(const Word& word, Stamp own);
  void touch(const Run& run, std::byte* bytes);
  /// Whole sectors that nothing has touched, or nothing but each word's own thread. It takes those
  /// off the front of the run.
  void touch_own_sectors(Run& run);
  void touch_page(Run run, std::byte* bytes);
  /// Points `rows_` at its words.
  void open_sector(Address address, const PageStamps::Sector& sector);
  [[nodiscard]] bool adds_nothing_to_page(Run run) const;
  /// Calls check(part, its bytes) for parts whose lanes all do the same, to different bytes.
  template <class Check>
  void for_each_part(const Run& run, std::byte* bytes, const Check& check);
  void compare(const Word& word, Stamps stamps, Stamp own);
  /// In race_pardons.cpp. Returns those of the `clashing` that turn out to happen before it. A bit
  /// stands for each.
  unsigned judge(const Word& word, const Stamps& stamps, Stamp own, unsigned ordered,
                 unsigned clashing);
  /// False if there is no room for it, or no need.
  bool add(Stamps& stamps, Stamp own) const;

  [[nodiscard]] Stamp moment_at(Time time, bool is_private) const;
  [[nodiscard]] std::uint64_t block_of(Stamp stamp) const;
  [[nodiscard]] Time time_of(Stamp stamp) const;
  [[nodiscard]] unsigned thread_at(Stamp stamp, unsigned byte) const;
  /// Those of their common bytes at which `old` does not happen before `own`.
  [[nodiscard]] unsigned unordered_bytes(Stamp old, Stamp own) const;
  [[nodiscard]] bool are_in_scope(Stamp old) const;
  [[nodiscard]] bool passes_data(Stamp old, Stamp own) const;
  [[nodiscard]] bool is_silent(const Word& word, Stamp own) const;
  void store_early(const Run& run, std::byte* bytes) const;
  void add_witness(const Word& word, Stamp own, Mask lanes);
  [[nodiscard]] bool has_witness(const Word& word, Stamp own) const;

  BlockOrder& order_;
  Tally& tally_;
  Arena& arena_;
  std::vector<SharedStamps>& shared_;
  unsigned rank_;
  const KernelSites* sites_ = nullptr;
  PageTable<PageStamps>* pages_ = nullptr;
  unsigned time_bits_ = 0;
  bool has_cluster_ = false;
  /// The moment in shared memory at which this block's time began.
  std::uint32_t shared_start_ = 1;
  /// By the word's address and the warp.
  std::unordered_map<std::uint64_t, Witness> witnesses_;
  bool has_lost_witness_ = false;
  std::vector<std::array<Load, 4>> loads_;

  // Of the access that is being checked.
  const AccessEvent* event_ = nullptr;
  const Site* site_ = nullptr;
  /// Shared memory is private unless a cluster has several blocks.
  bool is_shared_ = false, is_private_ = false;
  /// The lanes whose compare-and-swap has failed, and so has only read.
  Mask failed_ = 0;
  /// Its stamp but for the lane and the bytes, and the least that still counts.
  Stamp common_ = 0, least_ = 0;
  /// The stamps of this block that happen before all its threads' accesses: the least, and how far
  /// they reach.
  Stamp settled_ = 0, settled_span_ = 0;
  /// The moments from `settled_` on at which its whole warp has met.
  Stamp warp_span_ = 0;
  bool is_plain_ = false, stores_early_ = false;
  /// The bits of a stamp that tell its thread from all others.
  Stamp identity_ = 0;
  PageStamps* page_ = nullptr;
  std::array<Stamp*, stamps_in_a_word> rows_{};
  /// In global memory: the sector that is open, and those of its rows that are mere copies.
  Address sector_ = 0;
  unsigned copied_rows_ = 0;
  std::array<SectorWords, stamps_in_a_word> copies_{};
};

inline void BlockRaces::put(unsigned slot, std::size_t index, Stamp stamp) {
  if ((copied_rows_ >> slot & 1U) != 0) [[unlikely]]
    give_words(slot);
  std::atomic_ref(rows_[slot][index]).store(stamp, std::memory_order_relaxed);
}

// All other blocks are equally far.
inline bool BlockRaces::is_farther(Stamp own, Stamp first, Stamp second) const {
  const Stamp span = (first ^ second) & identity_, distance = (first ^ own) & identity_;
  return span <= stamp::threads && span < distance && span < (span ^ distance);
}

}  // namespace samebrot::checks
