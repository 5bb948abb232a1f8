// Linux's page table shows which pages a process has touched, once they have been dropped from it.
#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace samebrot {

/// Puts pages there that keep their bytes when they are dropped. They hold zeros, unless
/// `keeps_bytes`.
inline bool make_pages_shared(std::span<std::byte> place, bool keeps_bytes) {
  // A fixed mapping that fails may leave a hole, so it is made elsewhere and then moved.
  const std::size_t size = place.size();
  void* const shared = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) return false;
  if (keeps_bytes) std::ranges::copy(place, static_cast<std::byte*>(shared));
  if (mremap(shared, size, size, MREMAP_MAYMOVE | MREMAP_FIXED, place.data()) != MAP_FAILED)
    return true;
  munmap(shared, size);
  return false;
}

/// Empty if the table cannot be read.
inline std::vector<std::uint64_t> page_table_entries(std::uint64_t first_page, std::size_t count) {
  std::vector<std::uint64_t> entries(count);
  // A descriptor that stayed open would show to the program, which might also close it.
  const int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (table < 0) return {};
  const std::size_t bytes = count * sizeof entries[0];
  const auto offset = static_cast<off_t>(first_page * sizeof entries[0]);
  if (pread(table, entries.data(), bytes, offset) != static_cast<ssize_t>(bytes)) entries.clear();
  close(table);
  return entries;
}

}  // namespace samebrot
