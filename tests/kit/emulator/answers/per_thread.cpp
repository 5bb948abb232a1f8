#define CUDA_API_PER_THREAD_DEFAULT_STREAM
#include <array>

#include "kernels.hpp"

cudaError_t append_per_thread(int* place, int number) {
  std::array<void*, 2> arguments{static_cast<void*>(&place), &number};
  return cudaLaunchKernel(address_of(Kernel::append), 1, 1, arguments.data(), 0, nullptr);
}

cudaError_t copy_per_thread(void* to, const void* from, std::size_t size) {
  return cudaMemcpy(to, from, size, cudaMemcpyDefault);
}
