// Allocations, pools, managed memory and copies, at the edges of what they take.
#include <array>
#include <cstdint>

#include "ask.hpp"
#include "kernels.hpp"

namespace {

#if CUDART_VERSION >= 13000
constexpr cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, cpu{cudaMemLocationTypeHost, 0};
#else
constexpr int gpu = 0, cpu = cudaCpuDeviceId;
#endif

cudaMemPool_t new_pool(std::size_t most = 0) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.maxSize = most;
  cudaMemPool_t pool = nullptr;
  OK(cudaMemPoolCreate(&pool, &properties));
  return pool;
}

std::string accounts_of(cudaMemPool_t pool) {
  std::string text;
  for (const auto attribute : {cudaMemPoolAttrUsedMemCurrent, cudaMemPoolAttrUsedMemHigh,
                               cudaMemPoolAttrReservedMemCurrent, cudaMemPoolAttrReservedMemHigh}) {
    std::uint64_t bytes = 1;
    OK(cudaMemPoolGetAttribute(pool, attribute, &bytes));
    text += std::to_string(bytes) + " ";
  }
  return text + "bytes";
}

std::string advice_on(const int* first, std::size_t bytes) {
  std::string text;
  for (const auto attribute :
       {cudaMemRangeAttributeReadMostly, cudaMemRangeAttributePreferredLocation,
        cudaMemRangeAttributeAccessedBy, cudaMemRangeAttributeLastPrefetchLocation,
        cudaMemRangeAttributePreferredLocationType, cudaMemRangeAttributePreferredLocationId,
        cudaMemRangeAttributeLastPrefetchLocationType,
        cudaMemRangeAttributeLastPrefetchLocationId}) {
    int value = -7;
    OK(cudaMemRangeGetAttribute(&value, sizeof value, attribute, first, bytes));
    text += (text.empty() ? "" : " ") + std::to_string(value);
  }
  return text;
}

}  // namespace

TOPIC("the device") {
  int value = -7;
  unsigned flags = 0;
  std::size_t size = 0;
  ASK(cudaDeviceGetByPCIBusId(&value, "no bus"));
  ASK(cudaDeviceGetByPCIBusId(&value, "7fff:7f:1f.0"));
  ASK_FOR(value, cudaDeviceGetP2PAttribute(&value, cudaDevP2PAttrAccessSupported, 0, 0));
  ASK_FOR(size, cudaDeviceGetLimit(&size, static_cast<cudaLimit>(7)));
  ASK(cudaDeviceSetLimit(static_cast<cudaLimit>(7), 1000));
  OK(cudaSetDeviceFlags(cudaDeviceScheduleYield));
  ASK_FOR(flags, cudaGetDeviceFlags(&flags));
  OK(cudaDeviceReset());
  ASK_FOR(flags, cudaGetDeviceFlags(&flags));
  OK(cudaFree(nullptr));
  ASK_FOR(flags, cudaGetDeviceFlags(&flags));
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<ushort2>();
  ASK(format.x * 1000 + format.y * 10 + format.z + format.w + format.f);
  cudaFunction_t function = nullptr;
  ASK(cudaGetFuncBySymbol(&function, address_of(Kernel::append)));
  ASK(cudaGetFuncBySymbol(&function, &value));
}

TOPIC("pinned memory's flags") {
  alignas(4096) static std::array<char, 4096> page;
  for (unsigned given = 0; given < 8; ++given) {
    void* memory = nullptr;
    unsigned flags = 99;
    OK(cudaHostAlloc(&memory, 4, given));
    ASK_FOR(flags, cudaHostGetFlags(&flags, memory));
    if (given >= cudaHostRegisterIoMemory) continue;
    OK(cudaHostRegister(page.data(), page.size(), given));
    ASK_FOR(flags, cudaHostGetFlags(&flags, page.data()));
    OK(cudaHostUnregister(page.data()));
  }
}

TOPIC("pools") {
  constexpr std::size_t mebibyte = 1 << 20;
  cudaMemPool_t pool = new_pool(), small = new_pool(32 * mebibyte);
  cudaStream_t stream = new_stream();
  void *first = nullptr, *second = nullptr;
  OK(cudaMallocFromPoolAsync(&first, 1000, pool, stream));
  OK(cudaMallocFromPoolAsync(&second, 40 * mebibyte, pool, stream));
  ASK(accounts_of(pool));
  OK(cudaFreeAsync(second, stream));
  ASK(accounts_of(pool));
  OK(cudaStreamSynchronize(stream));
  ASK(accounts_of(pool));
  std::uint64_t threshold = UINT64_MAX;
  OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  OK(cudaFreeAsync(first, stream));
  OK(cudaDeviceSynchronize());
  ASK(accounts_of(pool));
  OK(cudaMemPoolTrimTo(pool, 1));
  ASK(accounts_of(pool));
  OK(cudaMemPoolTrimTo(pool, 0));
  ASK(accounts_of(pool));
  ASK(cudaMallocFromPoolAsync(&first, 20 * mebibyte, small, stream));
  ASK(cudaMallocFromPoolAsync(&second, 20 * mebibyte, small, stream));
  ASK(cudaFreeAsync(managed(), stream));
  ASK(cudaFreeAsync(pinned(), stream));
  ASK(cudaFreeAsync(on_device(), stream));

  OK(cudaDeviceReset());
  cudaPointerAttributes attributes{};
  OK(cudaFree(nullptr));
  ASK_FOR(int{attributes.type}, cudaPointerGetAttributes(&attributes, first));
  ASK(cudaFree(first));
  ASK(cudaMemPoolDestroy(small));
  ASK(cudaMemPoolDestroy(pool));
}

TOPIC("advice on managed memory") {
  constexpr std::size_t page = 4096, ints = page / sizeof(int);
  int* values = managed(4 * ints);
  cudaStream_t stream = new_stream();
  ASK(advice_on(values, 4 * page));
  OK(cudaMemAdvise(values + 1, page, cudaMemAdviseSetReadMostly, gpu));
  OK(cudaMemAdvise(values, 3 * page, cudaMemAdviseSetPreferredLocation, gpu));
  OK(cudaMemAdvise(values + 2 * ints, page, cudaMemAdviseSetPreferredLocation, cpu));
  OK(cudaMemAdvise(values, page, cudaMemAdviseSetAccessedBy, gpu));
  OK(cudaMemAdvise(values + 2 * ints, page, cudaMemAdviseSetAccessedBy, cpu));
  ASK(advice_on(values, page));
  ASK(advice_on(values, 2 * page));
  ASK(advice_on(values, 3 * page));
  ASK(advice_on(values + 2 * ints, 1));
  OK(cudaMemAdvise(values, page, cudaMemAdviseUnsetReadMostly, gpu));
  OK(cudaMemAdvise(values, page, cudaMemAdviseUnsetPreferredLocation, gpu));
  OK(cudaMemAdvise(values, page, cudaMemAdviseUnsetAccessedBy, gpu));
  OK(cudaMemPrefetchAsync(values, page, gpu, {}));
  OK(cudaMemPrefetchAsync(values + ints, page, cpu, {}));
  OK(cudaDeviceSynchronize());
  ASK(advice_on(values, page));
  ASK(advice_on(values + ints, page));
  std::array<int, 3> ids{};
  ASK(cudaMemRangeGetAttribute(ids.data(), 8, cudaMemRangeAttributeReadMostly, values, 4));
  ASK_FOR(ids[0] * 100 + ids[1] * 10 + ids[2],
          cudaMemRangeGetAttribute(ids.data(), 12, cudaMemRangeAttributeAccessedBy,
                                   values + 2 * ints, 4));
  ASK(cudaMemRangeGetAttribute(ids.data(), 4, cudaMemRangeAttributeReadMostly, on_device(), 4));

  ASK(cudaStreamAttachMemAsync(stream, values));
  ASK(cudaStreamAttachMemAsync(stream, values, 4 * page));
  ASK(cudaStreamAttachMemAsync(stream, values, page));
  ASK(cudaStreamAttachMemAsync(stream, values + 1));
  ASK(cudaStreamAttachMemAsync(nullptr, values));
  ASK(cudaStreamAttachMemAsync(cudaStreamPerThread, values));
  ASK(cudaStreamAttachMemAsync(nullptr, values, 0, cudaMemAttachGlobal));
}

TOPIC("the shapes of copies") {
  int* device = on_device();
  std::array<int, 64> host{};
  constexpr auto up = cudaMemcpyHostToDevice, no_kind = static_cast<cudaMemcpyKind>(7);
  ASK(cudaMemcpy(device, host.data(), 0, no_kind));
  ASK(cudaMemcpy(device, host.data(), 4, no_kind));
  ASK(cudaMemcpy2D(device, 8, host.data(), 8, 0, 0, no_kind));
  ASK(cudaMemcpy2D(device, 0, host.data(), 0, 12, 1, up));
  ASK(cudaMemcpy2D(device, 0, host.data(), 16, 12, 1, up));
  ASK(cudaMemcpy2D(device, 8, host.data(), 16, 12, 1, up));
  ASK(cudaMemcpy2D(device, 0, host.data(), 16, 12, 2, up));
  const auto copy_box = [&](cudaPos corner, cudaExtent extent) {
    cudaMemcpy3DParms copy{};
    copy.srcPtr = {host.data(), 16, 16, 2};
    copy.srcPos = corner;
    copy.dstPtr = {device, 32, 16, 4};
    copy.extent = extent;
    copy.kind = up;
    return cudaMemcpy3D(&copy);
  };
  ASK(copy_box({4, 0, 0}, {12, 2, 2}));
  ASK(copy_box({4, 0, 0}, {16, 2, 2}));
  ASK(copy_box({4, 0, 0}, {16, 2, 1}));
  ASK(copy_box({4, 0, 0}, {16, 1, 1}));
  ASK(copy_box({0, 0, 0}, {20, 2, 1}));
  ASK(copy_box({0, 0, 0}, {20, 1, 1}));
  ASK(copy_box({0, 0, 0}, {16, 3, 2}));
  ASK(copy_box({0, 0, 0}, {16, 3, 1}));
  ASK(copy_box({0, 1, 0}, {16, 2, 2}));
  ASK(cudaMemset3D({device, 32, 16, 2}, 0, {16, 3, 2}));
}

#if CUDART_VERSION >= 13000
TOPIC("calls that CUDA 13 has added or changed") {
  cudaMemLocation place = gpu;
  cudaMemPool_t pool = nullptr, known = nullptr, own = new_pool();
  OK(cudaDeviceGetDefaultMemPool(&known, 0));
  ASK_FOR(pool == known, cudaMemGetDefaultMemPool(&pool, &place, cudaMemAllocationTypePinned));
  ASK(cudaMemSetMemPool(&place, cudaMemAllocationTypePinned, own));
  ASK_FOR(pool == own, cudaMemGetMemPool(&pool, &place, cudaMemAllocationTypePinned));
  OK(cudaMemPoolDestroy(own));
  ASK(cudaMemPrefetchAsync(managed(), 4, gpu, 1));

  int *device = on_device(), *host = pinned(), pageable = 5;
  *host = 6;
  const std::array<void*, 2> to{device, device + 1};
  const std::array<const void*, 2> from{&pageable, host};
  std::array<std::size_t, 2> sizes{4, 4}, starts{0, 1};
  std::array<cudaMemcpyAttributes, 2> attributes{};
  cudaStream_t stream = new_stream();
  const auto copy_both = [&](std::size_t count, cudaStream_t queue) {
    return cudaMemcpyBatchAsync(to.data(), from.data(), sizes.data(), 2, attributes.data(),
                                starts.data(), count, queue);
  };
  ASK(copy_both(2, stream));
  attributes[0].srcAccessOrder = cudaMemcpySrcAccessOrderDuringApiCall;
  attributes[1].srcAccessOrder = cudaMemcpySrcAccessOrderStream;
  ASK(copy_both(0, stream));
  ASK(copy_both(2, nullptr));
  ASK(copy_both(2, stream));
  ASK_FOR(peek(device) * 10 + peek(device + 1), cudaStreamSynchronize(stream));
}
#endif
