// The calls that need no kernel: the device, memory, streams and events.
#include <cuda_profiler_api.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <numeric>
#include <string_view>
#include <thread>

#include "checks.hpp"

namespace {

using Bytes = std::vector<char>;

cudaPointerAttributes attributes_of(const void* pointer) {
  cudaPointerAttributes attributes{};
  OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

}  // namespace

TEST_CASE("the device says whether it is emulated, and attributes agree with properties") {
  cudaDeviceProp device{};
  OK(cudaGetDeviceProperties(&device, 0));
  const bool says_so = std::string_view(device.name).find("emulated") != std::string_view::npos;
  CHECK(says_so == (std::getenv("SAMEBROT_EMULATED") != nullptr));
  for (const auto& pair : {std::pair{cudaDevAttrMultiProcessorCount, device.multiProcessorCount},
                           {cudaDevAttrMaxGridDimY, 65535},
                           {cudaDevAttrComputeCapabilityMajor, device.major},
                           {cudaDevAttrL2CacheSize, device.l2CacheSize},
                           {cudaDevAttrMemoryPoolsSupported, device.memoryPoolsSupported}}) {
    int value = -1;
    OK(cudaDeviceGetAttribute(&value, pair.first, 0));
    CHECK(value == pair.second);
  }
  int count = 0;
  OK(cudaGetDeviceCount(&count));
  GIVES(cudaErrorInvalidDevice, cudaSetDevice(count));
  GIVES(cudaErrorInvalidDevice, cudaGetDeviceProperties(&device, -1));
  GIVES(cudaErrorInvalidValue, cudaSetDeviceFlags(3));
  OK(cudaProfilerStart());
  OK(cudaProfilerStop());
}

TEST_CASE("the last error outlives a success, and belongs to its thread") {
  CHECK(cudaSetDevice(-1) == cudaErrorInvalidDevice);
  OK(cudaDeviceSynchronize());
  cudaError_t others = cudaErrorUnknown;
  std::thread([&] { others = cudaGetLastError(); }).join();
  CHECK(others == cudaSuccess);
  CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
  CHECK(cudaGetLastError() == cudaSuccess);
}

TEST_CASE("each kind of memory is known for what it is, and freed by its own call") {
  char *device = zeros<char>(400), *pinned = nullptr, *managed = nullptr;
  Bytes plain(400);
  OK(cudaMallocHost(&pinned, 400));
  OK(cudaMallocManaged(&managed, 400));
  CHECK(reinterpret_cast<std::uintptr_t>(device) % 256 == 0);
  CHECK(attributes_of(device + 4).type == cudaMemoryTypeDevice);
  CHECK(attributes_of(device).hostPointer == nullptr);
  CHECK(attributes_of(pinned).type == cudaMemoryTypeHost);
  CHECK(attributes_of(managed).type == cudaMemoryTypeManaged);
  CHECK(attributes_of(plain.data()).type == cudaMemoryTypeUnregistered);
  OK(cudaHostRegister(plain.data(), 400, 0));
  CHECK(attributes_of(plain.data()).type == cudaMemoryTypeHost);
  GIVES(cudaErrorHostMemoryAlreadyRegistered, cudaHostRegister(plain.data(), 400, 0));
  OK(cudaHostUnregister(plain.data()));
  GIVES(cudaErrorHostMemoryNotRegistered, cudaHostUnregister(plain.data()));

#if CUDART_VERSION >= 13000
  const cudaMemLocation here{cudaMemLocationTypeDevice, 0};
#else
  const int here = 0;
#endif
  OK(cudaMemAdvise(managed, 400, cudaMemAdviseSetPreferredLocation, here));
  OK(cudaMemPrefetchAsync(managed, 400, here, {}));
  GIVES(cudaErrorInvalidValue, cudaMemPrefetchAsync(managed, 401, here, {}));
  GIVES(cudaErrorInvalidValue, cudaMemPrefetchAsync(device, 4, here, {}));

  GIVES(cudaErrorInvalidValue, cudaFree(device + 4));
  GIVES(cudaErrorInvalidValue, cudaFree(pinned));
  GIVES(cudaErrorInvalidValue, cudaFreeHost(managed));
  OK(cudaFree(managed));
  OK(cudaFreeHost(pinned));
  OK(cudaFree(device));
  GIVES(cudaErrorInvalidValue, cudaFree(device));
  OK(cudaMalloc(&device, 0));
  CHECK(device == nullptr);
  GIVES(cudaErrorMemoryAllocation, cudaMalloc(&device, std::size_t{1} << 50U));
}

TEST_CASE("copies and sets stay within their allocation and direction") {
  char* device = zeros<char>(400);
  Bytes host(500, 1);
  GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host.data(), 401, cudaMemcpyHostToDevice));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(host.data(), device + 1, 400, cudaMemcpyDefault));
  GIVES(cudaErrorInvalidValue, cudaMemcpy(device, host.data(), 4, cudaMemcpyDeviceToHost));
  GIVES(cudaErrorInvalidValue, cudaMemset(device, 1, 401));
  GIVES(cudaErrorInvalidValue, cudaMemset(host.data(), 0, 4));
  GIVES(cudaErrorInvalidValue, cudaMemset2D(device, 100, 1, 10, 5));
  GIVES(cudaErrorInvalidPitchValue,
        cudaMemcpy2D(device, 4, host.data(), 8, 8, 2, cudaMemcpyDefault));
  CHECK(fetch(device, 400) == Bytes(400));
  OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyDefault));
  OK(cudaMemset2D(device + 1, 3, 7, 2, 2));
  OK(cudaMemcpy(device + 6, device + 1, 1, cudaMemcpyDeviceToDevice));
  CHECK(fetch(device, 8) == Bytes{0, 7, 7, 0, 7, 7, 7, 0});
}

TEST_CASE("a box is copied between pitched allocations") {
  Bytes cube(64), corner(8);
  std::iota(cube.begin(), cube.end(), char{0});
  cudaPitchedPtr device{};
  OK(cudaMalloc3D(&device, {4, 4, 4}));
  CHECK(device.pitch == 512);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {cube.data(), 4, 4, 4};
  copy.dstPtr = device;
  copy.extent = {4, 4, 4};
  copy.kind = cudaMemcpyDefault;
  OK(cudaMemcpy3D(&copy));
  OK(cudaMemset3D(device, 99, {2, 3, 2}));
  copy.srcPtr = device;
  copy.srcPos = {1, 2, 1};
  copy.dstPtr = {corner.data(), 2, 2, 2};
  copy.extent = {2, 2, 2};
  OK(cudaMemcpy3D(&copy));
  CHECK(corner == Bytes{99, 26, 29, 30, 41, 42, 45, 46});
}

TEST_CASE("a pool keeps accounts") {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  cudaMemPool_t pool{};
  OK(cudaMemPoolCreate(&pool, &properties));
  const auto attribute = [&](cudaMemPoolAttr name) {
    std::uint64_t value = 1;
    OK(cudaMemPoolGetAttribute(pool, name, &value));
    return value;
  };
  void* pointer = nullptr;
  OK(cudaMallocFromPoolAsync(&pointer, 1024, pool, nullptr));
  CHECK(attribute(cudaMemPoolAttrUsedMemCurrent) == 1024);
  OK(cudaFreeAsync(pointer, nullptr));
  OK(cudaDeviceSynchronize());
  CHECK(attribute(cudaMemPoolAttrUsedMemCurrent) == 0);
  CHECK(attribute(cudaMemPoolAttrUsedMemHigh) == 1024);
  OK(cudaMemPoolDestroy(pool));
  OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  GIVES(cudaErrorInvalidValue, cudaMemPoolDestroy(pool));
}

TEST_CASE("a stream calls back in order, and only recorded events have times") {
  cudaStream_t stream{};
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  std::array<cudaEvent_t, 3> events{};
  OK(cudaEventCreate(&events[0]));
  OK(cudaEventCreate(&events[1]));
  OK(cudaEventCreateWithFlags(&events[2], cudaEventDisableTiming));
  float time = -1;
  GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, events[0], events[1]));
  int value = 1;
  OK(cudaLaunchHostFunc(stream, [](void* data) { *static_cast<int*>(data) += 2; }, &value));
  OK(cudaStreamAddCallback(
      stream, [](cudaStream_t, cudaError_t, void* data) { *static_cast<int*>(data) *= 5; }, &value,
      0));
  for (cudaEvent_t event : events) OK(cudaEventRecord(event, stream));
  OK(cudaStreamWaitEvent(cudaStreamPerThread, events[2]));
  OK(cudaStreamSynchronize(cudaStreamPerThread));
  CHECK(value == 15);
  OK(cudaEventElapsedTime(&time, events[0], events[1]));
  CHECK(time >= 0);
  GIVES(cudaErrorInvalidResourceHandle, cudaEventElapsedTime(&time, events[0], events[2]));
  OK(cudaStreamDestroy(stream));
  GIVES(cudaErrorInvalidResourceHandle, cudaStreamDestroy(nullptr));
}
