// math_benchmark: the error and the speed of samebrot's functions beside CUDA's own, on the GPU.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>
#include <future>

#include "gpu.hpp"
#include "launch.cuh"
#include "reference.hpp"
#include "samples.hpp"

namespace samebrot::math_test {
namespace {

SAMEBROT_MATH_LIBRARY(Cuda, std);

constexpr std::size_t judged_samples = 1 << 20;
constexpr unsigned timed_samples = 1024;  // Few enough to stay in the first-level cache.
constexpr unsigned timed_threads = 1U << 22;
constexpr unsigned calls_per_thread = 512;

// Neighbouring threads have unrelated arguments, so every branch on them diverges.
template <class Callee>
__global__ void timed_kernel(const Arguments* samples, std::uint64_t* results) {
  using Real = typename Callee::Real;
  __shared__ Real x[timed_samples];
  __shared__ Real y[timed_samples];
  __shared__ Real z[timed_samples];
  for (unsigned index = threadIdx.x; index < timed_samples; index += block_size) {
    x[index] = real<Real>(samples[index].x);
    y[index] = real<Real>(samples[index].y);
    z[index] = real<Real>(samples[index].z);
  }
  __syncthreads();
  std::uint64_t mixed = 0;
#pragma unroll 4
  for (unsigned call = 0; call < calls_per_thread; ++call) {
    const unsigned index = threadIdx.x + call;
    mixed ^= detail::to_bits(Callee::call(x[index], y[index], z[index]));
  }
  results[threadIdx.x] = mixed;
}

// The best of five launches, in 10^9 calls a second.
template <template <Function, class> class Library>
double speed(Overload overload) {
  const auto kernel =
      with_overload<Library>(overload, [](auto callee) { return timed_kernel<decltype(callee)>; });
  const auto samples = upload(ordinary_samples(overload, timed_samples));
  double best = 0;
  collect(block_size, [&](std::uint64_t* results) {
    for (int launch = 0; launch < 5; ++launch) {
      const auto start = std::chrono::steady_clock::now();
      kernel<<<timed_threads / block_size, block_size>>>(samples.get(), results);
      require_success(cudaDeviceSynchronize());
      const std::chrono::duration<double, std::nano> time =
          std::chrono::steady_clock::now() - start;
      best = std::max(best, 1.0 * timed_threads * calls_per_thread / time.count());
    }
  });
  return best;
}

struct Errors {
  double ours = 0;
  double cuda = 0;
};

Errors largest_errors(Overload overload) {
  const std::vector<Arguments> samples = test_samples(overload, judged_samples);
  const Results ours = evaluate_on_gpu(overload, samples);
  const Results cuda = evaluate_library<Cuda>(overload, samples);
  Errors largest;
  for (std::size_t index = 0; index < samples.size(); ++index) {
    const double error = judge(overload, samples[index], ours[index]).error;
    largest.ours = std::max(largest.ours, error);
    largest.cuda = std::max(largest.cuda, cuda[index] == ours[index]
                                              ? error
                                              : judge(overload, samples[index], cuda[index]).error);
  }
  return largest;
}

int run() {
  const GpuStatus gpu = gpu_status();
  if (!gpu.usable) throw std::runtime_error("no GPU: " + gpu.description);
  const std::vector<Overload> overloads = all_overloads();
  std::vector<std::future<Errors>> errors;
  errors.reserve(overloads.size());
  for (const Overload overload : overloads) {
    errors.push_back(std::async(std::launch::async, largest_errors, overload));
  }
  for (const auto& pending : errors) pending.wait();  // Timing wants the machine to itself.

  std::printf("%s: largest error in ULP, and speed in 10^9 calls/s\n\n", gpu.description.c_str());
  std::printf("| Function | Error | CUDA's | Speed | CUDA's | Time / CUDA's |\n");
  std::printf("|---|--:|--:|--:|--:|--:|\n");
  for (std::size_t index = 0; index < overloads.size(); ++index) {
    const Errors error = errors[index].get();
    const double ours = speed<Ours>(overloads[index]);
    const double cuda = speed<Cuda>(overloads[index]);
    std::printf("| %s | %.2f | %.2f | %.0f | %.0f | %.2f |\n", name(overloads[index]).c_str(),
                error.ours, error.cuda, ours, cuda, cuda / ours);
  }
  return 0;
}

}  // namespace
}  // namespace samebrot::math_test

int main() {
  try {
    return samebrot::math_test::run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "math_benchmark: %s\n", error.what());
    return 3;
  }
}
