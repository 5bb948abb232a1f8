// A product that is added in the loop's next turn. Whether ptxas fuses the two depends on how it
// unrolls the loop, unless ROUNDED or FUSED says which it is to be.
#include <array>
#include <cmath>
#include <cstdlib>

__global__ void decay(float* values, float factor, unsigned turns) {
  float sum = 1.0F / static_cast<float>(threadIdx.x + 3), product = values[threadIdx.x];
  for (unsigned turn = 0; turn < turns + threadIdx.x; ++turn) {
#if defined(FUSED)
    sum = turn == 0 ? sum + product : __fmaf_rn(sum, factor, sum);
#elif defined(ROUNDED)
    sum = __fadd_rn(sum, product);
    product = __fmul_rn(sum, factor);
#else
    asm("add.f32 %0, %0, %1;" : "+f"(sum) : "f"(product));
    asm("mul.f32 %0, %1, %2;" : "=f"(product) : "f"(sum), "f"(factor));
#endif
  }
  values[threadIdx.x] = sum;
}

// An infinite factor makes two NaNs that differ in sign, and an undefined one two alike.
__global__ void blend(double* values, double factor) {
  const double nan = __longlong_as_double(0x7FF8'0000'0000'0000 + __double_as_longlong(*values));
#if defined(ROUNDED)
  *values = __dadd_rn(__dmul_rn(*values, factor), nan) * 2;
#else
  *values = __dadd_rn(__dmul_rn(*values, factor), nan);
#endif
}

int main(int /*count*/, char** arguments) {
  std::array<float, 32> values{};
  float* device = nullptr;
  cudaMalloc(&device, sizeof values);
  cudaMemset(device, 0, sizeof values);
  const float factor = std::strtof(arguments[1], nullptr);
  if (!std::isfinite(factor)) blend<<<1, 1>>>(reinterpret_cast<double*>(device), factor);
  for (int launch = 0; launch < 2 && std::isfinite(factor); ++launch) {
    decay<<<1, values.size()>>>(device, factor, 5);
  }
  return cudaMemcpy(values.data(), device, sizeof values, cudaMemcpyDeviceToHost);
}
