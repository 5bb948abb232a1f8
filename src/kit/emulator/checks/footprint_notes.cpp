#include "checks/footprint_notes.hpp"

#include <bit>

namespace samebrot::checks {

void FootprintNotes::add(Touch touch, const AccessEvent& event, const Site& site) {
  if (event.addresses.stride != event.size && event.size <= 32) {
    // Each lane is aligned, so its bits are in one word.
    const std::uint64_t bits = UINT64_MAX >> (64 - event.size);
    Address page = 1;
    Note* note = nullptr;
    std::uint64_t words = 0;
    for_each_range(event, [&](Address first, std::uint32_t) {
      if ((first ^ page) >= page_bytes) {
        if (note != nullptr) note->words |= std::exchange(words, 0);
        note = &note_for(touch, page = first, site);
      }
      note->bytes[first % page_bytes / 64] |= bits << first % 64;
      words |= std::uint64_t{1} << first / 64 % 64;
    });
    note->words |= words;
    return;
  }
  for_each_range(event, [&](Address first, std::uint64_t bytes) {
    const std::uint64_t room = page_bytes - first % page_bytes;
    add(touch, first, std::min(bytes, room), site);
    if (bytes > room) add(touch, first + room, bytes - room, site);
  });
}

void FootprintNotes::turn_to(Note& note, Address key, const Site& site) {
  note.key == 0 ? in_use_.push_back(&note) : hand_in(note);
  note.key = key;
  note.use = &footprint_->use_of(static_cast<Touch>(key % page_bytes), key, site, arena_);
  note.site = note.use->site;
  note.has_other_site = false;
}

void FootprintNotes::add_site(Note& note, const Site& site) {
  const Site* const other = note.use->other_site.load(std::memory_order_relaxed);
  if (other == nullptr || site.scope > other->scope || (site.guesses && !other->guesses))
    note.use->other_site = &site;
  note.has_other_site = true;
}

void FootprintNotes::hand_in(Note& note) {
  note.use->add(note.bytes, note.words, arena_);
  if (note.words == UINT64_MAX) {
    note.bytes = {};
    note.words = 0;
  }
  for (; note.words != 0; note.words &= note.words - 1)
    note.bytes[static_cast<std::size_t>(std::countr_zero(note.words))] = 0;
}

void FootprintNotes::show_writes(std::span<const Run> runs, const Site& site) {
  for (const Run& run : runs) hand_in(note_for(write_of(site), run.first, site));
}

void FootprintNotes::hand_in() {
  for (Note* note : in_use_) {
    hand_in(*note);
    note->key = 0;
  }
  in_use_.clear();
}

}  // namespace samebrot::checks
