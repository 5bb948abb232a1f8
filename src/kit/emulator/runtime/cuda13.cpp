// What CUDA 13's runtime has in another form than 12's.
#include "runtime/allocations.hpp"

namespace samebrot::runtime {

const int runtime_version = 13000;
const cudaError bad_extent_error = cudaErrorInvalidValue;

extern "C" cudaError cudaGetDeviceProperties(Properties13* properties, int device) {
  return query([&] {
    require_device(device);
    at(properties) = h100;
  });
}

extern "C" cudaError cudaMemAdvise(const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                                   cudaMemLocation location) {
  return advise(pointer, size, advice, location);
}

extern "C" cudaError cudaMemPrefetchAsync(const void* pointer, std::size_t size,
                                          cudaMemLocation location, unsigned /*flags*/,
                                          Handle stream) {
  return prefetch(pointer, size, location, stream);
}

}  // namespace samebrot::runtime
