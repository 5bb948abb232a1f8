// What the GPU test and the benchmark share: memory, error checks and a kernel for any library.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "functions.hpp"

namespace samebrot::math_test {

inline constexpr unsigned block_size = 256;

inline std::string error_text(cudaError_t status) {
  const char* text = cudaGetErrorString(status);  // Null on Windows without a driver.
  return text != nullptr ? text : "CUDA error " + std::to_string(status);
}

inline void require_success(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(error_text(status));
}

struct FreeOnDevice {
  void operator()(void* pointer) const { cudaFree(pointer); }
};

template <class T>
std::unique_ptr<T, FreeOnDevice> upload(const std::vector<T>& values) {
  T* pointer = nullptr;
  require_success(cudaMalloc(&pointer, values.size() * sizeof(T)));
  std::unique_ptr<T, FreeOnDevice> owner(pointer);
  require_success(
      cudaMemcpy(pointer, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice));
  return owner;
}

/// Returns the `count` words that launch(pointer) writes over zeros.
template <class Launch>
Results collect(std::size_t count, const Launch& launch) {
  Results results(count);
  const auto on_device = upload(results);
  launch(on_device.get());
  require_success(cudaGetLastError());
  require_success(cudaMemcpy(results.data(), on_device.get(), count * sizeof(std::uint64_t),
                             cudaMemcpyDeviceToHost));
  return results;
}

template <class Callee>
__global__ void evaluate_kernel(const Arguments* samples, unsigned count, std::uint64_t* results) {
  const unsigned index = blockIdx.x * block_size + threadIdx.x;
  if (index < count) results[index] = evaluate<Callee>(samples[index]);
}

template <template <Function, class> class Library>
Results evaluate_library(Overload overload, const std::vector<Arguments>& samples) {
  const auto kernel = with_overload<Library>(
      overload, [](auto callee) { return evaluate_kernel<decltype(callee)>; });
  const auto arguments = upload(samples);
  const auto count = static_cast<unsigned>(samples.size());
  return collect(count, [&](std::uint64_t* results) {
    kernel<<<count / block_size + 1, block_size>>>(arguments.get(), count, results);
  });
}

}  // namespace samebrot::math_test
