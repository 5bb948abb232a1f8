// What this process may read, from the operating system: readable_linux.cpp or
// readable_windows.cpp.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace samebrot::fatbin {

struct AddressRange {
  std::uintptr_t first = 0, end = 0;
};

/// In ascending order. One may start where the last ends.
std::vector<AddressRange> readable_ranges();

/// From `start` to the first byte that cannot be read. Throws InputError if that is the first.
std::span<const std::byte> readable_from(const void* start,
                                         const std::vector<AddressRange>& ranges);

}  // namespace samebrot::fatbin
