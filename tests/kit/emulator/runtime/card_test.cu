// What the card allows a kernel: registers, stack, clusters, and the width of an address.
#include <cuda_occupancy.h>

#include <array>
#include <cstdint>
#include <cstdio>

#include "card_kernels.cuh"
#include "checks.hpp"

__constant__ int primes[4] = {2, 3, 5, 7};

namespace {

using Ints = std::vector<int>;

__global__ void nothing() {}
__global__ void use_eight_barriers() { asm volatile("bar.sync 7;"); }

__global__ void use_static_shared(int* values) {
  __shared__ int cells[3000];
  cells[threadIdx.x] = values[0];
  __syncthreads();
  values[1] = cells[values[2]];
}

__global__ void use_large_frame(int* values) {
  volatile int cells[2000];
  cells[values[0]] = 1;
  values[1] = cells[values[2]];
}

// Lanes leave the loop at different times, with different amounts on their stacks.
__global__ void sum_on_stack(int* sums) {
  for (unsigned round = 0; round < 100 + threadIdx.x; ++round) {
    std::uint64_t saved = 0;
    volatile int* cells = nullptr;
    const unsigned count = 1 + threadIdx.x;
    asm volatile("stacksave.u64 %0;" : "=l"(saved)::"memory");
    asm volatile("alloca.u64 %0, %1, 16; cvta.local.u64 %0, %0;"
                 : "=l"(cells)
                 : "l"(count * sizeof(int))
                 : "memory");
    for (unsigned index = 0; index < count; ++index) cells[index] = static_cast<int>(index);
    for (unsigned index = 0; index < count; ++index) sums[threadIdx.x] += cells[index];
    asm volatile("stackrestore.u64 %0;" ::"l"(saved) : "memory");
  }
}

// The first two of `values` are 0.
__global__ void read_far(int* values, std::uint64_t offset) {
  __shared__ int near[4];
  volatile int own[4];
  for (int index = 0; index < 4; ++index) {
    near[index] = 10 + index;
    own[index + values[0]] = 20 + index;
  }
  std::uint64_t shared = 0, local = 0, constant = 0;
  asm("cvta.to.shared.u64 %0, %1;" : "=l"(shared) : "l"(near));
  asm("cvta.to.local.u64 %0, %1;" : "=l"(local) : "l"(own));
  asm("cvta.to.const.u64 %0, %1;" : "=l"(constant) : "l"(primes));
  asm volatile("ld.shared.u32 %0, [%1];" : "=r"(values[0]) : "l"(shared + offset) : "memory");
  asm volatile("ld.local.u32 %0, [%1];" : "=r"(values[1]) : "l"(local + offset) : "memory");
  asm volatile("ld.const.u32 %0, [%1];" : "=r"(values[2]) : "l"(constant + offset) : "memory");
  const volatile int* generic = nullptr;
  // Whether a conversion wraps too is up to ptxas: 13.0's does, and 12.4's does not.
  if (CUDART_VERSION < 13000) offset = static_cast<std::uint32_t>(offset);
  asm("cvta.shared.u64 %0, %1;" : "=l"(generic) : "l"(shared + offset));
  values[3] = *generic;
}

__global__ void write_and_classify(int* pointer, int* values) {
  *pointer = 11;
  asm("{ .reg .pred p; isspacep.const p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(values[0])
      : "l"(pointer));
  asm("{ .reg .pred p; isspacep.global p, %1; selp.u32 %0, 1, 0, p; }"
      : "=r"(values[1])
      : "l"(pointer));
}

__global__ void use_heap(std::uintptr_t* kept) {
  kept[threadIdx.x] = reinterpret_cast<std::uintptr_t>(malloc(16));
}

// Each piece holds the address of the one before it.
__global__ void fill_heap(std::size_t size, int* count) {
  void* last = nullptr;
  while (void* piece = malloc(size)) {
    *static_cast<void**>(piece) = last;
    last = piece;
    atomicAdd(count, 1);
  }
  // What an early thread freed, a late one would count again.
  __syncthreads();
  while (void* piece = last) {
    last = *static_cast<void**>(piece);
    free(piece);
  }
}

__global__ void maybe_print(bool prints) {
  if (prints) printf("\n");
}

__global__ void add_pairs(double* pairs) {
  double* pair = pairs + std::size_t{2} * threadIdx.x;
  atomicAdd(pair, pair[1]);
}

__device__ void describe_cluster(int* values) {
  if (blockIdx.x != 3 || blockIdx.y != 1) return;
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }"
      : "=r"(values[0]));
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(values[1]));
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(values[2]));
  asm("mov.u32 %0, %%clusterid.x;" : "=r"(values[3]));
  asm("mov.u32 %0, %%nclusterid.x;" : "=r"(values[4]));
  asm("mov.u32 %0, %%cluster_ctaid.y;" : "=r"(values[5]));
  asm("mov.u32 %0, %%cluster_nctaid.x;" : "=r"(values[6]));
}

__global__ void in_any_cluster(int* values) { describe_cluster(values); }

cudaError_t launch_in_clusters(void (*kernel)(int*), dim3 cluster, int* values) {
  cudaLaunchAttribute attribute{};
  attribute.id = cudaLaunchAttributeClusterDimension;
  attribute.val.clusterDim = {cluster.x, cluster.y, cluster.z};
  const cudaLaunchConfig_t config{{48, 2}, 1, 0, nullptr, &attribute, 1};
  return cudaLaunchKernelEx(&config, kernel, values);
}

template <typename Kernel>
cudaFuncAttributes attributes_of(Kernel kernel) {
  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, kernel));
  return attributes;
}

std::size_t value_of(cudaLimit limit) {
  std::size_t value = 0;
  OK(cudaDeviceGetLimit(&value, limit));
  return value;
}

template <typename Kernel>
void compare_with_calculator(Kernel kernel) {
  cudaDeviceProp device{};
  OK(cudaGetDeviceProperties(&device, 0));
  const cudaOccDeviceProp card(device);
  const cudaOccFuncAttributes attributes(attributes_of(kernel));
  for (const int carveout : {0, 10, 25, 60, -1}) {
    OK(cudaFuncSetAttribute(kernel, cudaFuncAttributePreferredSharedMemoryCarveout, carveout));
    cudaOccDeviceState state;
    state.carveoutConfig = carveout;
    for (const int threads : {1, 64, 96, 160, 256, 384, 416, 1024}) {
      for (const std::size_t shared : {0, 5000, 30000}) {
        cudaOccResult expected{};
        REQUIRE(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &card, &attributes, &state,
                                                        threads, shared) == CUDA_OCC_SUCCESS);
        int blocks = -1;
        OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared));
        INFO(carveout, " ", threads, " ", shared);
        CHECK(blocks == expected.activeBlocksPerMultiprocessor);
      }
    }
  }
}

}  // namespace

TEST_CASE("occupancy is what the toolkit's calculator gives") {
  compare_with_calculator(nothing);
  compare_with_calculator(use_static_shared);
  compare_with_calculator(use_many_registers);
  CHECK(attributes_of(use_static_shared).sharedSizeBytes == 12000);
  int blocks = 0;
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_eight_barriers, 32, 0));
  CHECK(blocks == 8);
}

// Built for debugging, the kernel keeps its values in memory.
#ifdef NDEBUG
TEST_CASE("registers limit a block, and a cooperative grid") {
  const cudaFuncAttributes attributes = attributes_of(use_many_registers);
  REQUIRE(attributes.numRegs > 104);
  REQUIRE(attributes.numRegs <= 168);
  const int warps_in_a_quarter = attributes.numRegs > 128 ? 3 : 4, most = 128 * warps_in_a_quarter;
  CHECK(attributes.maxThreadsPerBlock == most);
  const auto* kernel = reinterpret_cast<const void*>(use_many_registers);
  float* values = zeros<float>(live_values);
  int rounds = 0, multiprocessors = 0;
  std::array<void*, 2> arguments{static_cast<void*>(&values), &rounds};
  OK(cudaLaunchKernel(kernel, 1, most, arguments.data()));
  GIVES(cudaErrorLaunchOutOfResources, cudaLaunchKernel(kernel, 1, most + 1, arguments.data()));
  OK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0));
  const int blocks = warps_in_a_quarter * multiprocessors;
  OK(cudaLaunchCooperativeKernel(kernel, blocks, 128, arguments.data()));
  GIVES(cudaErrorCooperativeLaunchTooLarge,
        cudaLaunchCooperativeKernel(kernel, blocks + 1, 128, arguments.data()));
  OK(cudaDeviceSynchronize());
}
#endif

TEST_CASE("the stack's limit is rounded, and rises for a kernel whose need is known") {
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 1001));
  GIVES(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitStackSize, 523713));
  CHECK(value_of(cudaLimitStackSize) == 1008);
  const std::size_t needed = attributes_of(use_large_frame).localSizeBytes;
  CHECK(needed >= 8000);
  CHECK(needed < 8100);
  int* values = zeros<int>(3);
  use_large_frame<<<1, 1>>>(values);
  CHECK(value_of(cudaLimitStackSize) == (needed + 15) / 16 * 16);
  recurse<<<1, 1>>>(values, 30);
  CHECK(fetch(values, 1) == Ints{465});
  OK(cudaDeviceSetLimit(cudaLimitStackSize, 1024));
  CHECK(value_of(cudaLimitStackSize) == 1024);
}

TEST_CASE("the limits of printf and the heap are rounded, and fixed by a kernel that has them") {
  const auto set = [](cudaLimit limit, std::size_t value) {
    OK(cudaDeviceSetLimit(limit, value));
    return value_of(limit);
  };
  CHECK(set(cudaLimitPrintfFifoSize, 0) == 524288);
  CHECK(set(cudaLimitPrintfFifoSize, 600000) == 600064);
  maybe_print<<<1, 1>>>(false);
  GIVES(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 1 << 20));
  CHECK(set(cudaLimitMallocHeapSize, 0) == 4194304);
  CHECK(set(cudaLimitMallocHeapSize, 5000001) == 5046272);
  auto* kept = zeros<std::uintptr_t>(1);
  use_heap<<<1, 1>>>(kept);
  GIVES(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitMallocHeapSize, 1 << 25));
  GIVES(cudaErrorInvalidValue, cudaDeviceSetLimit(cudaLimitMaxL2FetchGranularity, 129));
  const void* on_heap = nullptr;
  OK(cudaMemcpy(static_cast<void*>(&on_heap), kept, sizeof on_heap, cudaMemcpyDeviceToHost));
  REQUIRE(on_heap != nullptr);
  char copy = 0;
  GIVES(cudaErrorInvalidValue, cudaMemcpy(&copy, on_heap, 1, cudaMemcpyDeviceToHost));
}

TEST_CASE("the heap holds as many pieces of each size as the card's, and again after a reset") {
  for (int round = 0; round < 2; ++round) {
    OK(cudaDeviceReset());
    for (const auto [size, wanted] : {std::array{7674033, 0},
                                      {7674032, 1},
                                      {2558001, 2},
                                      {2558000, 3},
                                      {1048576, 6},
                                      {106545, 52},
                                      {106544, 78},
                                      {32768, 157},
                                      {10000, 629},
                                      {4401, 1259},
                                      {4400, 1888},
                                      {2192, 3777},
                                      {1024, 3778},
                                      {145, 30223},
                                      {64, 90670}}) {
      if (round == 1 && size < 4000) break;
      CAPTURE(size);
      auto* count = zeros<int>(1);
      fill_heap<<<1, 512>>>(size, count);
      CHECK(fetch(count, 1) == Ints{wanted});
    }
    use_heap<<<1, 256>>>(zeros<std::uintptr_t>(256));
  }
  OK(cudaDeviceReset());
}

TEST_CASE("an atomic add in global memory leaves a double's NaN as it is") {
  constexpr std::uint64_t one = 0x3FF0000000000000, signalling = 0x7FF0000000000123,
                          quiet = 0xFFF8000000000456;
  const std::array pairs{signalling, one, quiet, signalling, signalling, quiet};
  auto* words = zeros<std::uint64_t>(pairs.size());
  OK(cudaMemcpy(words, pairs.data(), sizeof pairs, cudaMemcpyHostToDevice));
  add_pairs<<<1, 3>>>(reinterpret_cast<double*>(words));
  CHECK(fetch(words, 6) == std::vector{signalling, one, signalling, signalling, quiet, quiet});
}

TEST_CASE("each thread has its own alloca, and gives it back") {
  int* sums = zeros<int>(32);
  sum_on_stack<<<1, 32>>>(sums);
  Ints expected;
  for (int lane = 0; lane < 32; ++lane) expected.push_back((100 + lane) * lane * (lane + 1) / 2);
  CHECK(fetch(sums, 32) == expected);
}

TEST_CASE("shared, local and constant addresses have 32 bits") {
  for (const std::uint64_t offset : {0x100000004ULL, 0xFFFFFFFF00000004ULL}) {
    int* values = zeros<int>(4);
    read_far<<<1, 1>>>(values, offset);
    CHECK(fetch(values, 4) == Ints{11, 21, 3, 11});
  }
}

TEST_CASE("a kernel that does not use a constant may write it for the next") {
  int *pointer = nullptr, *values = zeros<int>(2), last = 0;
  OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&pointer), primes));
  write_and_classify<<<1, 1>>>(pointer + 3, values);
  CHECK(fetch(values, 2) == Ints{1, 0});
  OK(cudaMemcpyFromSymbol(&last, primes, sizeof last, 3 * sizeof last));
  CHECK(last == 11);
}

TEST_CASE("a launch may ask for clusters") {
  int* values = zeros<int>(7);
  OK(launch_in_clusters(in_any_cluster, {0, 0, 0}, values));
  CHECK(fetch(values, 7) == Ints{0, 1, 0, 3, 48, 0, 1});
  OK(launch_in_clusters(in_any_cluster, {2, 2, 1}, values));
  CHECK(fetch(values, 7) == Ints{1, 4, 3, 1, 24, 1, 2});
  for (const dim3 cluster : {dim3(0), dim3(5), dim3(16), dim3(1, 1, 2)}) {
    GIVES(cudaErrorInvalidClusterSize, launch_in_clusters(in_any_cluster, cluster, values));
  }
  OK(cudaFuncSetAttribute(in_any_cluster, cudaFuncAttributeNonPortableClusterSizeAllowed, 1));
  OK(launch_in_clusters(in_any_cluster, 16, values));
  CHECK(fetch(values, 7) == Ints{1, 16, 3, 0, 3, 0, 16});
}

// clang needs its plug-in for __cluster_dims__, and is tested with that.
#ifndef __CUDA__
__global__ void __cluster_dims__(2, 1, 1) in_pairs(int* values) { describe_cluster(values); }

TEST_CASE("a kernel may fix its cluster") {
  int* values = zeros<int>(7);
  CHECK(attributes_of(in_pairs).requiredClusterWidth == 2);
  in_pairs<<<dim3(4, 2), 1>>>(values);
  CHECK(fetch(values, 7) == Ints{1, 2, 1, 1, 2, 0, 2});
  in_pairs<<<3, 1>>>(values);
  CHECK(cudaGetLastError() == cudaErrorInvalidClusterSize);
  GIVES(cudaErrorInvalidClusterSize, launch_in_clusters(in_pairs, 4, values));
}
#endif
