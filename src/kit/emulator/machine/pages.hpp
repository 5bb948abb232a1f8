// Address space from the operating system: pages_posix.cpp or pages_windows.cpp.
#pragma once

#include <cstdint>

#include "machine/memory.hpp"

namespace samebrot::machine::pages {

/// A multiple of the page size on every system.
constexpr std::uint64_t size = 65536;

/// At `wish` if that is free. 0 if there is no room.
Address reserve(Address wish, std::uint64_t bytes);
void unreserve(Address address, std::uint64_t bytes);
/// Makes reserved bytes usable. They are zero, unless they were usable already.
bool commit(Address address, std::uint64_t bytes);
/// Gives whole pages back, and keeps their addresses reserved.
void discard(Address address, std::uint64_t bytes);

}  // namespace samebrot::machine::pages
