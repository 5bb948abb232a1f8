#include <algorithm>
#include <chrono>

#include "../math/launch.cuh"
#include "speed.hpp"

namespace samebrot::cmath_test {
namespace {

using math_test::block_size;

constexpr unsigned calls_per_thread = 512;
constexpr unsigned sample_count = block_size + calls_per_thread;
constexpr unsigned thread_count = 1U << 21;

// Neighbouring threads have unrelated arguments, so every branch on them diverges.
template <Function F, class Real>
__global__ void timed_kernel(const Arguments* samples, std::uint64_t* results) {
  __shared__ Real values[3][sample_count];
  for (unsigned index = threadIdx.x; index < sample_count; index += block_size) {
    values[0][index] = real<Real>(samples[index].x);
    values[1][index] = real<Real>(samples[index].y);
    values[2][index] = real<Real>(samples[index].z);
  }
  __syncthreads();
  Real sum = 0;
#pragma unroll 4
  for (unsigned step = 0; step < calls_per_thread; ++step) {
    const unsigned index = threadIdx.x + step;
    sum += call<F>(values[0][index], values[1][index], values[2][index]);
  }
  results[threadIdx.x] = detail::to_bits(sum);
}

}  // namespace

double SAMEBROT_SPEED(const Overload& overload) {
#define SAMEBROT_KERNELS(name, ...) \
  {timed_kernel<Function::name, double>, timed_kernel<Function::name, float>},
  using Kernel = void (*)(const Arguments*, std::uint64_t*);
  const Kernel kernels[][2] = {SAMEBROT_COMPUTED_CASES(SAMEBROT_KERNELS)};
  const Kernel kernel = kernels[static_cast<int>(overload.function)][overload.single ? 1 : 0];
  const auto samples = math_test::upload(ordinary_samples(overload, sample_count));
  double best = 0;
  math_test::collect(block_size, [&](std::uint64_t* results) {
    for (int launch = 0; launch < 4; ++launch) {
      const auto start = std::chrono::steady_clock::now();
      kernel<<<thread_count / block_size, block_size>>>(samples.get(), results);
      math_test::require_success(cudaDeviceSynchronize());
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      best = std::max(best, 1.0 * thread_count * calls_per_thread / time.count());
    }
  });
  return best;
}

}  // namespace samebrot::cmath_test
