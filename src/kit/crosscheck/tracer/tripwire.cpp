#include "tracer/tripwire.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <vector>

namespace samebrot::tracer {

bool lay_tripwire(std::span<std::byte> bytes, bool keeps_bytes) {
  const std::size_t size = bytes.size();
  void* const shared = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) return false;
  if (keeps_bytes) std::ranges::copy(bytes, static_cast<std::byte*>(shared));
  if (mremap(shared, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, bytes.data()) != MAP_FAILED)
    return true;
  munmap(shared, size);
  return false;
}

void arm_tripwire(std::span<std::byte> bytes) {
  madvise(bytes.data(), bytes.size(), MADV_DONTNEED);
}

bool is_tripped(std::span<const std::byte> bytes) {
  static const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  std::vector<std::uint64_t> entries((bytes.size() + page - 1) / page);
  const std::size_t size = entries.size() * sizeof entries[0];
  const std::size_t first = reinterpret_cast<std::uintptr_t>(bytes.data()) / page;
  const int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (table < 0) return true;
  const ssize_t count =
      pread(table, entries.data(), size, static_cast<off_t>(first * sizeof entries[0]));
  close(table);
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
  return count != static_cast<ssize_t>(size) ||
         std::ranges::any_of(entries, [](auto entry) { return (entry & present_or_swapped) != 0; });
}

}  // namespace samebrot::tracer
