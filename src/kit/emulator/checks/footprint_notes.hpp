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
  void add(Touch touch, std::span<const Run> runs, const Site& site) {
    for (const Run& run : runs) add(touch, run.first, run.bytes, site);
  }
  void add(Touch touch, const AccessEvent& event, const Site& site);
  /// It sees only what has been shown, or handed in.
  bool has_written(const Run& run) { return footprint_->has_written(run, arena_); }

  void show_writes(std::span<const Run> runs, const Site& site);
  void hand_in();
  /// Once the Footprint has been taken.
  void clear() { arena_.clear(); }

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

  /// They are in one page.
  void add(Touch touch, Address first, std::uint64_t count, const Site& site) {
    Note& note = note_for(touch, first, site);
    for_each_bit_word(first % page_bytes, count, [&](std::uint64_t word, std::uint64_t bits) {
      note.bytes[word] |= bits;
      note.words |= std::uint64_t{1} << word;
    });
  }

  Note& note_for(Touch touch, Address address, const Site& site) {
    constexpr std::uint64_t scrambler = 0x9E37'79B9'7F4A'7C15;
    const Address key = address / page_bytes * page_bytes + static_cast<Address>(touch);
    Note& note = notes_[(key >> 12U ^ key << 20U) * scrambler >> (64 - note_bits)];
    if (note.key != key) [[unlikely]]
      turn_to(note, key, site);
    if (note.site != &site && (!note.has_other_site || site.is_strong() || site.guesses)) [[unlikely]]
      add_site(note, site);
    return note;
  }

  void turn_to(Note& note, Address key, const Site& site);
  static void add_site(Note& note, const Site& site);
  void hand_in(Note& note);

  static constexpr unsigned note_bits = 9;

  Footprint* footprint_ = nullptr;
  Arena arena_;
  std::vector<Note> notes_ = std::vector<Note>(std::size_t{1} << note_bits);
  std::vector<Note*> in_use_;
};

}  // namespace samebrot::checks
