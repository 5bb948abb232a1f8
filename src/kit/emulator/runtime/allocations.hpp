// Memory that the program asks for, and gives back.
#pragma once

#include "runtime/context.hpp"

namespace samebrot::runtime {

/// Sets `*pointer`, which is null after a failure and for 0 bytes.
void allocate(Context& context, void** pointer, std::size_t size, machine::Allocation::Kind kind,
              Holding holding = {});

/// Whether `size` bytes from `pointer` lie within `allocation`, which holds the first.
inline bool fits(const machine::Allocation& allocation, const void* pointer, std::size_t size) {
  return size <= allocation.address + allocation.size - address_of(pointer);
}

// The functions of these names take other arguments in CUDA 12 than in 13.
cudaError advise(const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                 cudaMemLocation location);
cudaError prefetch(const void* pointer, std::size_t size, cudaMemLocation location, Handle stream);

}  // namespace samebrot::runtime
