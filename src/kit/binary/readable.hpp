// What this process may read, from the operating system: readable_linux.cpp or
// readable_windows.cpp.
#pragma once

#include <cstdint>
#include <vector>

namespace samebrot::fatbin {

struct AddressRange {
  std::uintptr_t first = 0, end = 0;
};

/// In ascending order. One may start where the last ends.
std::vector<AddressRange> readable_ranges();

}  // namespace samebrot::fatbin
