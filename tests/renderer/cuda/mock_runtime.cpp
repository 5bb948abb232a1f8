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
cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int) { return answer(prop, {}); }
cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorString(cudaError_t) { return "on purpose"; }
cudaError_t cudaDeviceSynchronize() { return work(); }
cudaError_t cudaStreamSynchronize(cudaStream_t) { return work(); }

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaMalloc(reinterpret_cast<void**>(stream), 1);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) { return cudaFree(stream); }

cudaError_t cudaSetDevice(int device) {
  current_device = device;
  mock->contexts |= 1U << device;
  return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *free = *total = size_t{1} << 30;
  return work();
}

cudaError_t cudaMalloc(void** ptr, size_t size) {
  if (mock->out_of_memory) return cudaErrorMemoryAllocation;
  *ptr = std::calloc(size, 1);
  ++mock->allocations;
  return work();
}

cudaError_t cudaFree(void* ptr) {
  std::free(ptr);
  --mock->allocations;
  return work();
}

cudaError_t cudaMallocHost(void** ptr, size_t size) { return cudaMalloc(ptr, size); }
cudaError_t cudaFreeHost(void* ptr) { return cudaFree(ptr); }

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind) {
  std::memcpy(dst, src, count);
  return work();
}

cudaError_t cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t, size_t, cudaMemcpyKind,
                              cudaStream_t) {
  return work();
}

cudaError_t cudaMemsetAsync(void* ptr, int value, size_t count, cudaStream_t) {
  std::memset(ptr, value, count);
  return work();
}

namespace samebrot::cuda {

cudaError_t load_kernels(const fractal::Iterator& /*iterator*/) { return work(); }
cudaError_t launch(const Resolve& /*resolve*/) { return work(); }

template <class Real>
cudaError_t launch(const fractal::ClearanceRule<Real>& /*rule*/, std::uint32_t /*points*/,
                   Clearances* /*found*/) {
  return work();
}

template cudaError_t launch(const fractal::ClearanceRule<double>&, std::uint32_t, Clearances*);
template cudaError_t launch(const fractal::ClearanceRule<float>&, std::uint32_t, Clearances*);

cudaError_t launch(const fractal::Iterator& /*iterator*/, const Pass& pass,
                   cudaStream_t /*stream*/) {
  if (mock->endless) *pass.unfinished_count = pass.waiting_count;
  return mock->launches_fail ? cudaErrorLaunchFailure : work();
}

}  // namespace samebrot::cuda
