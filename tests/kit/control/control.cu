// The matrix's control: ordinary CUDA code on which compilers part. It writes the pendulum's step
// counts as a 16-bit PGM, and prints what computed them.
//
//   control cpu|cuda OUT.pgm
//   control probe               exits 0 if there is a GPU
#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "pendulum.cuh"

namespace {

using pendulum::height;
using pendulum::width;
using Counts = std::vector<std::uint32_t>;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// One block for each row, and one thread for each pixel.
__global__ void count_pixels(std::uint32_t* counts) {
  counts[blockIdx.x * width + threadIdx.x] = pendulum::steps_to_rest(threadIdx.x, blockIdx.x);
}

Counts count_on_gpu() {
  Counts counts(std::size_t{width} * height);
  const std::size_t bytes = counts.size() * sizeof counts[0];
  std::uint32_t* on_gpu = nullptr;
  check(cudaMalloc(&on_gpu, bytes));
  count_pixels<<<height, width>>>(on_gpu);
  check(cudaGetLastError());
  check(cudaMemcpy(counts.data(), on_gpu, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(on_gpu));
  return counts;
}

Counts count_on_cpu() {
  Counts counts;
  for (std::uint32_t y = 0; y < height; ++y) {
    for (std::uint32_t x = 0; x < width; ++x) {
      counts.push_back(pendulum::steps_to_rest(x, y));
    }
  }
  return counts;
}

std::string gpu_name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

void write_pgm(const std::string& path, const Counts& counts) {
  std::ofstream file(path, std::ios::binary);
  file << "P5 " << width << ' ' << height << " 65535\n";
  for (const std::uint32_t count : counts) {
    file.put(static_cast<char>(count >> 8)).put(static_cast<char>(count));
  }
  if (!file.flush()) throw std::runtime_error("cannot write " + path);
}

}  // namespace

int main(int argc, char** argv) try {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  if (argc == 2 && mode == "probe") {
    std::puts(gpu_name().c_str());
    return 0;
  }
  if (argc != 3 || (mode != "cpu" && mode != "cuda")) {
    std::fputs("usage: control cpu|cuda OUT.pgm, or control probe\n", stderr);
    return 2;
  }
  write_pgm(argv[2], mode == "cuda" ? count_on_gpu() : count_on_cpu());
  std::puts(mode == "cuda" ? gpu_name().c_str() : "scalar");
  return 0;
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "control: %s\n", error.what());
  return 3;
}
