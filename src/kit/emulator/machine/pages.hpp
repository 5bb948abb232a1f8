// Address space from the operating system: pages_posix.cpp or pages_windows.cpp.
#pragma once

#include <cstdint>
#include <optional>

#include "machine/memory.hpp"

namespace samebrot::machine::pages {

/// A multiple of the page size on every system.
constexpr std::uint64_t size = 65536;

/// At `wish` if that is free. 0 if there is no room.
Address reserve(Address wish, std::uint64_t bytes);
void unreserve(Address address, std::uint64_t bytes);
/// Makes reserved bytes usable. They are zero, unless they were usable already.
bool commit(Address address, std::uint64_t bytes);
/// For many bytes that are all about to be written. Large pages take less time to supply and find.
void expect_dense_use(const std::byte* start, std::uint64_t bytes);
/// Gives whole pages back, and keeps their addresses reserved.
void discard(Address address, std::uint64_t bytes);
/// Keeps these addresses free of anything that could be touched.
bool fence_off(Address address, std::uint64_t bytes);

/// Makes new pages of a kind that keeps its bytes when it leaves the process's page table. Any
/// touch, even by a system call, brings one back, and the program cannot tell.
bool share(Address address, std::uint64_t bytes);
/// Takes such pages out of the table, until restore(). False if the system would not.
bool withdraw(Address address, std::uint64_t bytes);
void restore(Address address, std::uint64_t bytes);
/// The first that is in the table. Linux brings in some that were withdrawn with it, too.
std::optional<Address> first_touched(Address address, std::uint64_t bytes);
/// The unit of these three, or 0 if the system does not tell of touches.
std::uint64_t watched_size();

/// Where another process finds some of this one's memory.
struct Lent {
  std::uint64_t process, file;
  Address address;
};

/// The pages that hold these bytes keep them, and stay lent until they are discarded.
std::optional<Lent> lend(Address address, std::uint64_t bytes);
/// Puts the lender's pages at the start of a reserved one. False if it has gone.
bool borrow(Address address, std::uint64_t bytes, const Lent& lent);

}  // namespace samebrot::machine::pages
