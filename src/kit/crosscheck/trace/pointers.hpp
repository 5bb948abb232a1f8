// Tells pointers from numbers: a pointer is an aligned word that is an address in use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <span>

namespace samebrot::trace {

/// The first address, and the last that a pointer may hold.
using AddressRange = std::array<std::uint64_t, 2>;

/// Whether the 8 aligned bytes around `offset` are a pointer. `ranges` are in order.
inline bool is_pointer_at(std::span<const std::byte> bytes, std::uint64_t offset,
                          std::span<const AddressRange> ranges) {
  std::uint64_t word = 0;
  offset -= offset % sizeof word;
  if (offset + sizeof word > bytes.size()) return false;
  std::memcpy(&word, &bytes[offset], sizeof word);
  const auto range =
      std::ranges::lower_bound(ranges, word, {}, [](const AddressRange& each) { return each[1]; });
  return range != ranges.end() && (*range)[0] <= word;
}

}  // namespace samebrot::trace
