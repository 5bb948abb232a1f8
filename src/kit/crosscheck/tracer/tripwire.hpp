// Notices that the host has touched the emulator's managed or pinned memory, be it through a
// pointer or in a system call, and changes nothing that the program can see.
//
// Shared pages keep their bytes when they are dropped from the page table, and any touch puts them
// back. So the page table tells of a touch, afterwards.
#pragma once

#include <cstdint>
#include <span>

namespace samebrot::tracer {

/// The bytes must have their pages to themselves. Unless it `keeps_bytes`, they become zeros.
/// False if the system has no room.
bool lay_tripwire(std::span<std::byte> bytes, bool keeps_bytes);
void arm_tripwire(std::span<std::byte> bytes);
/// Since it was last armed. True if the system does not say.
bool is_tripped(std::span<const std::byte> bytes);

}  // namespace samebrot::tracer
