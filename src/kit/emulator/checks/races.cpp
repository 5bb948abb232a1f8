#include "checks/races.hpp"

#include <algorithm>

namespace samebrot::checks {
namespace {

bool is_plain_write(Stamp stamp) { return (stamp & stamp::kind) == stamp::writes; }

}  // namespace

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
            (site.is_async && is_shared_ ? stamp::in_flight : 0);
  least_ = is_private_ ? Stamp{shared_start_ + order_.floor()} << stamp::moment_shift : 1;
  identity_ = stamp::threads | (is_private_ ? 0 : stamp::moments & stamp::moments << time_bits_);
  settled_ = is_private_ ? 0 : order_.block() << time_bits_ << stamp::moment_shift;
  settled_span_ = is_private_ ? least_ : Stamp{order_.floor()} << stamp::moment_shift;
  warp_span_ = moment_at(order_.floor_of(event.warp), is_private_) - settled_;
  is_plain_ = order_.is_plain(event.warp);
  // The next lane, or another block, is to compare its value with this one. One that has been put
  // off has no frame, and is long done.
  stores_early_ = event.frame != nullptr && event.step->is_transfer != 0 &&
                  event.kind == AccessEvent::Kind::store && !site.is_copy &&
                  (is_shared_ || !site.is_strong());
  copied_rows_ = 0;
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
    for_each_lane(event.lanes,
                  [&](unsigned lane) { kept.addresses[lane] = event.addresses[lane]; });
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

std::uint64_t BlockRaces::block_of(Stamp stamp) const {
  return is_private_ ? order_.block() : stamp::moment_of(stamp) >> time_bits_;
}

Time BlockRaces::time_of(Stamp stamp) const {
  const std::uint32_t moment = stamp::moment_of(stamp);
  return is_private_ ? moment - shared_start_ : moment & ((Time{1} << time_bits_) - 1);
}

unsigned BlockRaces::thread_at(Stamp stamp, unsigned byte) const {
  return checks::thread_at(stamp, byte, (*sites_)[stamp::site_of(stamp)]);
}

unsigned BlockRaces::unordered_bytes(Stamp old, Stamp own) const {
  const unsigned common = old & own & stamp::all_bytes;
  if (old >= stamp::in_flight) return common;
  const unsigned other = thread_at(old, 0);
  if ((own & stamp::spread) == 0 && ((old & stamp::spread) == 0 || other >= most_threads)) {
    return order_.knows(stamp::thread_of(own), block_of(old), other, time_of(old)) ? 0 : common;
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
  // A write counts for more than a read, and the first of its kind, or the first from a second
  // block, for more than a second of one block.
  const bool is_new =
      count == 0 || std::ranges::all_of(stamps, [&](Stamp old) {
        return block_of(old) == block_of(*alike[0]) && block_of(old) != block_of(own);
      });
  for (auto old = stamps.begin(); place == stamps.end() && is_new && old != stamps.end(); ++old) {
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
                      std::optional<unsigned> waiter) {
  const Stamp now = moment_at(order_.stamp(), !has_cluster_);
  for (std::vector<Stamp>& row : shared_[owner]) {
    for (Stamp& kept : std::span(row).subspan(offset / 4, (offset % 4 + size + 3) / 4)) {
      if (kept < stamp::in_flight || stamp::thread_of(kept) != thread) continue;
      kept &= ~stamp::in_flight;
      if (waiter)
        kept = (kept & ~(stamp::moments | stamp::threads)) | now | stamp::for_thread(*waiter) |
               (*waiter >= most_threads ? stamp::spread : 0);
    }
  }
}

}  // namespace samebrot::checks
