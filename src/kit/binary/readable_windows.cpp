#include <windows.h>

#include "binary/readable.hpp"

namespace samebrot::fatbin {

std::vector<AddressRange> readable_ranges() {
  constexpr DWORD closed = PAGE_NOACCESS | PAGE_EXECUTE | PAGE_GUARD;
  std::vector<AddressRange> ranges;
  MEMORY_BASIC_INFORMATION region{};
  for (const char* next = nullptr; VirtualQuery(next, &region, sizeof region) != 0;
       next = static_cast<const char*>(region.BaseAddress) + region.RegionSize) {
    if (region.State != MEM_COMMIT || (region.Protect & closed) != 0) continue;
    const auto first = reinterpret_cast<std::uintptr_t>(region.BaseAddress);
    ranges.push_back({first, first + region.RegionSize});
  }
  return ranges;
}

}  // namespace samebrot::fatbin
