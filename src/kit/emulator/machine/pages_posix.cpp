#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <vector>

#include "machine/pages.hpp"

namespace samebrot::machine::pages {
namespace {

void* map(Address address, std::uint64_t bytes, int flags) {
  return mmap(pointer_to(address), bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

// A descriptor that stayed open would show to the program, which might also close it.
std::vector<std::uint64_t> table_entries(std::uint64_t first_page, std::size_t count) {
  std::vector<std::uint64_t> entries(count);
  const int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (table < 0) return {};
  const std::size_t bytes = count * sizeof entries[0];
  const auto offset = static_cast<off_t>(first_page * sizeof entries[0]);
  if (pread(table, entries.data(), bytes, offset) != static_cast<ssize_t>(bytes)) entries.clear();
  close(table);
  return entries;
}

}  // namespace

Address reserve(Address wish, std::uint64_t bytes) {
  void* start = map(wish, bytes, 0);
  return start == MAP_FAILED ? 0 : reinterpret_cast<Address>(start);
}

void unreserve(Address address, std::uint64_t bytes) { munmap(pointer_to(address), bytes); }

// The system supplies a page when it is first touched.
bool commit(Address, std::uint64_t) { return true; }

// Unlike madvise, a new mapping frees the page tables too.
void discard(Address address, std::uint64_t bytes) { map(address, bytes, MAP_FIXED); }

bool fence_off(Address address, std::uint64_t bytes) {
  void* start = mmap(pointer_to(address), bytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start != pointer_to(address) && start != MAP_FAILED) munmap(start, bytes);
  return start == pointer_to(address);
}

// A fixed mapping that fails may leave a hole, so it is made elsewhere and then moved.
bool share(Address address, std::uint64_t bytes) {
  void* const shared = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) return false;
  if (mremap(shared, bytes, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, pointer_to(address)) !=
      MAP_FAILED)
    return true;
  munmap(shared, bytes);
  return false;
}

// The advice makes them a mapping of their own, which a touch of a neighbour then leaves alone.
bool withdraw(Address address, std::uint64_t bytes) {
  return madvise(pointer_to(address), bytes, MADV_RANDOM) == 0 &&
         madvise(pointer_to(address), bytes, MADV_DONTNEED) == 0;
}

void restore(Address address, std::uint64_t bytes) {
  madvise(pointer_to(address), bytes, MADV_NORMAL);
}

std::optional<Address> first_touched(Address address, std::uint64_t bytes) {
  constexpr std::uint64_t present = std::uint64_t{1} << 63;
  const std::uint64_t page = watched_size();
  for (const std::uint64_t entry : table_entries(address / page, bytes / page)) {
    if ((entry & present) != 0) return address;
    address += page;
  }
  return std::nullopt;
}

std::uint64_t watched_size() {
  static const auto page =
      table_entries(0, 1).empty() ? 0 : static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return page;
}

}  // namespace samebrot::machine::pages
