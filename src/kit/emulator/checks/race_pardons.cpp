// Whether two accesses that nothing orders are a race, or harmless.
#include <algorithm>
#include <utility>

#include "checks/races.hpp"
#include "machine/access.hpp"

namespace samebrot::checks {
namespace {

std::uint32_t value_at(const std::byte* bytes, Stamp stamp) {
  std::uint32_t value = 0;
  for_each_lane(stamp & stamp::all_bytes, [&](unsigned byte) {
    value |= std::to_integer<std::uint32_t>(bytes[byte]) << 8 * byte;
  });
  return value;
}

std::uint64_t witness_key(const AccessEvent& event, Address word, Stamp stamp, unsigned warp) {
  word += machine::shared_of_rank(event.owner);
  return (word << 4U | (stamp & stamp::all_bytes)) << 5U | warp;
}

}  // namespace

// For two strong accesses: whether the scope of each takes in the other's thread.
bool BlockRaces::are_in_scope(Stamp old) const {
  if (!sites_->has_narrow_scope || block_of(old) == order_.block()) return true;
  const machine::Grid& grid = event_->state->block->grid;
  const Reach reach = reach_of(grid, std::min(site_->scope, (*sites_)[stamp::site_of(old)].scope));
  return reach == to_grid || (reach == to_cluster && block_of(old) / grid.cluster_blocks ==
                                                         event_->block / grid.cluster_blocks);
}

// PTX lets volatile accesses meet. In shared memory that is meant only of a flag.
bool BlockRaces::passes_data(Stamp old, Stamp own) const {
  if (!is_shared_ || ((old ^ own) & stamp::writes) == 0) return false;
  const Site& other = (*sites_)[stamp::site_of(old)];
  const bool stores = (own & stamp::writes) != 0;
  if ((stores ? *site_ : other).opcode->ordering != ptx::Ordering::volatile_) return false;
  const bool in_one_warp =
      block_of(old) == order_.block() &&
      thread_at(old, first_lane(old & stamp::all_bytes)) / warp_size == event_->warp;
  return (stores ? other : *site_).purpose < (in_one_warp ? Purpose::wait : Purpose::test);
}

// Whether a store leaves its bytes of this word as they are.
bool BlockRaces::is_silent(const Word& word, Stamp own) const {
  if (!site_->stores) return false;
  if (site_->is_copy || site_->is_atomic) return (word.run.lanes() & ~event_->unchanged) == 0;
  bool is_same = true;
  std::array<std::byte, 32> stored{};
  unsigned known = warp_size;
  for_each_lane(own & stamp::all_bytes, [&](unsigned byte) {
    const unsigned lane = thread_at(own, byte) % warp_size;
    if (std::exchange(known, lane) != lane)
      machine::copy_stored(*event_->frame, *event_->step, lane, event_->size, stored.data());
    is_same = is_same && stored[word.address + byte - event_->addresses[lane]] == word.bytes[byte];
  });
  return is_same;
}

unsigned BlockRaces::judge(const Word& word, const Stamps& stamps, Stamp own, unsigned ordered,
                           unsigned clashing) {
  const auto has_store = [&](unsigned slots) {
    bool found = false;
    for_each_lane(slots, [&](unsigned slot) {
      const Stamp old = stamps[slot];
      found = found || ((old & stamp::writes) != 0 && (*sites_)[stamp::site_of(old)].stores);
    });
    return found;
  };
  // Threads that store one value do no harm to each other, or to those that then read it.
  const bool writes = (own & stamp::writes) != 0;
  if (writes && has_store(clashing) && is_silent(word, own)) {
    if (site_->observes) add_witness(word, own, word.run.lanes());
    return 0;
  }

  unsigned observed = 0;
  bool meets_write = false;
  for_each_lane(clashing, [&](unsigned slot) {
    const Stamp old = stamps[slot];
    const bool both_strong = (old & own & stamp::strong) != 0;
    if (both_strong && are_in_scope(old) && !passes_data(old, own)) {
      meets_write = meets_write || (old & stamp::writes) != 0;
      return;
    }
    const unsigned bytes = unordered_bytes(old, own);
    if (!writes && has_store(1U << slot)) {
      const bool has_own_store = std::ranges::any_of(std::array{0U, 1U, 2U}, [&](unsigned other) {
        return (bytes & ~stamps[other]) == 0 && has_store(ordered & 1U << other);
      });
      if (has_own_store || has_witness(word, own)) return;
    } else if (!both_strong && (old & stamp::kind) == stamp::kind && has_witness(word, own)) {
      observed |= 1U << slot;
      return;
    }
    const unsigned byte = first_lane(bytes);
    note_race(tally_, *event_,
              {word.address + byte,
               {*site_, event_->block, thread_at(own, byte), writes, false},
               {(*sites_)[stamp::site_of(old)], is_private_ ? event_->block : block_of(old),
                thread_at(old, byte), (old & stamp::writes) != 0, old >= stamp::in_flight},
               both_strong && !are_in_scope(old)});
  });
  if (meets_write && site_->observes) add_witness(word, own, word.run.lanes());
  return observed;
}

void BlockRaces::add_witness(const Word& word, Stamp own, Mask lanes) {
  constexpr std::size_t most_witnesses = 1 << 14;
  if (has_lost_witness_) return;
  has_lost_witness_ = witnesses_.size() == most_witnesses;
  const std::uint32_t value = value_at(word.bytes, own);
  Witness& witness = witnesses_[witness_key(*event_, word.address, own, event_->warp)];
  if (witness.lanes == 0 || witness.value != value) witness = {value, 0, order_.now()};
  witness.lanes |= lanes;
}

bool BlockRaces::has_witness(const Word& word, Stamp own) const {
  if (witnesses_.empty() || has_lost_witness_) return has_lost_witness_;
  const unsigned thread = thread_at(own, first_lane(own & stamp::all_bytes));
  const auto warps = static_cast<unsigned>(event_->state->block->warps.size());
  for (unsigned turn = 0; turn < warps; ++turn) {
    const unsigned warp = (event_->warp + turn) % warps;
    for (const Stamp bytes : {own, stamp::all_bytes}) {
      const auto found = witnesses_.find(witness_key(*event_, word.address, bytes, warp));
      if (found == witnesses_.end() || found->second.value != value_at(word.bytes, bytes)) continue;
      for (Mask lanes = found->second.lanes; lanes != 0; lanes &= lanes - 1) {
        if (order_.knows(thread, order_.block(), warp * warp_size + first_lane(lanes),
                         found->second.time))
          return true;
      }
    }
  }
  return false;
}

}  // namespace samebrot::checks
