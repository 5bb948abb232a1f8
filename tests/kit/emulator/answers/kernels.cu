#include <array>

#include "kernels.hpp"

__device__ int four_ints[4] = {1, 2, 3, 4};

namespace {

__device__ cudaGraphConditionalHandle condition_at(const int* place) {
  return reinterpret_cast<const cudaGraphConditionalHandle*>(place)[1];
}

__global__ void append(int* place, int number) { *place = *place * 10 + number; }

__global__ void publish(volatile int* place, int number) {
  *place = number;
  __threadfence_system();
}

__global__ void await(const volatile int* place, int number) {
  while (*place != number) {
  }
}

__global__ void await_busily(volatile int* place, int number) {
  while (*place != number) place[1] = place[1] + 1;
}

__global__ void count_up(int* place, int number) {
  cudaGraphSetConditional(condition_at(place), ++*place < number ? 1 : 0);
}

__global__ void decide(int* place, int number) {
  cudaGraphSetConditional(condition_at(place), static_cast<unsigned>(number));
}

__global__ void trap(int* /*place*/, int /*number*/) { asm volatile("trap;"); }

template <class... Functions>
auto addresses_of(Functions*... functions) {
  return std::array{reinterpret_cast<const void*>(functions)...};
}

const auto kernels = addresses_of(append, publish, await, await_busily, count_up, decide, trap);

}  // namespace

const void* address_of(Kernel kernel) { return kernels.at(static_cast<std::size_t>(kernel)); }

const void* variable_of_four_ints() { return static_cast<const void*>(four_ints); }

void load_kernels() {
  cudaFuncAttributes attributes{};
  for (const void* kernel : kernels) cudaFuncGetAttributes(&attributes, kernel);
}

cudaError_t launch(Kernel kernel, int* place, int number, cudaStream_t stream) {
  std::array<void*, 2> arguments{static_cast<void*>(&place), &number};
  return cudaLaunchKernel(address_of(kernel), 1, 1, arguments.data(), 0, stream);
}
