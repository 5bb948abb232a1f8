// Tells pointers from numbers: a pointer is an aligned word that is an address in use.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>

namespace samebrot::trace {

/// The first address, and the last that a pointer may hold.
using AddressRange = std::array<std::uint64_t, 2>;

/// How far into one of the ranges the 8 aligned bytes around `offset` point, if they do. `ranges`
/// are in order.
inline std::optional<std::uint64_t> pointer_at(std::span<const std::byte> bytes,
                                               std::uint64_t offset,
                                               std::span<const AddressRange> ranges) {
  std::uint64_t word = 0;
  offset -= offset % sizeof word;
  if (offset + sizeof word > bytes.size()) return std::nullopt;
  std::memcpy(&word, &bytes[offset], sizeof word);
  const auto range =
      std::ranges::lower_bound(ranges, word, {}, [](const AddressRange& each) { return each[1]; });
  if (range == ranges.end() || word < (*range)[0]) return std::nullopt;
  return word - (*range)[0];
}

}  // namespace samebrot::trace
