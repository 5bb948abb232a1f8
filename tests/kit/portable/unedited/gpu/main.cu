// Prints what the same code gives on the GPU and on the CPU.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <algorithm>
#include <cmath>
#include <cstdio>

struct Results {
  float values[7];
};

// A fused x * x - square would be the error of the product, and not zero.
template <class Real>
__host__ __device__ float unfused(Real x, Real square) {
  return static_cast<float>(x * x - square);
}

template <class Real>
__host__ __device__ Results compute(Real x, const Real* squares) {
  return {{unfused(x, squares[0]), unfused<__half>(x, squares[1]),
           unfused<__nv_bfloat16>(x, squares[2]), std::min(x, Real(0.25)), x * 0x1p-140F / 3,
           sqrtf(x), expf(x)}};
}

__global__ void kernel(Results* results, float x, Results squares) {
  *results = compute(x, squares.values);
}

void print(const char* processor, const Results& results) {
  std::printf("%s:", processor);
  for (const float value : results.values) std::printf(" %a", static_cast<double>(value));
  std::printf("\n");
}

int main(int count, char** /*words*/) {
  const float x = 1.1F * static_cast<float>(count);
  const Results squares{{x * x, __half(x) * __half(x), __nv_bfloat16(x) * __nv_bfloat16(x)}};
  print("cpu", compute(x, squares.values));
  Results* results = nullptr;
  if (cudaMallocManaged(&results, sizeof *results) != cudaSuccess) return 0;
  kernel<<<1, 1>>>(results, x, squares);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  print("gpu", *results);
}
