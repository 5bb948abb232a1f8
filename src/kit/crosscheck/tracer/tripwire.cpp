#include "tracer/tripwire.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "tracer/buffers.hpp"
#include "tracer/mappings.hpp"
#include "tracer/real.hpp"

namespace samebrot::tracer {
namespace {

std::size_t page_bytes() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

std::span<std::byte> pages_of(const Buffer& buffer) {
  const std::size_t page = page_bytes(), before = buffer.address % page;
  return {buffer.bytes().data() - before, (before + buffer.size + page - 1) / page * page};
}

// The emulator gives each such buffer private pages of its own. Only a variable's hold anything
// yet.
bool make_shared(const Buffer& buffer) {
  void* const shared = mmap(nullptr, buffer.size, PROT_READ | PROT_WRITE,
                            MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (shared == MAP_FAILED) return false;
  if (buffer.is_variable) std::ranges::copy(buffer.bytes(), static_cast<std::byte*>(shared));
  if (mremap(shared, buffer.size, buffer.size, MREMAP_MAYMOVE | MREMAP_FIXED,
             buffer.bytes().data()) != MAP_FAILED)
    return true;
  munmap(shared, buffer.size);
  return false;
}

// Pages of any other kind might lose their bytes if they were dropped.
bool is_shared(const Buffer& buffer) {
  const std::optional<Mapping> mapping = mapping_of(mappings(), buffer.address);
  return mapping && mapping->is_shared_memory && buffer.last_address() < mapping->end;
}

}  // namespace

bool lay_tripwire(const Buffer& buffer) {
  if (buffer.kind == Buffer::Kind::registered) return false;
  if (is_stand_in()) return make_shared(buffer);
  if (buffer.is_pinned() && !is_shared(buffer)) return false;
  // On some systems the host may touch managed memory only while the device is idle.
  wait_for_device();
  [[maybe_unused]] const std::byte touch = *static_cast<volatile std::byte*>(buffer.bytes().data());
  return is_tripped(buffer);
}

void arm_tripwire(const Buffer& buffer) {
  const std::span<std::byte> pages = pages_of(buffer);
  if (buffer.is_pinned() || is_stand_in()) {
    madvise(pages.data(), pages.size(), MADV_DONTNEED);
  } else {
    move_to_device(buffer.bytes());
  }
}

bool is_tripped(const Buffer& buffer) {
  std::vector<std::uint64_t> entries(pages_of(buffer).size() / page_bytes());
  const std::size_t size = entries.size() * sizeof entries[0];
  const int table = open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC);
  if (table < 0) return true;
  const auto offset = static_cast<off_t>(buffer.address / page_bytes() * sizeof entries[0]);
  const ssize_t count = pread(table, entries.data(), size, offset);
  close(table);
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
  return count != static_cast<ssize_t>(size) ||
         std::ranges::any_of(entries, [](auto entry) { return (entry & present_or_swapped) != 0; });
}

}  // namespace samebrot::tracer
