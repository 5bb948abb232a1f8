// A user's program, which does what its arguments say. test_card.py builds it in many ways.
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "card_kernels.cuh"

__device__ int result;

__global__ void name_architecture() {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL)
  result = __CUDA_ARCH__ + 1;
#elif defined(__CUDA_ARCH__)
  result = __CUDA_ARCH__;
#endif
}

// On a GPU, this hangs if there are more blocks than it holds.
__global__ void meet_all_blocks() {
  if (threadIdx.x == 0) {
    atomicAdd(&result, 1);
    while (*static_cast<volatile int*>(&result) < static_cast<int>(gridDim.x)) {
    }
  }
  __syncthreads();
}

// It calls nothing, and ptxas describes the frame of such a kernel in another way.
__global__ void use_vast_frame() {
  volatile int cells[100000];
  cells[result] = 1;
  result = cells[result];
}

int main(int argc, char** argv) {
  const auto asked = [&](const char* word) { return argc > 1 && std::strcmp(argv[1], word) == 0; };
  const auto number = [&](int index) { return static_cast<int>(std::strtol(argv[index], {}, 10)); };
  int *address = nullptr, value = 0;
  cudaGetSymbolAddress(reinterpret_cast<void**>(&address), result);
  if (asked("architecture")) name_architecture<<<1, 1>>>();
  if (asked("meet")) meet_all_blocks<<<number(2), number(3)>>>();
  if (asked("frame")) use_vast_frame<<<1, 1>>>();
  if (asked("registers")) {
    cudaFuncAttributes attributes{};
    cudaFuncGetAttributes(&attributes, use_many_registers);
    std::printf("%d ", attributes.numRegs);
    use_many_registers<<<1, number(2)>>>(nullptr, 0);
  }
  if (asked("recurse")) {
    cudaDeviceSetLimit(cudaLimitStackSize, number(3));
    recurse<<<1, 1>>>(address, number(2));
  }
  const cudaError_t launched = cudaGetLastError();
  const cudaError_t copied = cudaMemcpyFromSymbol(&value, result, sizeof value);
  std::printf("%s %s %d\n", cudaGetErrorName(launched), cudaGetErrorName(copied), value);
}
