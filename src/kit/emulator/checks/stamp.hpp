// All that is kept of one access to a word of four bytes.
#pragma once

#include <cstdint>

#include "checks/sites.hpp"

namespace samebrot::checks {

/// From its lowest bit: a bit for each byte; `spread`; the thread in its block; `writes` and
/// `strong`; the Site's number; the moment; and `in_flight`. 0 stands for none.
///
/// The moment is the block's number and then its time. In shared memory that no other block can
/// reach, it is a time that runs on from one block to the next, so that nothing need be cleared.
using Stamp = std::uint64_t;

namespace stamp {

inline constexpr unsigned thread_shift = 5, site_shift = 17,
                          moment_shift = site_shift + Site::number_bits;
inline constexpr Stamp all_bytes = 15;
/// The lanes of a warp have each touched one or two of the bytes, in a row. The thread is that of
/// the word's first byte, or the one that would have been. For a copy that has ended at an
/// mbarrier, it says that the thread is that barrier's.
inline constexpr Stamp spread = 16;
inline constexpr Stamp threads = Stamp{1023} << thread_shift;
inline constexpr Stamp writes = 1U << 15U, strong = 1U << 16U, kind = writes | strong;
inline constexpr Stamp sites = ((Stamp{1} << Site::number_bits) - 1) << site_shift;
inline constexpr Stamp moments = Stamp{UINT32_MAX} << moment_shift;
/// Of an asynchronous copy that nothing has waited for. It happens before no other access.
inline constexpr Stamp in_flight = Stamp{1} << 63U;
static_assert(moment_shift + 32 == 63);

constexpr unsigned thread_of(Stamp stamp) { return (stamp & threads) >> thread_shift; }
constexpr std::uint32_t site_of(Stamp stamp) { return (stamp & sites) >> site_shift; }
constexpr std::uint32_t moment_of(Stamp stamp) { return (stamp & moments) >> moment_shift; }
constexpr Stamp for_thread(unsigned thread) { return Stamp{thread} << thread_shift & threads; }

}  // namespace stamp

inline constexpr unsigned most_threads = 1024;

/// What an mbarrier has seen end counts as done by a thread of its own, beyond the block's.
constexpr unsigned thread_of_barrier(Address barrier) {
  return most_threads + static_cast<unsigned>(barrier / 8 % most_threads);
}

/// Of one byte of a stamp that this site has made.
inline unsigned thread_at(Stamp stamp, unsigned byte, const Site& site) {
  if ((stamp & stamp::spread) == 0) return stamp::thread_of(stamp);
  if (site.is_async) return most_threads + stamp::thread_of(stamp);
  return (stamp::thread_of(stamp) + (site.size == 2 ? byte / 2 : byte)) % most_threads;
}

/// Whether all that conflicts with `old` conflicts with `own` too.
constexpr bool is_as_exclusive(Stamp own, Stamp old) {
  return (old & ~own & stamp::writes) == 0 && (own & ~old & stamp::strong) == 0;
}

}  // namespace samebrot::checks
