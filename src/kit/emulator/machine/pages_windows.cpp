#include <windows.h>

#include "machine/pages.hpp"

namespace samebrot::machine::pages {

Address reserve(Address wish, std::uint64_t bytes) {
  void* start = VirtualAlloc(bytes_at(wish), bytes, MEM_RESERVE, PAGE_NOACCESS);
  if (start == nullptr) start = VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
  return reinterpret_cast<Address>(start);
}

void unreserve(Address address, std::uint64_t) { VirtualFree(bytes_at(address), 0, MEM_RELEASE); }

bool commit(Address address, std::uint64_t bytes) {
  return VirtualAlloc(bytes_at(address), bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void discard(Address address, std::uint64_t bytes) {
  VirtualFree(bytes_at(address), bytes, MEM_DECOMMIT);
}

}  // namespace samebrot::machine::pages
