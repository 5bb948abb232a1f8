#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <mutex>
#include <set>

#include "base/page_table_linux.hpp"
#include "machine/pages.hpp"

namespace samebrot::machine::pages {
namespace {

void* map(Address address, std::uint64_t bytes, int flags) {
  return mmap(pointer_to(address), bytes, PROT_READ | PROT_WRITE,
              MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | flags, -1, 0);
}

bool map_file(Address address, std::uint64_t bytes, int file, Address offset) {
  return mmap(pointer_to(address), round_up(bytes, size), PROT_READ | PROT_WRITE,
              MAP_SHARED | MAP_FIXED, file, static_cast<off_t>(offset)) != MAP_FAILED;
}

/// A page lies in the file at its own address, so that neighbours can share it.
struct Loans {
  std::mutex mutex;
  int file = -1;
  std::set<Address> pages;
};

Loans& loans() {
  static auto& all = *new Loans;
  return all;
}

}  // namespace

Address reserve(Address wish, std::uint64_t bytes) {
  void* start = map(wish, bytes, 0);
  return start == MAP_FAILED ? 0 : reinterpret_cast<Address>(start);
}

void unreserve(Address address, std::uint64_t bytes) { munmap(pointer_to(address), bytes); }

// The system supplies a page when it is first touched.
bool commit(Address, std::uint64_t) { return true; }

void expect_dense_use(const std::byte* start, std::uint64_t bytes) {
  const auto address = reinterpret_cast<Address>(start);
  const Address first = round_up(address, size);
  madvise(pointer_to(first), (address + bytes - first) / size * size, MADV_HUGEPAGE);
}

// Unlike madvise, a new mapping frees the page tables too.
void discard(Address address, std::uint64_t bytes) {
  map(address, bytes, MAP_FIXED);
  auto& [mutex, file, pages] = loans();
  const std::scoped_lock lock(mutex);
  if (pages.empty()) return;
  pages.erase(pages.lower_bound(address), pages.lower_bound(address + bytes));
  fallocate(file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, static_cast<off_t>(address),
            static_cast<off_t>(bytes));
}

bool fence_off(Address address, std::uint64_t bytes) {
  void* start = mmap(pointer_to(address), bytes, PROT_NONE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start != pointer_to(address) && start != MAP_FAILED) munmap(start, bytes);
  return start == pointer_to(address);
}

bool share(Address address, std::uint64_t bytes) {
  return make_pages_shared({pointer_to(address), bytes}, false);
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
  for (const std::uint64_t entry : page_table_entries(address / page, bytes / page)) {
    if ((entry & present) != 0) return address;
    address += page;
  }
  return std::nullopt;
}

std::uint64_t watched_size() {
  static const auto page =
      page_table_entries(0, 1).empty() ? 0 : static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
  return page;
}

std::optional<Lent> lend(Address address, std::uint64_t bytes) {
  auto& [mutex, file, pages] = loans();
  const std::scoped_lock lock(mutex);
  if (file < 0) file = memfd_create("samebrot", MFD_CLOEXEC);
  for (Address page = address / size * size; page < address + bytes; page += size) {
    if (pages.insert(page).second &&
        (pwrite(file, pointer_to(page), size, static_cast<off_t>(page)) != size ||
         !map_file(page, size, file, page)))
      return std::nullopt;
  }
  return Lent{static_cast<std::uint64_t>(getpid()), static_cast<std::uint64_t>(file), address};
}

bool borrow(Address address, std::uint64_t bytes, const Lent& lent) {
  const std::string path =
      "/proc/" + std::to_string(lent.process) + "/fd/" + std::to_string(lent.file);
  const int file = open(path.c_str(), O_RDWR | O_CLOEXEC);
  if (file < 0) return false;
  const bool is_mapped = map_file(address, bytes, file, lent.address / size * size);
  close(file);
  return is_mapped;
}

}  // namespace samebrot::machine::pages
