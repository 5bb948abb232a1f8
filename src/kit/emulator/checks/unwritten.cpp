#include "checks/unwritten.hpp"

#include <algorithm>
#include <cstring>

#include "machine/block.hpp"

namespace samebrot::checks {
namespace {

constexpr std::size_t word_bytes = 4, row_bytes = word_bytes * warp_size;

std::size_t local_index(unsigned lane, Address address) {
  return address / word_bytes * row_bytes + lane * word_bytes + address % word_bytes;
}

bool is_unknown(Cause cause) { return cause != is_known; }

}  // namespace

void SharedCauses::start(std::size_t bytes, std::size_t known) {
  known_.assign(bytes / 64 + 1, 0);
  make_known(0, known);
  causes_.clear();
}

bool SharedCauses::are_known(const AccessEvent& event) const {
  if (has_dense_rows(event) || event.step->is_transfer == 0) {
    bool are_all = true;
    for_each_range(event, [&](Address first, std::uint32_t bytes) {
      are_all = are_all && are_known(first, bytes);
    });
    return are_all;
  }
  // Each lane is aligned, so its bits are in one word.
  std::uint64_t missing = 0;
  for_each_address(event, [&, known = known_.data()](Address first) {
    missing |= ~known[first / 64] >> first % 64;
  });
  return missing << (64 - event.size) == 0;
}

void SharedCauses::set(Address byte, Cause cause) {
  if (cause == is_known) return make_known(byte, 1);
  known_[byte / 64] &= ~(std::uint64_t{1} << byte % 64);
  causes_.resize(known_.size() * 64, never_written);
  causes_[byte] = cause;
}

void UnwrittenMemory::start_block(const machine::KernelCode& code, std::size_t shared_bytes,
                                  unsigned warps) {
  // CUDA's headers rely on what the card puts in its own part.
  shared_[rank_].start(shared_bytes, machine::reserved_shared_bytes);
  const machine::Routine& body = code.routines.front();
  for (unsigned warp = 0; body.local_bytes != 0 && warp < warps; ++warp)
    clear_frame(warp, all_lanes, body, machine::LocalMemory::start);
}

void UnwrittenMemory::fit_local(unsigned warp, std::uint32_t end) {
  const std::size_t size = (end / word_bytes + 1) * row_bytes;
  if (local_[warp].size() < size) local_[warp].resize(size, never_written);
}

void UnwrittenMemory::clear_frame(unsigned warp, Mask lanes, const machine::Routine& routine,
                                  std::uint32_t start) {
  fit_local(warp, start + routine.local_bytes);
  for (std::uint32_t offset = 0; offset < routine.local_bytes; offset += word_bytes) {
    const Cause cause = offset < routine.arrays_start ? is_known : never_written;
    Cause* const row = &local_[warp][local_index(0, start + offset)];
    if (lanes == all_lanes) {
      std::fill_n(row, row_bytes, cause);
    } else {
      for_each_lane(
          lanes, [&](unsigned lane) { std::fill_n(row + lane * word_bytes, word_bytes, cause); });
    }
  }
}

void UnwrittenMemory::enter(const WarpEvent& event) {
  clear_frame(event.warp, event.lanes, *event.frame->routine, event.frame->local_start);
}

void UnwrittenMemory::pass(const WarpEvent& event, std::uint32_t from, std::uint32_t to,
                           std::uint32_t size) {
  std::vector<Cause>& local = local_[event.warp];
  for_each_lane(event.lanes, [&](unsigned lane) {
    for (std::uint32_t byte = 0; byte < size; ++byte)
      local[local_index(lane, to + byte)] = local[local_index(lane, from + byte)];
  });
}

void UnwrittenMemory::drop_carried() {
  if (std::exchange(carries_unknown_, false)) carried_ = {};
}

void UnwrittenMemory::begin(const AccessEvent& event, const Site& site) {
  last_cause_ = is_known;
  if (site.is_copy && event.kind == AccessEvent::Kind::load) drop_carried();
  stores_unknown_ = event.kind == AccessEvent::Kind::store &&
                    (site.is_copy ? carries_unknown_ : values_.stores_any(event));
}

void UnwrittenMemory::access(const AccessEvent& event, const Site& site, unsigned lane,
                             std::span<Cause> bytes) {
  if (event.kind == AccessEvent::Kind::store) {
    if (site.is_copy) {
      std::copy_n(carried_.begin(), bytes.size(), bytes.begin());
      drop_carried();
    } else {
      values_.stored(event, lane, bytes);
    }
    const auto result =
        std::ranges::find_if(bytes, [](Cause cause) { return (cause & computed_bit) != 0; });
    if (event.space != Space::global || result == bytes.end()) return;
    values_.use(event, lane, *result, "stores a result of the value");
    std::ranges::fill(bytes, is_known);
    return;
  }

  Bytes room;
  const bool carries = site.is_copy && event.kind == AccessEvent::Kind::load;
  const std::span found = std::span(carries ? carried_ : room).first(bytes.size());
  std::ranges::transform(bytes, found.begin(), [&](Cause cause) {
    if (cause != never_written) return cause;
    if (last_cause_ == is_known)
      last_cause_ = values_.cause_of_read(event, site, event.addresses[lane]);
    return last_cause_;
  });
  const auto unknown = std::ranges::find_if(found, is_unknown);
  if (unknown == found.end()) return;
  if (carries) {
    carries_unknown_ = true;
    return;
  }
  if (event.step->is_transfer != 0) return values_.load(event, lane, found);
  if (site.opcode->is(ptx::Op::tex, ptx::Op::tld4)) return values_.sample(event, lane, found);
  if (event.kind == AccessEvent::Kind::load)
    return values_.use(event, lane, *unknown, "prints the value");
  // An exchange may be a mere store, and an `and` may clear the bits that will be used.
  if (site.opcode->has(ptx::Modifier::exch)) {
    values_.load(event, lane, found);
  } else if (std::ranges::all_of(found, is_unknown) && !site.opcode->has(ptx::Modifier::and_)) {
    values_.use(event, lane, *unknown, "updates them atomically");
  }
  std::ranges::fill(bytes, is_known);
}

void UnwrittenMemory::access_bytes(const AccessEvent& event, const Site& site, const Run& run,
                                   Buffer& buffer) {
  for_each_lane(run.lanes(), [&](unsigned lane) {
    const std::uint64_t offset = event.addresses[lane] - buffer.address;
    Bytes room;
    const std::span bytes = std::span(room).first(event.size);
    const bool stores = event.kind == AccessEvent::Kind::store;
    for (std::size_t byte = 0; byte < bytes.size(); ++byte)
      bytes[byte] =
          stores || buffer.written->are(true, offset + byte, 1) ? is_known : never_written;
    access(event, site, lane, bytes);
    if (event.kind == AccessEvent::Kind::load || !buffer.written) return;
    for (auto start = bytes.begin(); start != bytes.end();) {
      const auto end = std::find_if(
          start, bytes.end(), [&](Cause cause) { return is_unknown(cause) != is_unknown(*start); });
      buffer.written->set(!is_unknown(*start),
                          offset + static_cast<std::uint64_t>(start - bytes.begin()),
                          static_cast<std::uint64_t>(end - start));
      start = end;
    }
  });
}

void UnwrittenMemory::access_global(const AccessEvent& event, const Site& site,
                                    std::span<const Run> runs, Buffer& buffer) {
  const bool stores = event.kind == AccessEvent::Kind::store;
  if (!stores_unknown_ && (!buffer.written || buffer.written->are_all_written())) return;
  for (const Run& run : runs) {
    if (stores && !stores_unknown_) {
      buffer.written->set(true, run.first - buffer.address, run.bytes);
    } else if (stores || !buffer.written->are(true, run.first - buffer.address, run.bytes)) {
      access_bytes(event, site, run, buffer);
    }
  }
}

bool UnwrittenMemory::are_written(const machine::LoadsEvent& loads, const Buffer& buffer) {
  bool are_all = true;
  for_each_load(loads, [&](const AccessEvent& event) {
    for_each_range(event, [&](Address first, std::uint32_t bytes) {
      are_all = are_all && buffer.written->are(true, first - buffer.address, bytes);
    });
  });
  return are_all;
}

bool UnwrittenMemory::are_known_in_shared(const machine::LoadsEvent& loads) const {
  const SharedCauses& causes = shared_[loads.owner];
  const Spread spread(loads);
  const auto first = static_cast<Address>(spread.lowest);
  if (causes.are_known(first,
                       static_cast<Address>(spread.highest) - first + loads.reach + loads.size))
    return true;
  bool are_all = true;
  for_each_load(loads,
                [&](const AccessEvent& event) { are_all = are_all && causes.are_known(event); });
  return are_all;
}

inline bool UnwrittenMemory::settle_in_shared(const AccessEvent& event) {
  SharedCauses& causes = shared_[event.owner];
  if (event.kind != AccessEvent::Kind::store) return causes.are_known(event);
  for_each_range(event,
                 [&](Address first, std::uint32_t bytes) { causes.make_known(first, bytes); });
  return true;
}

bool UnwrittenMemory::settle_quickly(const AccessEvent& event) {
  const bool stores = event.kind == AccessEvent::Kind::store;
  if (stores && stores_unknown_) return false;
  if (event.space == Space::shared) return settle_in_shared(event);
  std::uint64_t found = 0;
  Cause* const causes = local_[event.warp].data();
  const auto visit_all = [&](auto piece) {
    constexpr std::uint32_t bytes = std::is_same_v<decltype(piece), Cause> ? 1 : word_bytes;
    for (std::uint32_t at = 0; at < event.size; at += bytes) {
      for_each_lane(event.lanes, [&](unsigned lane) {
        Cause* const own = causes + local_index(lane, event.addresses[lane] + at);
        decltype(piece) some = 0;
        stores ? std::memcpy(own, &some, sizeof some) : std::memcpy(&some, own, sizeof some);
        found |= some;
      });
    }
  };
  event.size >= word_bytes ? visit_all(std::uint64_t{}) : visit_all(Cause{});
  return found == 0;
}

void UnwrittenMemory::access_own(const AccessEvent& event, const Site& site) {
  if (event.space == Space::local) fit_local(event.warp, event.frame->local_end);
  if (settle_quickly(event)) return;
  const bool is_shared = event.space == Space::shared;
  // Each block numbers its causes itself.
  const auto crossing = [&](Cause cause) {
    return event.owner != rank_ && is_unknown(cause) ? never_written : cause;
  };
  for_each_lane(event.lanes, [&](unsigned lane) {
    Bytes room;
    const std::span bytes = std::span(room).first(event.size);
    const Address address = event.addresses[lane];
    const auto local = [&](std::size_t byte) -> Cause& {
      return local_[event.warp][local_index(lane, address + byte)];
    };
    for (std::size_t byte = 0; byte < bytes.size(); ++byte)
      bytes[byte] = is_shared ? crossing(shared_[event.owner].at(address + byte)) : local(byte);
    access(event, site, lane, bytes);
    for (std::size_t byte = 0; event.kind != AccessEvent::Kind::load && byte < bytes.size();
         ++byte) {
      if (is_shared) {
        shared_[event.owner].set(address + byte, crossing(bytes[byte]));
      } else {
        local(byte) = bytes[byte];
      }
    }
  });
}

}  // namespace samebrot::checks
