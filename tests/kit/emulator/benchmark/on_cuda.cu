#include <cstdio>
#include <cstdlib>
#include <map>

#include "device.hpp"

#define KERNEL __global__ void
#define GLOBAL
#define SHARED __shared__
#define BARRIER __syncthreads()
#define ADD atomicAdd
#define THREAD_X threadIdx.x
#define THREAD_Y threadIdx.y
#define BLOCK_X blockIdx.x
#define BLOCK_Y blockIdx.y
#define WIDTH blockDim.x
#define HEIGHT blockDim.y

namespace {

#include "kernels.cl"

void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(EXIT_FAILURE);
}

template <class Kernel>
const void* untyped(Kernel* kernel) {
  return reinterpret_cast<const void*>(kernel);
}

}  // namespace

namespace benchmark {

Buffer upload(const void* bytes, std::size_t size) {
  Buffer buffer = nullptr;
  require(cudaMalloc(&buffer, size));
  require(cudaMemcpy(buffer, bytes, size, cudaMemcpyHostToDevice));
  return buffer;
}

void download(Buffer buffer, void* bytes, std::size_t size) {
  require(cudaMemcpy(bytes, buffer, size, cudaMemcpyDeviceToHost));
}

void launch(const std::string& kernel, Extent grid, Extent block,
            const std::vector<Argument>& arguments) {
  static const std::map<std::string, const void*> kernels{
      {"saxpy", untyped(saxpy)},         {"stencil", untyped(stencil)},
      {"product", untyped(product)},     {"tiled", untyped(tiled)},
      {"transpose", untyped(transpose)}, {"reduction", untyped(reduction)},
      {"bodies", untyped(bodies)},       {"escape", untyped(escape)},
      {"sparse", untyped(sparse)},       {"histogram", untyped(histogram)}};
  std::vector<Argument> values = arguments;
  std::vector<void*> places;
  for (Argument& argument : values)
    std::visit([&](auto& value) { places.push_back(static_cast<void*>(&value)); }, argument);
  require(cudaLaunchKernel(kernels.at(kernel), dim3(grid[0], grid[1]), dim3(block[0], block[1]),
                           places.data()));
  require(cudaDeviceSynchronize());
}

}  // namespace benchmark
