// Launches, symbols, kernels' attributes, and the reset.
#include <array>
#include <thread>

#include "checks.hpp"

extern "C" int square_on_device(int value);

__constant__ int factors[2] = {2, 3};
__device__ int counter = 40;

namespace {

using Ints = std::vector<int>;

struct alignas(16) Mixed {
  char small;
  double large;
};

__global__ void add(char first, Mixed mixed, int* sums) {
  sums[blockIdx.x * blockDim.x + threadIdx.x] += first + mixed.small + int(mixed.large);
}

__global__ void __launch_bounds__(128) count() { atomicAdd(&counter, factors[1]); }

__global__ void use_shared(int last, int* result) {
  extern __shared__ int dynamic[];
  dynamic[last] = last;
  __syncthreads();
  *result = dynamic[last];
}

__global__ void read_grid_number(unsigned long long* result) {
  unsigned long long number = 0;
  asm volatile("mov.u64 %0, %%gridid;" : "=l"(number));
  *result = number;
}

int read_counter() {
  int value = 0;
  OK(cudaMemcpyFromSymbol(&value, counter, sizeof value));
  return value;
}

}  // namespace

TEST_CASE("every way to launch passes the arguments") {
  int* sums = zeros<int>(6);
  char first = 1;
  Mixed mixed{10, 100};
  std::array<void*, 3> arguments{&first, &mixed, static_cast<void*>(&sums)};
  const auto* handle = reinterpret_cast<const void*>(add);
  add<<<2, 3>>>(first, mixed, sums);
  OK(cudaLaunchKernel(handle, 1, 4, arguments.data()));
  OK(cudaLaunchCooperativeKernel(handle, 2, 1, arguments.data()));
  cudaLaunchConfig_t config{};
  config.gridDim = config.blockDim = 1;
  OK(cudaLaunchKernelEx(&config, add, first, mixed, sums));
  CHECK(fetch(sums, 6) == Ints{444, 333, 222, 222, 111, 111});
  GIVES(cudaErrorCooperativeLaunchTooLarge,
        cudaLaunchCooperativeKernel(handle, 100000, 1, arguments.data()));
}

TEST_CASE("each launch has a higher %gridid than the last") {
  auto* numbers = zeros<unsigned long long>(2);
  read_grid_number<<<1, 1>>>(numbers);
  read_grid_number<<<1, 1>>>(numbers + 1);
  const auto seen = fetch(numbers, 2);
  CHECK(seen[0] > 0);
  CHECK(seen[1] > seen[0]);
}

TEST_CASE("a graph's kernel keeps its %gridid") {
  auto* number = zeros<unsigned long long>(1);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  read_grid_number<<<1, 1, 0, cudaStreamPerThread>>>(number);
  OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, cudaStreamPerThread));
  const auto first = fetch(number, 1);
  CHECK(first[0] > 0);
  OK(cudaGraphLaunch(executable, cudaStreamPerThread));
  CHECK(fetch(number, 1) == first);
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
}

TEST_CASE("a launch beyond the limits is refused") {
  const auto launch = [](dim3 grid, dim3 block) {
    return cudaLaunchKernel(reinterpret_cast<const void*>(count), grid, block, nullptr);
  };
  const auto bad = CUDART_VERSION >= 13000 ? cudaErrorInvalidValue : cudaErrorInvalidConfiguration;
  GIVES(bad, launch(0, 1));
  GIVES(bad, launch({1, 65536}, 1));
  GIVES(bad, launch(1, {1, 1, 65}));
  GIVES(cudaErrorInvalidValue, launch(1, 129));
}

TEST_CASE("much shared memory must be asked for, and lowers occupancy") {
  int *result = zeros<int>(1), blocks = -1;
  use_shared<<<1, 1, 60000>>>(14999, result);
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 32, 60000));
  CHECK(blocks == 0);
  OK(cudaFuncSetAttribute(use_shared, cudaFuncAttributeMaxDynamicSharedMemorySize, 60000));
  use_shared<<<1, 1, 60000>>>(14999, result);
  CHECK(fetch(result, 1) == Ints{14999});
  cudaDeviceProp device{};
  OK(cudaGetDeviceProperties(&device, 0));
  OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, use_shared, 32, 60000));
  CHECK(blocks == device.sharedMemPerMultiprocessor / 61056);
  cudaFuncAttributes attributes{};
  OK(cudaFuncGetAttributes(&attributes, count));
  CHECK(attributes.maxThreadsPerBlock == 128);
  CHECK(attributes.constSizeBytes == sizeof(int[2]));
}

TEST_CASE("host threads share the device") {
  int* sums = zeros<int>(4);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int index = 0; index < 4; ++index) {
    threads.emplace_back([=] {
      for (int i = 0; i < 50; ++i) add<<<1, 1, 0, cudaStreamPerThread>>>(1, {}, sums + index);
      cudaStreamSynchronize(cudaStreamPerThread);
    });
  }
  for (std::thread& thread : threads) thread.join();
  CHECK(fetch(sums, 4) == Ints(4, 50));
}

TEST_CASE("a shared library, linked from two objects, has its own kernels") {
  CHECK(square_on_device(7) == 49);
}

TEST_CASE("a reset frees memory, and gives variables their first values") {
  const int five = 5;
  OK(cudaMemcpyToSymbol(factors, &five, sizeof five, sizeof five));
  GIVES(cudaErrorInvalidValue, cudaMemcpyToSymbol(factors, &five, sizeof five, 5));
  GIVES(cudaErrorInvalidSymbol, cudaMemcpyToSymbol(five, &five, sizeof five));
  count<<<1, 2>>>();
  CHECK(read_counter() == 50);
  int* stale = zeros<int>(1);
  OK(cudaDeviceReset());
  GIVES(cudaErrorInvalidValue, cudaFree(stale));
  count<<<1, 2>>>();
  CHECK(read_counter() == 46);
}

// Only some clangs can have the plug-in that __managed__ needs.
#ifndef __CUDA__
__managed__ int shared_with_host = 3;

__global__ void double_managed() { shared_with_host *= 2; }

TEST_CASE("a managed variable is one for host and device") {
  shared_with_host += 1;
  double_managed<<<1, 1>>>();
  OK(cudaDeviceSynchronize());
  CHECK(shared_with_host == 8);
  int copy = 0;
  OK(cudaMemcpyFromSymbol(&copy, shared_with_host, sizeof copy));
  CHECK(copy == 8);
}
#endif
