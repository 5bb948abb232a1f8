#include <windows.h>

#include "machine/pages.hpp"

namespace samebrot::machine::pages {

Address reserve(Address wish, std::uint64_t bytes) {
  void* start = VirtualAlloc(pointer_to(wish), bytes, MEM_RESERVE, PAGE_NOACCESS);
  if (start == nullptr) start = VirtualAlloc(nullptr, bytes, MEM_RESERVE, PAGE_NOACCESS);
  return reinterpret_cast<Address>(start);
}

void unreserve(Address address, std::uint64_t) { VirtualFree(pointer_to(address), 0, MEM_RELEASE); }

bool commit(Address address, std::uint64_t bytes) {
  return VirtualAlloc(pointer_to(address), bytes, MEM_COMMIT, PAGE_READWRITE) != nullptr;
}

void expect_dense_use(const std::byte*, std::uint64_t) {}

void discard(Address address, std::uint64_t bytes) {
  VirtualFree(pointer_to(address), bytes, MEM_DECOMMIT);
}

// Windows puts nothing there, and Wine would spend a byte on each page that is reserved.
bool fence_off(Address, std::uint64_t) { return true; }

bool share(Address, std::uint64_t) { return false; }
bool withdraw(Address, std::uint64_t) { return false; }
void restore(Address, std::uint64_t) {}
std::optional<Address> first_touched(Address, std::uint64_t) { return std::nullopt; }
std::uint64_t watched_size() { return 0; }
std::optional<Lent> lend(Address, std::uint64_t) { return std::nullopt; }
bool borrow(Address, std::uint64_t, const Lent&) { return false; }

}  // namespace samebrot::machine::pages
