// The linker takes these definitions, and so leaves the real ones in their static libraries.
#include "mock_runtime.hpp"

#include <cstdlib>
#include <cstring>
#include <optional>

#include "cuda/kernels.hpp"

namespace {

std::optional<samebrot::test::MockRuntime> mock;
thread_local int current_device = 0;

cudaError_t work() {
  mock->contexts |= 1U << current_device;
  mock->worked_on |= 1U << current_device;
  return cudaSuccess;
}

template <class T>
cudaError_t answer(T* to, T value) {
  *to = value;
  return cudaSuccess;
}

}  // namespace

samebrot::test::MockRuntime& samebrot::test::fresh_mock_runtime() {
  current_device = 0;
  return mock.emplace();
}

cudaError_t cudaGetDeviceCount(int* count) { return answer(count, 3); }
cudaError_t cudaGetDevice(int* device) { return answer(device, current_device); }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr, int) { return answer(value, 2); }
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* gpu, int) { return answer(gpu, {}); }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "on purpose"; }
cudaError_t cudaDeviceSynchronize() { return work(); }

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  mock->contexts |= 1U << device;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = size_t{1} << 30;
  return work();
}

cudaError_t cudaMalloc(void** memory, size_t bytes) {
  if (mock->out_of_memory) return cudaErrorMemoryAllocation;
  *memory = std::calloc(bytes, 1);
  ++mock->allocations;
  return work();
}

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  --mock->allocations;
  return work();
}

cudaError_t cudaMallocHost(void** memory, size_t bytes) { return cudaMalloc(memory, bytes); }
cudaError_t cudaFreeHost(void* memory) { return cudaFree(memory); }

cudaError_t cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind) {
  std::memcpy(to, from, bytes);
  return work();
}

cudaError_t cudaMemcpy2D(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind) {
  return work();
}

cudaError_t cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t) {
  std::memset(to, value, bytes);
  return work();
}

namespace samebrot::cuda {

cudaError_t load_kernels(const fractal::Iterator& /*iterator*/) { return work(); }
cudaError_t launch(const Resolve& /*resolve*/) { return work(); }

cudaError_t launch(const fractal::Iterator& /*iterator*/, const Pass& pass) {
  if (mock->endless) *pass.unfinished_count = pass.waiting_count;
  return mock->launches_fail ? cudaErrorLaunchFailure : work();
}

}  // namespace samebrot::cuda
