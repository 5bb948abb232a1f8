#include "gpu.hpp"

#include <cuda_runtime_api.h>
#include <fmt/format.h>

#include <stdexcept>

namespace samebrot::isa::test {
namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

dim3 to_dim3(const std::array<std::uint32_t, 3>& size) { return {size[0], size[1], size[2]}; }

}  // namespace

std::string describe_gpu() {
  cudaDeviceProp properties{};
  int driver = 0;
  check(cudaGetDeviceProperties(&properties, 0));
  check(cudaDriverGetVersion(&driver));
  return fmt::format("{}, CUDA {}.{}", properties.name, driver / 1000, driver % 1000 / 10);
}

void run_on_gpu(const std::string& ptx, GpuLaunch launch, std::span<std::byte> memory) {
  void* device = nullptr;
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  check(cudaMalloc(&device, memory.size()));
  check(cudaMemcpy(device, memory.data(), memory.size(), cudaMemcpyHostToDevice));
  check(cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0));
  check(cudaLibraryGetKernel(&kernel, library, launch.kernel.c_str()));
  void* arguments[] = {static_cast<void*>(&device), &launch.argument};
  check(cudaLaunchKernel(kernel, to_dim3(launch.grid), to_dim3(launch.block), arguments,
                         launch.dynamic_shared_bytes, nullptr));
  check(cudaMemcpy(memory.data(), device, memory.size(), cudaMemcpyDeviceToHost));
  check(cudaLibraryUnload(library));
  check(cudaFree(device));
}

}  // namespace samebrot::isa::test
