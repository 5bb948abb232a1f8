// What one of the host's threads has lately touched, and has yet to add to its launch's Footprint.
// Marks here take no atomic instruction.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "checks/footprint.hpp"

namespace samebrot::checks {

class FootprintNotes {
 public:
  void start(Footprint& of_launch) { footprint_ = &of_launch; }

  /// A plain store is added before it is made.
  void add(Touch touch, std::span<const Run> runs, const Site& site);
  /// Each lane has read `reach` more bytes than the event says, the last of them at the site
  /// `last`.
  void add_reads(const AccessEvent& event, std::uint64_t reach, const Site& site, const Site& last);
  /// It sees only what has been shown, or handed in.
  bool has_written(const Run& run) { return footprint_->has_written(run, arena_); }

  void show_writes(std::span<const Run> runs, const Site& site);
  void hand_in();
  /// Once the Footprint has been taken.
  void clear() {
    arena_.clear();
    thin_notes_ = 0;
  }

 private:
  struct Note {
    /// The page's address plus the Touch.
    Address key = 0;
    Footprint::Use* use = nullptr;
    /// As the Use has them.
    const Site* site = nullptr;
    bool has_other_site = false;
    /// A bit for each word of `bytes` that is not 0.
    std::uint64_t words = 0;
    PageBits bytes{};
  };

  Note& note_for(Touch touch, Address address, const Site& site, const Site& last);
  /// The second is not inline.
  void add_range(Touch touch, Address first, std::uint64_t count, const Site& site,
                 const Site& last);
  void add_rest(Touch touch, Address first, std::uint64_t count, const Site& site,
                const Site& last);
  /// Scattered accesses to a large buffer would hand in each word by itself.
  void grow_if_crowded();
  void turn_to(Note& note, Address key, const Site& site);
  static void add_site(Note& note, const Site& site);
  void hand_in(Note& note);

  Footprint* footprint_ = nullptr;
  Arena arena_;
  unsigned note_bits_ = 9;
  std::vector<Note> notes_ = std::vector<Note>(std::size_t{1} << note_bits_);
  /// How many have had to make way with hardly anything in them.
  std::size_t thin_notes_ = 0;
  std::vector<Note*> in_use_;
};

}  // namespace samebrot::checks
