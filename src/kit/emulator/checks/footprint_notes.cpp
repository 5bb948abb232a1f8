#include "checks/footprint_notes.hpp"

#include <algorithm>
#include <bit>

namespace samebrot::checks {

SAMEBROT_INLINE FootprintNotes::Note& FootprintNotes::note_for(Touch touch, Address address,
                                                               const Site& site, const Site& last) {
  constexpr std::uint64_t scrambler = 0x9E37'79B9'7F4A'7C15;
  const Address key = address / page_bytes * page_bytes + static_cast<Address>(touch);
  Note& note = notes_[(address / page_bytes + (static_cast<Address>(touch) << 32U)) * scrambler >>
                      (64 - note_bits_)];
  if (note.key != key) [[unlikely]]
    turn_to(note, key, site);
  const Site& other = note.site != &site ? site : last;
  if (note.site != &other && (!note.has_other_site || other.is_strong() || other.guesses))
      [[unlikely]]
    add_site(note, other);
  return note;
}

SAMEBROT_INLINE void FootprintNotes::add_range(Touch touch, Address first, std::uint64_t count,
                                               const Site& site, const Site& last) {
  Note& note = note_for(touch, first, site, last);
  const std::uint64_t offset = first % page_bytes, end = offset + count, word = offset / 64;
  if (end <= word * 64 + 64) {
    note.bytes[word] |= UINT64_MAX >> (64 - count) << offset % 64;
    note.words |= std::uint64_t{1} << word;
    return;
  }
  const std::uint64_t last_byte = std::min(end, page_bytes) - 1, last_word = last_byte / 64;
  note.words |= (std::uint64_t{2} << last_word) - (std::uint64_t{1} << word);
  for_each_bit_word(offset, last_byte + 1 - offset,
                    [&](std::uint64_t each, std::uint64_t bits) { note.bytes[each] |= bits; });
  if (end > page_bytes) [[unlikely]]
    add_rest(touch, first - offset + page_bytes, end - page_bytes, site, last);
}

inline void FootprintNotes::grow_if_crowded() {
  constexpr unsigned most_note_bits = 15;
  if (thin_notes_ >> note_bits_ < 16 || note_bits_ == most_note_bits) return;
  hand_in();
  note_bits_ += 2;
  notes_ = std::vector<Note>(std::size_t{1} << note_bits_);
  thin_notes_ = 0;
}

void FootprintNotes::add_rest(Touch touch, Address first, std::uint64_t count, const Site& site,
                              const Site& last) {
  add_range(touch, first, count, site, last);
}

void FootprintNotes::add(Touch touch, std::span<const Run> runs, const Site& site) {
  grow_if_crowded();
  for (const Run& run : runs) add_range(touch, run.first, run.bytes, site, site);
}

void FootprintNotes::add_reads(const AccessEvent& event, std::uint64_t reach, const Site& site,
                               const Site& last) {
  const std::uint64_t each = event.size + reach;
  if (has_dense_rows(event)) {
    for_each_stretch(event.addresses, event.lanes, [&](Address first, Address end) {
      add_range(Touch::reads, first, end - first + each, site, last);
    });
    return;
  }
  grow_if_crowded();
  // Scattered lanes are often in one page, and in one word of its bits.
  const std::uint64_t bits = UINT64_MAX >> (64 - std::min<std::uint64_t>(each, 64));
  Note* note = notes_.data();
  Address page = 0;
  for_each_address(event, [&](Address first) {
    if (first % 64 + each > 64) [[unlikely]] {
      page = 0;
      return add_rest(Touch::reads, first, each, site, last);
    }
    if (std::exchange(page, first / page_bytes) != first / page_bytes)
      note = &note_for(Touch::reads, first, site, last);
    note->bytes[first % page_bytes / 64] |= bits << first % 64;
    note->words |= std::uint64_t{1} << first / 64 % 64;
  });
}

void FootprintNotes::turn_to(Note& note, Address key, const Site& site) {
  thin_notes_ += std::has_single_bit(note.words) ? 1 : 0;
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
  for (const Run& run : runs) hand_in(note_for(write_of(site), run.first, site, site));
}

void FootprintNotes::hand_in() {
  for (Note* note : in_use_) {
    hand_in(*note);
    note->key = 0;
  }
  in_use_.clear();
}

}  // namespace samebrot::checks
