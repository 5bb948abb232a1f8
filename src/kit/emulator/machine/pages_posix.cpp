#include <sys/mman.h>

#include "machine/pages.hpp"

namespace samebrot::machine::pages {
namespace {

void* map(Address address, std::uint64_t bytes, int flags) {
  return mmap(bytes_at(address), bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

}  // namespace

Address reserve(Address wish, std::uint64_t bytes) {
  void* start = map(wish, bytes, 0);
  return start == MAP_FAILED ? 0 : reinterpret_cast<Address>(start);
}

void unreserve(Address address, std::uint64_t bytes) { munmap(bytes_at(address), bytes); }

// The system supplies a page when it is first touched.
bool commit(Address, std::uint64_t) { return true; }

// Unlike madvise, a new mapping frees the page tables too.
void discard(Address address, std::uint64_t bytes) { map(address, bytes, MAP_FIXED); }

}  // namespace samebrot::machine::pages
