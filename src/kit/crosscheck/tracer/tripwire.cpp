#include "tracer/tripwire.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <vector>

#include "base/page_table_linux.hpp"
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

// Pages of any other kind might lose their bytes if they were dropped.
bool is_shared(const Buffer& buffer) {
  const std::optional<Mapping> mapping = mapping_of(mappings(), buffer.address);
  return mapping && mapping->is_shared_memory && buffer.last_address() < mapping->end;
}

}  // namespace

bool lay_tripwire(const Buffer& buffer) {
  if (buffer.kind == Buffer::Kind::registered) return false;
  // The emulator gives each such buffer pages of its own. Only a variable's hold anything yet.
  if (is_stand_in()) return make_pages_shared(buffer.bytes(), buffer.is_variable);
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
  const std::size_t count = pages_of(buffer).size() / page_bytes();
  const std::vector<std::uint64_t> entries =
      page_table_entries(buffer.address / page_bytes(), count);
  constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
  return entries.size() != count ||
         std::ranges::any_of(entries, [](auto entry) { return (entry & present_or_swapped) != 0; });
}

}  // namespace samebrot::tracer
