// The matrix's control: writes the textbook kernel's escape counts on the seahorse view as a 16-bit
// PGM, and prints what computed them.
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

#include "renderer/benchmark/textbook.hpp"

namespace {

using Counts = std::vector<std::uint32_t>;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

/// One block for each row, and one thread for each pixel.
__global__ void count_pixels(textbook::View view, std::uint32_t* counts) {
  counts[blockIdx.x * view.width + threadIdx.x] =
      textbook::pixel_count<double>(view, threadIdx.x, blockIdx.x);
}

Counts count_on_gpu(const textbook::View& view) {
  Counts counts(std::size_t{view.width} * view.height);
  const std::size_t bytes = counts.size() * sizeof counts[0];
  std::uint32_t* on_gpu = nullptr;
  check(cudaMalloc(&on_gpu, bytes));
  count_pixels<<<view.height, view.width>>>(view, on_gpu);
  check(cudaGetLastError());
  check(cudaMemcpy(counts.data(), on_gpu, bytes, cudaMemcpyDeviceToHost));
  check(cudaFree(on_gpu));
  return counts;
}

Counts count_on_cpu(const textbook::View& view) {
  Counts counts;
  for (std::uint32_t y = 0; y < view.height; ++y) {
    for (std::uint32_t x = 0; x < view.width; ++x) {
      counts.push_back(textbook::pixel_count<double>(view, x, y));
    }
  }
  return counts;
}

std::string gpu_name() {
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, 0));
  return properties.name;
}

void write_pgm(const std::string& path, const textbook::View& view, const Counts& counts) {
  std::ofstream file(path, std::ios::binary);
  file << "P5 " << view.width << ' ' << view.height << " 65535\n";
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
  textbook::View view = textbook::seahorse;
  view.width = 960;
  view.height = 540;
  write_pgm(argv[2], view, mode == "cuda" ? count_on_gpu(view) : count_on_cpu(view));
  std::puts(mode == "cuda" ? gpu_name().c_str() : "scalar");
  return 0;
} catch (const std::runtime_error& error) {
  std::fprintf(stderr, "control: %s\n", error.what());
  return 3;
}
