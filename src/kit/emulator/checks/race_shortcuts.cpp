// Takes an access to the stamps of its words, and settles the common cases there. The others go to
// compare().
#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>

#include "checks/races.hpp"

namespace samebrot::checks {
namespace {

// Stands for each row of a sector that has yet to be made.
SectorWords empty_row{};

// Other threads may look at a page's stamps while one holds its lock.
Stamp load(Stamp& stamp) { return std::atomic_ref(stamp).load(std::memory_order_relaxed); }

}  // namespace

// Calls visit(word, stamp).
template <class Visit>
void BlockRaces::for_each_word(const Run& run, std::byte* bytes, const Visit& visit) {
  const std::uint32_t size = event_->size;
  const auto size_shift = static_cast<unsigned>(std::bit_width(size - 1));
  const auto skipped = static_cast<std::uint32_t>(run.first % 4);
  const std::size_t first = (is_shared_ ? run.first : run.first % sector_bytes) / 4;
  const unsigned thread = event_->warp * warp_size + run.lane;
  const Stamp common = (failed_ & lane_bit(run.lane)) != 0 ? common_ & ~stamp::writes : common_;
  const std::uint32_t end = skipped + run.bytes;
  if (size % 4 == 0) {
    for (std::uint32_t at = 0; at < end; at += 4) {
      visit(Word{run, run.first + at, bytes + at, first + at / 4},
            common | stamp::for_thread(thread + (at >> size_shift)) | stamp::all_bytes);
    }
    return;
  }
  for (std::uint32_t at = 0; at < end; at += 4) {
    Stamp own = stamp::all_bytes >> (4 - std::min(end - at, 4U));
    if (at == 0) own &= stamp::all_bytes << skipped;
    own |= run.count == 1
               ? stamp::for_thread(thread)
               : stamp::spread |
                     stamp::for_thread(thread + (at >> size_shift) - (skipped >> size_shift));
    visit(Word{run, run.first - skipped + at, bytes - skipped + at, first + at / 4}, common | own);
  }
}

// Of lanes that do the same to one word, the first and the last stand for all.
template <class Check>
inline void BlockRaces::for_each_part(const Run& run, std::byte* bytes, const Check& check) {
  const bool is_whole = run.count == 1 || (!run.is_broadcast && (failed_ & run.lanes()) == 0);
  const Mask ends = lane_bit(run.lane) | lane_bit(run.lane + run.count - 1);
  const Mask some = is_whole                             ? lane_bit(run.lane)
                    : site_->stores || !run.is_broadcast ? run.lanes()
                    : failed_ != 0                       ? (ends | ~failed_) & run.lanes()
                                                         : ends;
  for_each_lane(some, [&](unsigned lane) {
    const Address address = event_->addresses[lane];
    check(is_whole ? run : Run{address, event_->size, lane}, bytes + (address - run.first));
  });
  if (!run.is_broadcast || !site_->observes) return;
  for_each_word({run.first, run.bytes, run.lane}, bytes,
                [&](const Word& word, Stamp own) { add_witness(word, own, run.lanes()); });
}

inline Stamp BlockRaces::stamp_of(unsigned lane) const {
  return common_ | stamp::all_bytes | stamp::for_thread(event_->warp * warp_size + lane);
}

// Most lanes that have no neighbour touch whole words.
inline bool BlockRaces::is_lone_and_whole(const Run& run) const {
  return run.count == 1 && (run.first | run.bytes) % 4 == 0 && failed_ == 0;
}

inline void BlockRaces::touch_word(const Word& word, Stamp own) {
  const Stamps old = stamps_at(word.index);
  const auto put_word = [&](unsigned slot, Stamp stamp) { put(slot, word.index, stamp); };
  if (!touch_again(old, own, put_word) && !touch_plainly<false>(old, own, put_word) &&
      !adds_nothing(old, own))
    compare(word, old, own);
}

void BlockRaces::touch(const Run& run, std::byte* bytes) {
  if (run.bytes > 4 && touch_alone(run)) return;
  for_each_word(run, bytes, [&](const Word& word, Stamp own) { touch_word(word, own); });
}

inline bool BlockRaces::is_awaited_copy(Stamp old, const Run& run) const {
  if ((old & stamp::spread) == 0 || old < least_) return false;
  const unsigned barrier = thread_at(old, 0);
  return barrier >= most_threads && order_.know_alike(event_->warp, run.lanes()) &&
         order_.knows(event_->warp * warp_size + run.lane, block_of(old), barrier, time_of(old));
}

// Whole words of private memory that only this warp has touched, and that before it last met. A
// copy that it has waited for counts as its own.
inline bool BlockRaces::touch_within_warp(const Run& run) {
  const std::uint32_t size = event_->size;
  if (!is_private_ || size % 4 != 0 || run.is_broadcast ||
      (common_ & (stamp::strong | stamp::in_flight)) != 0)
    return false;
  const Stamp own = stamp_of(run.lane), least = least_, met = warp_span_;
  constexpr Stamp warps = stamp::threads & ~stamp::for_thread(warp_size - 1);
  const std::size_t first = run.first / 4, count = run.bytes / 4;
  const std::array rows{rows_[0] + first, rows_[1] + first, rows_[2] + first};
  const bool writes = (own & stamp::writes) != 0;
  const Stamp copy = is_awaited_copy(rows[0][0], run) ? rows[0][0] : 0;
  const auto is_before = [&](Stamp old) {
    return old < least || old == copy ||
           (old < met && ((old ^ own) & (warps | stamp::spread)) == 0);
  };
  bool has_first = false;
  for (std::size_t word = 0; word < count; ++word) {
    const Stamp second = rows[1][word];
    if (!is_before(rows[0][word]) || !is_before(second) || rows[2][word] >= least) return false;
    // A read would take its place.
    if (!writes && second >= least && (second & stamp::writes) != 0) return false;
    has_first = has_first || rows[0][word] >= least;
  }
  Stamp* const row = rows[!writes && has_first ? 1 : 0];
  const int size_shift = std::countr_zero(size / 4);
  if (writes) std::fill_n(rows[1], count, 0);
  for (std::size_t word = 0; word < count; ++word)
    row[word] = own + (word >> size_shift << stamp::thread_shift);
  return true;
}

void BlockRaces::check_shared(std::span<const Run> runs, std::byte* bytes) {
  for (const Run& run : runs) {
    if (touch_within_warp(run)) {
      if (stores_early_ && run.lanes() != event_->lanes) store_early(run, bytes + run.first);
      continue;
    }
    if (is_lone_and_whole(run) && run.bytes < sector_bytes) {
      const Stamp own = stamp_of(run.lane);
      for (Address at = run.first; at < run.first + run.bytes; at += 4)
        touch_word({run, at, bytes + at, at / 4}, own);
      if (stores_early_) store_early(run, bytes + run.first);
      continue;
    }
    for_each_part(run, bytes + run.first, [&](const Run& part, std::byte* own_bytes) {
      touch(part, own_bytes);
      if (stores_early_ && part.lanes() != event_->lanes) store_early(part, own_bytes);
    });
  }
}

inline void BlockRaces::open_sector(Address address, const PageStamps::Sector& sector) {
  sector_ = address;
  copied_rows_ = 0;
  for (unsigned slot = 0; slot < stamps_in_a_word; ++slot) {
    SectorWords* words = sector[slot].words();
    if (words == nullptr) {
      copied_rows_ |= 1U << slot;
      words = sector[slot].is_empty() ? &empty_row : &copies_[slot];
      for (std::size_t word = 0; !sector[slot].is_empty() && word < words->size(); ++word)
        (*words)[word] = sector[slot].of_word(word);
    }
    rows_[slot] = words->data();
  }
}

inline bool BlockRaces::touch_sector(const Run& run, const PageStamps::Sector& sector) {
  const std::uint32_t size = event_->size;
  if (run.bytes != sector_bytes || !sector[0].fits(size) || !sector[1].fits(size) ||
      !sector[2].fits(size))
    return false;
  const Stamps old{sector[0].first(), sector[1].first(), sector[2].first()};
  const Stamp own = stamp_of(run.lane);
  const auto put_sector = [&](unsigned slot, Stamp stamp) {
    page_->put(run.first, slot, {stamp, size}, arena_);
  };
  return touch_again(old, own, put_sector) || touch_plainly<true>(old, own, put_sector) ||
         adds_nothing(old, own);
}

inline void BlockRaces::touch_own_sectors(Run& run) {
  const std::uint32_t size = event_->size;
  if (run.first % sector_bytes != 0 || size > sector_bytes || (common_ & stamp::strong) != 0)
    return;
  std::atomic<SectorStamp>* kept = page_->only_stamps(run.first, arena_);
  if (kept == nullptr) return;
  const unsigned lanes = sector_bytes >> std::countr_zero(size);
  const Stamp identity = identity_, writes = common_ & stamp::writes;
  SectorStamp own(stamp_of(run.lane), size);
  unsigned done = 0;
  for (const unsigned all = run.bytes / sector_bytes; done < all; ++done, own = own.after(lanes)) {
    const SectorStamp old = kept[done].load(std::memory_order_relaxed);
    const Stamp differing = old.is_empty() ? 0 : old.difference(own);
    if ((differing & identity) != 0) break;
    if (writes != 0 || (differing & stamp::writes) == 0) {
      kept[done].store(own, std::memory_order_release);
    } else if ((differing & ~stamp::sites) != stamp::writes) {
      break;
    }
  }
  run.first += done * sector_bytes;
  run.bytes -= done * sector_bytes;
  run.lane += done * lanes;
  run.count -= done * lanes;
}

inline void BlockRaces::touch_page(Run run, std::byte* bytes) {
  const Address first = run.first;
  for (touch_own_sectors(run); run.bytes != 0; touch_own_sectors(run)) {
    std::byte* const own_bytes = bytes + (run.first - first);
    const Run part = event_->size > sector_bytes
                         ? run.take_sector()
                         : run.take_front(sector_bytes - run.first % sector_bytes, event_->size);
    const PageStamps::Sector sector = page_->at(part.first);
    if (!touch_sector(part, sector)) {
      open_sector(part.first, sector);
      touch(part, own_bytes);
    }
  }
}

inline bool BlockRaces::adds_nothing_to_page(Run run) const {
  const std::uint32_t size = event_->size;
  if (size % 4 != 0 || failed_ != 0) return false;
  for (std::uint32_t at = 0; at < run.bytes; at += 4) {
    const Address address = run.first + at;
    const PageStamps::Sector sector = page_->at(address);
    const std::size_t word = address % sector_bytes / 4;
    if (!adds_nothing({sector[0].of_word(word), sector[1].of_word(word), sector[2].of_word(word)},
                      stamp_of(run.lane + (at >> std::bit_width(size - 1)))))
      return false;
  }
  return true;
}

void BlockRaces::check_global(std::span<const Run> runs, Address first, std::byte* bytes) {
  for (; !runs.empty() && failed_ == 0; runs = runs.subspan(1)) {
    const Run& run = runs.front();
    if (run.is_broadcast || (run.first | run.bytes) % sector_bytes != 0) break;
    page_ = &pages_->at(run.first, arena_);
    if (page_->has_second_stamps()) break;
    const std::scoped_lock lock(*page_);
    Run rest = run;
    touch_own_sectors(rest);
    if (rest.bytes != 0) touch_page(rest, bytes + (rest.first - first));
    if (stores_early_) store_early(run, bytes + (run.first - first));
  }
  if (!runs.empty()) check_runs(runs, first, bytes);
}

void BlockRaces::check_runs(std::span<const Run> runs, Address first, std::byte* bytes) {
  // Taking a lock waits for the last access to memory, so scattered stamps are fetched beforehand.
  std::array<PageStamps*, warp_size> pages;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    pages[index] = &pages_->at(runs[index].first, arena_);
    pages[index]->fetch(runs[index].first);
    if (stores_early_) {
      const std::atomic_ref stored(bytes[runs[index].first - first]);
      static_cast<void>(stored.load(std::memory_order_relaxed));
    }
  }
  const bool stores = event_->kind == AccessEvent::Kind::store;
  for (const Run& run : runs) {
    page_ = pages[static_cast<std::size_t>(&run - runs.data())];
    // Words that all blocks read, or add to, would have their threads queue for the lock.
    const bool may_add_nothing = !stores && page_->has_second_stamps();
    std::byte* const own_bytes = bytes + (run.first - first);
    if (is_lone_and_whole(run) && run.bytes == 4) {
      if (may_add_nothing && adds_nothing_to_page(run)) continue;
      const std::scoped_lock lock(*page_);
      open_sector(run.first, page_->at(run.first));
      touch_word({run, run.first, own_bytes, run.first % sector_bytes / 4}, stamp_of(run.lane));
      if (stores_early_) store_early(run, own_bytes);
      continue;
    }
    for_each_part(run, own_bytes, [&](const Run& part, std::byte* of_part) {
      if (may_add_nothing && adds_nothing_to_page(part)) return;
      const std::scoped_lock lock(*page_);
      touch_page(part, of_part);
      if (stores_early_) store_early(part, of_part);
    });
  }
}

inline void BlockRaces::store_early(const Run& run, std::byte* bytes) const {
  machine::copy_stored(*event_->frame, *event_->step, run.lane, event_->size, bytes, run.count);
}

inline BlockRaces::Stamps BlockRaces::stamps_at(std::size_t index) const {
  return {load(rows_[0][index]), load(rows_[1][index]), load(rows_[2][index])};
}

void BlockRaces::give_words(unsigned slot) {
  copied_rows_ ^= 1U << slot;
  auto& words = arena_.make<SectorWords>();
  std::copy_n(rows_[slot], words.size(), words.begin());
  page_->put(sector_, slot, SectorStamp(words), arena_);
  rows_[slot] = words.data();
}

// The commonest case of many: two others have done the same, with nothing between.
inline bool BlockRaces::adds_nothing(const Stamps& old, Stamp own) const {
  constexpr Stamp manner = stamp::kind | stamp::all_bytes | stamp::spread | stamp::in_flight;
  if (old[2] >= least_ || std::min(old[0], old[1]) < least_ ||
      (((old[0] ^ own) | (old[1] ^ own)) & manner) != 0 || is_farther(own, old[0], old[1]))
    return false;
  if ((own & stamp::writes) != 0 &&
      (!site_->is_atomic || site_->observes || sites_->has_narrow_scope))
    return false;
  return is_plain_ && old[0] - settled_ >= settled_span_ && old[1] - settled_ >= settled_span_;
}

// Whole words that nothing has touched, or nothing but each one's own thread.
inline bool BlockRaces::touch_alone(const Run& run) {
  if (event_->size % 4 != 0 || failed_ != 0) return false;
  const std::size_t first = (is_shared_ ? run.first : run.first % sector_bytes) / 4,
                    count = run.bytes / 4;
  const auto size_shift = static_cast<unsigned>(std::bit_width(event_->size / 4 - 1));
  const Stamp of_first = stamp_of(run.lane);
  const auto own = [&](std::size_t word) {
    return of_first + (word >> size_shift << stamp::thread_shift);
  };
  // A stamp is stale if taking the least from it sets the highest bit.
  const Stamp least = least_;
  const auto are_stale = [&](const Stamp* row) {
    Stamp all = stamp::in_flight;
    for (std::size_t word = 0; row != empty_row.data() && word < count; ++word)
      all &= (row[first + word] - least) & ~row[first + word];
    return all != 0;
  };
  if (!are_stale(rows_[1]) || !are_stale(rows_[2])) return false;
  if (!are_stale(rows_[0])) {
    Stamp differing = 0, any = 0;
    for (std::size_t word = 0; word < count; ++word) {
      differing |= rows_[0][first + word] ^ own(word);
      any |= rows_[0][first + word];
    }
    if ((differing & (identity_ | stamp::spread)) != 0 || any >= stamp::in_flight ||
        (common_ & stamp::strong) != 0 || !is_as_exclusive(common_, any))
      return false;
  }
  put(0, first, of_first);
  Stamp* const row = rows_[0] + first;
  for (std::size_t word = 1; word < count; ++word)
    std::atomic_ref(row[word]).store(own(word), std::memory_order_relaxed);
  return true;
}

// For stamps of whole words.
template <bool for_sector>
inline bool BlockRaces::is_before(Stamp old, Stamp own) const {
  if (old - settled_ < settled_span_) return true;
  if (old >= stamp::in_flight) return false;
  const Stamp differing = (old ^ own) & identity_;
  if (differing == 0 || (differing < stamp::for_thread(warp_size) && old - settled_ < warp_span_))
    return true;
  return !for_sector && !is_plain_ &&
         order_.knows(stamp::thread_of(own), block_of(old), stamp::thread_of(old), time_of(old));
}

// A plain access to a whole word, whose stamps are plain too, and do not race with it.
template <bool for_sector, class Put>
inline bool BlockRaces::touch_plainly(const Stamps& old, Stamp own, const Put& put) const {
  constexpr Stamp manner = stamp::strong | stamp::all_bytes | stamp::spread | stamp::in_flight;
  const auto is_plain = [&](Stamp stamp) {
    return stamp < least_ || (stamp & manner) == stamp::all_bytes;
  };
  const auto gives_way = [&](Stamp stamp) {
    return stamp < least_ || is_before<for_sector>(stamp, own);
  };
  const auto clear = [&](unsigned slot) {
    if (old[slot] >= least_) put(slot, 0);
  };
  if ((own & manner) != stamp::all_bytes || !is_plain(old[0]) || !is_plain(old[1]) ||
      !is_plain(old[2]))
    return false;
  if ((own & stamp::writes) != 0) {
    if (!gives_way(old[0]) || !gives_way(old[1]) || !gives_way(old[2])) return false;
    put(0, own);
    clear(1);
    clear(2);
    return true;
  }
  const auto is_write = [&](Stamp stamp) {
    return stamp >= least_ && (stamp & stamp::writes) != 0;
  };
  const unsigned first = is_write(old[0]) ? 1 : 0;
  if (first == 1 ? !is_before<for_sector>(old[0], own) : old[2] >= least_) return false;
  if (is_write(old[1]) || is_write(old[2])) return false;
  // A reader that is known through a clock is to give way, and clocks differ by the thread.
  if (for_sector && !is_plain_ && !(gives_way(old[first]) && gives_way(old[first + 1])))
    return false;
  const bool is_second_free = gives_way(old[first + 1]);
  if (gives_way(old[first])) {
    put(first, own);
    if (is_second_free) clear(first + 1);
  } else if (is_second_free || is_farther(own, old[first], old[first + 1])) {
    put(first + 1, own);
  }
  return true;
}

// A word with no stamp, or only one of the same thread.
template <class Put>
inline bool BlockRaces::touch_again(const Stamps& old, Stamp own, const Put& put) const {
  if (std::max(old[1], old[2]) >= least_) return false;
  const Stamp differing = old[0] ^ own;
  if (old[0] >= least_) {
    if (old[0] >= stamp::in_flight || (own & stamp::strong) != 0 ||
        (differing & (identity_ | stamp::all_bytes | stamp::spread)) != 0)
      return false;
    // A read adds nothing to a write of the same time.
    if (!is_as_exclusive(own, old[0])) return (differing & ~stamp::sites) == stamp::writes;
  }
  put(0, own);
  return true;
}

}  // namespace samebrot::checks
