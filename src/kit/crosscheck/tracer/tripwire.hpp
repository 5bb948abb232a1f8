// Notices that the host has touched managed or pinned memory, be it through a pointer or in a
// system call, and changes nothing that the program can see.
//
// The pages are taken out of the host's page table, and any touch puts them back. Shared pages keep
// their bytes when they are dropped from it, and a GPU's managed pages leave it by moving there.
#pragma once

#include <cstddef>
#include <span>

namespace samebrot::tracer {

/// A GPU's driver moves managed pages, and Linux maps shared ones, within blocks of this size.
constexpr std::size_t page_block_bytes = std::size_t{2} << 20;

struct Buffer;

/// For a new buffer. False if the system has no room, or would not tell of a touch.
bool lay_tripwire(const Buffer& buffer);
/// It may also forget a touch of the buffer's neighbours. So may the device's use of it.
void arm_tripwire(const Buffer& buffer);
/// Since it was last armed. True if the system does not say.
bool is_tripped(const Buffer& buffer);

}  // namespace samebrot::tracer
