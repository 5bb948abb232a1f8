// What CUDA 12's runtime has in another form than 13's.
#include "runtime/allocations.hpp"

namespace samebrot::runtime {
namespace {

cudaMemLocation location_of(int device) {
  return {device == cpu_device ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

}  // namespace

const int runtime_version = 12090;
const cudaError bad_extent_error = cudaErrorInvalidConfiguration;

extern "C" cudaError cudaGetDeviceProperties_v2(Properties12* properties, int device) {
  return query([&] {
    require_device(device);
    at(properties) = h100_12;
  });
}

extern "C" cudaError cudaMemAdvise(const void* pointer, std::size_t size, cudaMemoryAdvise advice,
                                   int device) {
  return advise(pointer, size, advice, location_of(device));
}

extern "C" cudaError cudaMemAdvise_v2(const void* pointer, std::size_t size,
                                      cudaMemoryAdvise advice, cudaMemLocation location) {
  return advise(pointer, size, advice, location);
}

extern "C" cudaError cudaMemPrefetchAsync(const void* pointer, std::size_t size, int device,
                                          Handle stream) {
  return prefetch(pointer, size, location_of(device), stream);
}

extern "C" cudaError cudaMemPrefetchAsync_v2(const void* pointer, std::size_t size,
                                             cudaMemLocation location, unsigned /*flags*/,
                                             Handle stream) {
  return prefetch(pointer, size, location, stream);
}

}  // namespace samebrot::runtime
