#include "checks/races.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <mutex>
#include <thread>

namespace samebrot::checks {
namespace {

using Row = PageStamps::Row;

// Stands for each row that has yet to be made.
Row empty_row{};

// The system would take back rows that were freed, and supply them anew at each launch.
class SpareRows {
 public:
  Row* take() {
    std::unique_lock lock(mutex_);
    if (rows_.empty()) return lock.unlock(), new Row();
    Row* const row = rows_.back();
    rows_.pop_back();
    lock.unlock();
    row->fill(0);
    return row;
  }

  void give(Row* row) {
    const std::scoped_lock lock(mutex_);
    rows_.push_back(row);
  }

 private:
  std::mutex mutex_;
  std::vector<Row*> rows_;
};

SpareRows& spare_rows = *new SpareRows;

// Other threads may look at a page's stamps while one holds its lock.
Stamp load(Stamp& stamp) { return std::atomic_ref(stamp).load(std::memory_order_relaxed); }

bool is_plain_write(Stamp stamp) { return (stamp & stamp::kind) == stamp::writes; }

// Whether all that conflicts with `old` conflicts with `own` too.
bool is_as_exclusive(Stamp own, Stamp old) {
  return (old & ~own & stamp::writes) == 0 && (own & ~old & stamp::strong) == 0;
}

}  // namespace

PageStamps::PageStamps() : rows{&empty_row, &empty_row, &empty_row} {}

void PageStamps::lock() {
  while (is_locked.test_and_set(std::memory_order_acquire)) std::this_thread::yield();
}

PageStamps::~PageStamps() {
  for (Row* row : rows) {
    if (row != &empty_row) spare_rows.give(row);
  }
}

void BlockRaces::start(const KernelSites& sites, const GridOrder& grid,
                       PageTable<PageStamps>& pages, std::size_t shared_bytes, bool has_cluster) {
  sites_ = &sites;
  pages_ = &pages;
  time_bits_ = grid.time_bits;
  const bool starts_again =
      std::exchange(has_cluster_, has_cluster) || has_cluster || shared_start_ > UINT32_MAX / 2;
  if (starts_again) shared_start_ = 1;
  for (std::vector<Stamp>& row : shared_[rank_]) {
    if (starts_again) row.clear();
    if (row.size() * 4 < shared_bytes) row.resize(shared_bytes / 4 + 1);
  }
  if (!sites.has_swap) return;
  loads_.resize(warp_size);
  for (auto& of_warp : loads_) {
    for (Load& each : of_warp) each.lanes = 0;
  }
}

void BlockRaces::end() {
  shared_start_ += order_.now() + 1;
  if (!witnesses_.empty()) witnesses_ = {};
  has_lost_witness_ = false;
}

inline Stamp BlockRaces::moment_at(Time time, bool is_private) const {
  return (is_private ? shared_start_ + time : order_.block() << time_bits_ | time)
         << stamp::moment_shift;
}

void BlockRaces::begin(const AccessEvent& event, const Site& site, Time time) {
  event_ = &event;
  site_ = &site;
  is_shared_ = event.space == Space::shared;
  is_private_ = is_shared_ && !has_cluster_;
  common_ = moment_at(time, is_private_) | Stamp{site.number} << stamp::site_shift |
            (event.kind == AccessEvent::Kind::load ? 0 : stamp::writes) |
            (site.is_strong() ? stamp::strong : 0) |
            (site.is_copy && is_shared_ ? stamp::in_flight : 0);
  least_ = is_private_ ? Stamp{shared_start_ + order_.floor()} << stamp::moment_shift : 1;
  identity_ = stamp::threads | (is_private_ ? 0 : stamp::moments & stamp::moments << time_bits_);
  settled_ = is_private_ ? 0 : order_.block() << time_bits_ << stamp::moment_shift;
  settled_span_ = is_private_ ? least_ : Stamp{order_.floor()} << stamp::moment_shift;
  is_plain_ = order_.is_plain(event.warp);
  failed_ = 0;
  if (sites_->has_swap) note_guesses();
  for (unsigned slot = 0; is_shared_ && slot < stamps_in_a_word; ++slot)
    rows_[slot] = shared_[event.owner][slot].data();
}

void BlockRaces::note_guesses() {
  const AccessEvent& event = *event_;
  std::array<Load, 4>& loads = loads_[event.warp];
  if (event.kind == AccessEvent::Kind::load && !site_->is_strong()) {
    Load& kept = loads[site_->number % loads.size()];
    kept.site = site_;
    kept.lanes = event.lanes;
    std::copy_n(event.addresses, warp_size, kept.addresses.begin());
  }
  if (!site_->opcode->has(ptx::Modifier::cas)) return;
  failed_ = event.unchanged;
  for (const Load& kept : loads) {
    for_each_lane(kept.lanes & event.lanes, [&](unsigned lane) {
      // A swap of a whole word may follow the load of a part.
      if (kept.addresses[lane] - event.addresses[lane] < event.size && !kept.site->guesses)
        kept.site->guesses = true;
    });
  }
}

// Calls visit(word, stamp) until that returns false.
template <class Visit>
bool BlockRaces::for_each_word(const Run& run, std::byte* bytes, const Visit& visit) {
  const std::uint32_t size = event_->size;
  const auto size_shift = static_cast<unsigned>(std::bit_width(size - 1));
  const auto skipped = static_cast<std::uint32_t>(run.first % 4);
  const std::size_t first = (is_shared_ ? run.first : run.first % page_bytes) / 4;
  const unsigned thread = event_->warp * warp_size + run.lane;
  const Stamp common = (failed_ & lane_bit(run.lane)) != 0 ? common_ & ~stamp::writes : common_;
  const std::uint32_t end = skipped + run.bytes;
  if (size % 4 == 0) {
    for (std::uint32_t at = 0; at < end; at += 4) {
      if (!visit(Word{run, run.first + at, bytes + at, first + at / 4},
                 common | stamp::for_thread(thread + (at >> size_shift)) | stamp::all_bytes))
        return false;
    }
    return true;
  }
  for (std::uint32_t at = 0; at < end; at += 4) {
    Stamp own = stamp::all_bytes >> (4 - std::min(end - at, 4U));
    if (at == 0) own &= stamp::all_bytes << skipped;
    own |= run.bytes == size
               ? stamp::for_thread(thread)
               : stamp::spread |
                     stamp::for_thread(thread + (at >> size_shift) - (skipped >> size_shift));
    if (!visit(Word{run, run.first - skipped + at, bytes - skipped + at, first + at / 4},
               common | own))
      return false;
  }
  return true;
}

// Of lanes that do the same to one word, the first and the last stand for all.
void BlockRaces::check_each_lane(const Run& run, std::byte* bytes) {
  const Mask ends = lane_bit(run.lane) | lane_bit(run.lane + run.count - 1);
  const Mask some = site_->stores || !run.is_broadcast ? run.lanes()
                    : failed_ != 0                     ? (ends | ~failed_) & run.lanes()
                                                       : ends;
  for_each_lane(some, [&](unsigned lane) {
    check({event_->addresses[lane], event_->size, lane},
          bytes + (event_->addresses[lane] - run.first));
  });
  if (!run.is_broadcast || !site_->observes) return;
  for_each_word({run.first, run.bytes, run.lane}, bytes, [&](const Word& word, Stamp own) {
    add_witness(word, own, run.lanes());
    return true;
  });
}

inline void BlockRaces::find_rows() {
  for (unsigned slot = 0; slot < stamps_in_a_word; ++slot)
    rows_[slot] = page_->rows[slot].load(std::memory_order_acquire)->data();
}

inline void BlockRaces::touch(const Run& run, std::byte* bytes) {
  if (!touch_alone(run)) {
    for_each_word(run, bytes, [&](const Word& word, Stamp own) {
      const Stamps old = stamps_at(word.index);
      if (!touch_again(word.index, old, own) && !touch_plainly(word.index, old, own) &&
          !adds_nothing(old, own))
        compare(word, old, own);
      return true;
    });
  }
  // The next lane, or another block, is to compare its value with this one.
  if (event_->kind == AccessEvent::Kind::store && !site_->is_copy &&
      (run.lanes() != event_->lanes || !is_shared_) && (is_shared_ || !site_->is_strong()))
    store_early(run, bytes);
}

void BlockRaces::check(const Run& run, std::byte* bytes) {
  if (run.count > 1 && (run.is_broadcast || (failed_ & run.lanes()) != 0))
    return check_each_lane(run, bytes);
  if (is_shared_) return touch(run, bytes);
  page_ = &(*pages_)[run.first];
  // Words that all blocks read, or add to, would have their threads queue for the lock.
  if (event_->kind != AccessEvent::Kind::store &&
      page_->rows[1].load(std::memory_order_relaxed) != &empty_row) {
    find_rows();
    if (for_each_word(run, bytes, [&](const Word& word, Stamp own) {
          return adds_nothing(stamps_at(word.index), own);
        }))
      return;
  }
  const std::scoped_lock lock(*page_);
  find_rows();
  touch(run, bytes);
}

inline void BlockRaces::store_early(const Run& run, std::byte* bytes) const {
  const std::size_t size = event_->size;
  const std::byte* const values = event_->frame->registers() + event_->step->at[0];
  const auto copy = [&](auto each) {
    for (std::size_t lane = 0; lane < run.count; ++lane)
      std::memcpy(bytes + lane * sizeof each,
                  values + (run.lane + lane) * std::max<std::size_t>(sizeof each, 4), sizeof each);
  };
  if (event_->step->operands == 2) {
    size == 4   ? copy(std::uint32_t{})
    : size == 8 ? copy(std::uint64_t{})
    : size == 2 ? copy(std::uint16_t{})
                : copy(std::uint8_t{});
    return;
  }
  for (unsigned lane = 0; lane < run.count; ++lane)
    machine::copy_stored(*event_->frame, *event_->step, run.lane + lane, event_->size,
                         bytes + lane * size);
}

inline BlockRaces::Stamps BlockRaces::stamps_at(std::size_t index) const {
  return {load(rows_[0][index]), load(rows_[1][index]), load(rows_[2][index])};
}

inline void BlockRaces::put(unsigned slot, std::size_t index, Stamp stamp) {
  if (rows_[slot] == empty_row.data()) [[unlikely]] {
    Row* const row = spare_rows.take();
    page_->rows[slot].store(row, std::memory_order_release);
    rows_[slot] = row->data();
  }
  std::atomic_ref(rows_[slot][index]).store(stamp, std::memory_order_relaxed);
}

// All other blocks are equally far.
inline bool BlockRaces::is_farther(Stamp own, Stamp first, Stamp second) const {
  const Stamp span = (first ^ second) & identity_, distance = (first ^ own) & identity_;
  return span <= stamp::threads && span < distance && span < (span ^ distance);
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
  const std::size_t first = (is_shared_ ? run.first : run.first % page_bytes) / 4,
                    count = run.bytes / 4;
  const auto size_shift = static_cast<unsigned>(std::countr_zero(event_->size / 4));
  const Stamp of_first =
      common_ | stamp::all_bytes | stamp::for_thread(event_->warp * warp_size + run.lane);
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
inline bool BlockRaces::is_before(Stamp old, Stamp own) const {
  if (old - settled_ < settled_span_) return true;
  if (old >= stamp::in_flight) return false;
  return ((old ^ own) & identity_) == 0 ||
         (!is_plain_ &&
          order_.knows(stamp::thread_of(own), block_of(old), stamp::thread_of(old), time_of(old)));
}

// A plain access to a whole word, whose stamps are plain too, and do not race with it.
inline bool BlockRaces::touch_plainly(std::size_t index, const Stamps& old, Stamp own) {
  constexpr Stamp manner = stamp::strong | stamp::all_bytes | stamp::spread | stamp::in_flight;
  const auto is_plain = [&](Stamp stamp) {
    return stamp < least_ || (stamp & manner) == stamp::all_bytes;
  };
  const auto gives_way = [&](Stamp stamp) { return stamp < least_ || is_before(stamp, own); };
  const auto clear = [&](unsigned slot) {
    if (old[slot] >= least_) put(slot, index, 0);
  };
  if ((own & manner) != stamp::all_bytes || !is_plain(old[0]) || !is_plain(old[1]) ||
      !is_plain(old[2]))
    return false;
  if ((own & stamp::writes) != 0) {
    if (!gives_way(old[0]) || !gives_way(old[1]) || !gives_way(old[2])) return false;
    put(0, index, own);
    clear(1);
    clear(2);
    return true;
  }
  const auto is_write = [&](Stamp stamp) {
    return stamp >= least_ && (stamp & stamp::writes) != 0;
  };
  const unsigned first = is_write(old[0]) ? 1 : 0;
  if (first == 1 ? !is_before(old[0], own) : old[2] >= least_) return false;
  if (is_write(old[1]) || is_write(old[2])) return false;
  const bool is_second_free = gives_way(old[first + 1]);
  if (gives_way(old[first])) {
    put(first, index, own);
    if (is_second_free) clear(first + 1);
  } else if (is_second_free || is_farther(own, old[first], old[first + 1])) {
    put(first + 1, index, own);
  }
  return true;
}

// A word with no stamp, or only one of the same thread.
inline bool BlockRaces::touch_again(std::size_t index, const Stamps& old, Stamp own) {
  if (std::max(old[1], old[2]) >= least_) return false;
  const Stamp differing = old[0] ^ own;
  if (old[0] >= least_) {
    if (old[0] >= stamp::in_flight || (own & stamp::strong) != 0 ||
        (differing & (identity_ | stamp::all_bytes | stamp::spread)) != 0)
      return false;
    // A read adds nothing to a write of the same time.
    if (!is_as_exclusive(own, old[0])) return (differing & ~stamp::sites) == stamp::writes;
  }
  put(0, index, own);
  return true;
}

std::uint64_t BlockRaces::block_of(Stamp stamp) const {
  return is_private_ ? order_.block() : stamp::moment_of(stamp) >> time_bits_;
}

Time BlockRaces::time_of(Stamp stamp) const {
  const std::uint32_t moment = stamp::moment_of(stamp);
  return is_private_ ? moment - shared_start_ : moment & ((Time{1} << time_bits_) - 1);
}

unsigned BlockRaces::thread_at(Stamp stamp, unsigned byte) const {
  if ((stamp & stamp::spread) == 0) return stamp::thread_of(stamp);
  const std::uint32_t size = (*sites_)[stamp::site_of(stamp)].size;
  return (stamp::thread_of(stamp) + (size == 2 ? byte / 2 : byte)) % 1024;
}

unsigned BlockRaces::unordered_bytes(Stamp old, Stamp own) const {
  const unsigned common = old & own & stamp::all_bytes;
  if (old >= stamp::in_flight) return common;
  if (((old | own) & stamp::spread) == 0) {
    return order_.knows(stamp::thread_of(own), block_of(old), stamp::thread_of(old), time_of(old))
               ? 0
               : common;
  }
  unsigned unordered = 0;
  for_each_lane(common, [&](unsigned byte) {
    if (!order_.knows(thread_at(own, byte), block_of(old), thread_at(old, byte), time_of(old)))
      unordered |= 1U << byte;
  });
  return unordered;
}

void BlockRaces::compare(const Word& word, Stamps stamps, Stamp own) {
  const Stamps before = stamps;
  unsigned ordered = 0, clashing = 0;
  for (unsigned slot = 0; slot < stamps_in_a_word; ++slot) {
    Stamp& old = stamps[slot];
    if (old < least_) old = 0;
    if ((old & own & stamp::all_bytes) == 0) continue;
    if (unordered_bytes(old, own) == 0) {
      ordered |= 1U << slot;
    } else if (((old | own) & stamp::writes) != 0) {
      clashing |= 1U << slot;
    }
  }
  if (clashing != 0) ordered |= judge(word, stamps, own, ordered, clashing);
  for_each_lane(ordered, [&](unsigned slot) {
    Stamp& old = stamps[slot];
    const bool reaches_farther = (own & stamp::strong) != 0 && sites_->has_narrow_scope &&
                                 site_->scope > (*sites_)[stamp::site_of(old)].scope;
    if (!is_as_exclusive(own, old) || reaches_farther) return;
    old &= ~(own & stamp::all_bytes);
    if ((old & stamp::all_bytes) == 0) old = 0;
  });
  if (!add(stamps, own) && event_->kind == AccessEvent::Kind::store) {
    for_each_lane(own & stamp::spread ? own & stamp::all_bytes : 1, [&](unsigned byte) {
      add_witness(word, own, lane_bit(thread_at(own, byte) % warp_size));
    });
  }
  for (unsigned slot = 0; slot < stamps_in_a_word; ++slot) {
    if (stamps[slot] != (before[slot] < least_ ? 0 : before[slot]))
      put(slot, word.index, stamps[slot]);
  }
}

bool BlockRaces::add(Stamps& stamps, Stamp own) const {
  const auto merge_with = [&](Stamp ignored) {
    for (Stamp& old : stamps) {
      if (old == 0 || ((old ^ own) & ~(stamp::all_bytes | ignored)) != 0) continue;
      old = own | (old & stamp::all_bytes);
      return true;
    }
    return false;
  };
  if (merge_with(0)) return true;

  std::array<Stamp*, stamps_in_a_word> alike{};
  std::size_t count = 0;
  for (Stamp& old : stamps) {
    if (((old ^ own) & stamp::kind) == 0 && (own & ~old & stamp::all_bytes) == 0)
      alike[count++] = &old;
  }
  if (count >= 2) {
    // A thread that has stored the value may go on to read it, and its stamp is its leave to.
    if (is_plain_write(own) || !is_farther(own, *alike[0], *alike[1])) return false;
    *alike[1] = own;
    return true;
  }
  auto place = std::ranges::find(stamps, Stamp{0});
  if (place == stamps.end() && merge_with(stamp::sites)) return true;
  // A write counts for more than a read, and the first of its kind for more than a second.
  for (auto old = stamps.begin(); place == stamps.end() && count == 0 && old != stamps.end();
       ++old) {
    const bool has_twin = std::any_of(
        stamps.begin(), old, [&](Stamp other) { return ((other ^ *old) & stamp::kind) == 0; });
    if (has_twin && !is_plain_write(*old)) place = old;
  }
  if (place == stamps.end() && (own & stamp::writes) != 0)
    place = std::ranges::find(stamps, Stamp{0}, [](Stamp old) { return old & stamp::writes; });
  if (place != stamps.end()) *place = own;
  return place != stamps.end();
}

void BlockRaces::land(unsigned owner, std::uint32_t offset, std::uint32_t size, unsigned thread,
                      bool is_now) {
  const Stamp now = moment_at(order_.stamp(), !has_cluster_);
  for (std::vector<Stamp>& row : shared_[owner]) {
    for (Stamp& kept : std::span(row).subspan(offset / 4, size / 4)) {
      if (kept < stamp::in_flight || stamp::thread_of(kept) != thread) continue;
      kept &= ~stamp::in_flight;
      if (is_now) kept = (kept & ~stamp::moments) | now;
    }
  }
}

}  // namespace samebrot::checks
