// A small CUDA program with the things that toolchains stumble on. It needs no GPU to exit with 0.
#include <cassert>
#include <cmath>
#include <complex>
#include <cstdio>
#include <future>
#include <limits>
#include <memory>
#include <string>

namespace {

__device__ __noinline__ double scaled(double value) {
  assert(value > 0);
  if (std::isnan(value)) printf("%s\n", __func__);
  return sinpi(value) * rsqrt(value);
}

__global__ void scale() {
  __shared__ double value;
  value = 2;
  __syncthreads();
  value = scaled(value);
}

}  // namespace

int main() {
  std::promise<void>().set_value();  // reaches the thread-local variables of libstdc++
  scale<<<1, 1>>>();
  std::printf("CUDA %d: launch status %d\n", CUDART_VERSION, static_cast<int>(cudaGetLastError()));
  return 0;
}
