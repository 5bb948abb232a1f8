// samebrot's functions in kernels. Nothing else is here, so the audit of this file is theirs.
#include <algorithm>
#include <numeric>

#include "gpu.hpp"
#include "launch.cuh"

namespace samebrot::math_test {
namespace {

constexpr unsigned sweep_threads = 1U << 18;

// A launch covers this many floats, to stay short of a display's watchdog.
constexpr std::uint64_t sweep_slice = std::uint64_t{1} << 25;

template <Function F>
__global__ void sweep_kernel(std::uint64_t begin, std::uint64_t end, std::uint64_t stride,
                             std::uint64_t* sums) {
  const unsigned thread = blockIdx.x * block_size + threadIdx.x;
  std::uint64_t sum = 0;
  for (std::uint64_t x = begin + thread * stride; x < end; x += sweep_threads * stride) {
    sum += digest_term(x, evaluate<Ours<F, float>>({x}));
    sum += digest_term(x | float_sign, evaluate<Ours<F, float>>({x | float_sign}));
  }
  sums[thread] += sum;
}

template <Function F, class>
struct Sweep {
  static auto kernel() { return sweep_kernel<F>; }
};

}  // namespace

GpuStatus gpu_status() {
  cudaDeviceProp properties{};
  const cudaError_t status = cudaGetDeviceProperties(&properties, 0);
  if (status != cudaSuccess) return {false, error_text(status)};
  return {true, properties.name};
}

Results evaluate_on_gpu(Overload overload, const std::vector<Arguments>& samples) {
  return evaluate_library<Ours>(overload, samples);
}

std::uint64_t sweep_on_gpu(Function function, std::uint64_t stride) {
  const auto kernel =
      with_overload<Sweep>({function, true}, [](auto sweep) { return sweep.kernel(); });
  const Results sums = collect(sweep_threads, [&](std::uint64_t* on_device) {
    for (std::uint64_t begin = 0; begin < float_sign; begin += sweep_slice * stride) {
      const std::uint64_t end = std::min(begin + sweep_slice * stride, float_sign);
      kernel<<<sweep_threads / block_size, block_size>>>(begin, end, stride, on_device);
    }
  });
  return std::accumulate(sums.begin(), sums.end(), std::uint64_t{0});
}

}  // namespace samebrot::math_test
