#include "machine/access.hpp"

#include <array>
#include <charconv>

#include "machine/reporter.hpp"

namespace samebrot::machine {
namespace {

bool holds(const Window& window, Address address, std::uint32_t size) {
  return address - window.first < window.size && window.size - (address - window.first) >= size;
}

Window global_window(Block& block, const Step& step, Address address) {
  Window& recent =
      block.recent[reinterpret_cast<std::uintptr_t>(&step) / sizeof(Step) % block.recent.size()];
  if (holds(recent, address, 1)) return recent;
  for (const Window& other : block.recent) {
    if (holds(other, address, 1)) return recent = other;
  }
  const auto allocation = block.grid.memory.find(address);
  if (!allocation) return {};
  const Window window{allocation->address, allocation->size, bytes_at(allocation->address)};
  // Only this kind can be freed while the kernel runs.
  if (allocation->kind != Allocation::Kind::heap) recent = window;
  return window;
}

Window window_of(Warp& warp, const Step& step, Address address, Space space) {
  Block& block = *warp.block;
  const bool generic = space == Space::generic;
  switch (generic ? space_at(address) : space) {
    case Space::shared: {
      const std::uint32_t first =
          block.code.uses_reserved_shared ? reserved_shared_start : reserved_shared_bytes;
      return {(generic ? shared_window : 0) + first, block.shared.size() - first,
              block.shared.data() + first, 0, Space::shared};
    }
    case Space::local:
      return {(generic ? local_window : 0) + LocalMemory::start,
              warp.frame->local_end - LocalMemory::start, warp.local.at(0, LocalMemory::start),
              warp.local.stride(), Space::local};
    case Space::parameter: {
      const std::span<const std::byte> parameters = block.grid.launch.parameters;
      return {generic ? parameter_window : 0, parameters.size(),
              const_cast<std::byte*>(parameters.data()), 0, Space::parameter};
    }
    default:
      return global_window(block, step, address);
  }
}

std::string hexadecimal(Address address) {
  std::array<char, 16> digits{};
  char* const end = std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr;
  return "0x" + std::string(digits.data(), end);
}

[[noreturn]] void report(const Warp& warp, const Step& step, unsigned lane, Address address,
                         Access access, const Window& window) {
  std::string problem = (access.writes ? "writes " : "reads ") + std::to_string(access.size) +
                        (access.size == 1 ? " byte" : " bytes");
  if (window.space == Space::global) {
    problem += " at " + hexadecimal(address) + ", " + warp.block->grid.memory.describe(address);
  } else {
    const char* memory = window.space == Space::shared  ? "the block's shared memory"
                         : window.space == Space::local ? "its local memory"
                                                        : "the kernel's parameters";
    problem += " at offset " + std::to_string(static_cast<std::int32_t>(address - window.first)) +
               " of " + memory + " (" + std::to_string(window.size) + " bytes)";
  }
  const char* kind = !holds(window, address, access.size) ? "out of bounds"
                     : address % access.size != 0         ? "misaligned"
                                                          : "read-only";
  warp.stop(Outcome::Kind::fault, step, lane, problem + ": " + kind);
}

}  // namespace

Window find_window(Warp& warp, const Step& step, unsigned lane, Address address, Access access) {
  const Window window = window_of(warp, step, address, access.space);
  if (!holds(window, address, access.size) || (address & (access.size - 1)) != 0 ||
      (access.writes && window.space == Space::parameter)) [[unlikely]] {
    report(warp, step, lane, address, access, window);
  }
  return window;
}

std::byte* find_bytes(Warp& warp, const Step& step, unsigned lane, Address address, Access access) {
  const Window window = find_window(warp, step, lane, address, access);
  return window.bytes + (address - window.first) + lane * window.lane_stride;
}

void note_access(const Warp& warp, const Step& step, unsigned lane, Address address,
                 Access access) {
  Reporter* reporter = warp.block->grid.reporter;
  const Space space = access.space == Space::generic ? space_at(address) : access.space;
  if (reporter != nullptr && space == Space::global) {
    reporter->touched(warp, step, lane, address, access.size, access.writes);
  }
}

}  // namespace samebrot::machine
