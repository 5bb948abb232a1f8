// What the calls on memory share.
#pragma once

#include "api/call.hpp"

namespace samebrot::device::api {

using MemoryKind = machine::Allocation::Kind;

/// Sets `*pointer`, which is null after a failure and for 0 bytes.
void allocate(Call& call, void** pointer, std::size_t size, MemoryKind kind, Holding holding = {});
cudaMemoryType type_of(const Device& device, const void* pointer);
/// Returns the GPU. Stops the program for a kind of pool or mapping that the emulator lacks.
unsigned require_on_device(cudaMemLocation location, int allocation_type = pinned_allocation);
machine::Reach with_access(machine::Reach reach, std::span<const cudaMemAccessDesc> list);
int access_of(const machine::Reach& reach, cudaMemLocation location);

/// Whether `size` bytes from `start` lie within `allocation`, which holds the first.
inline bool fits(const machine::Allocation& allocation, Address start, std::size_t size) {
  return size <= allocation.address + allocation.size - start;
}

}  // namespace samebrot::device::api
