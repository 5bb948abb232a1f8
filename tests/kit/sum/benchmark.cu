// Times the array sum against CUB's, which rounds at every step, on 2^28 values.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cub/device/device_reduce.cuh>

#include "../math/launch.cuh"
#include "samebrot/sum.hpp"

namespace {

using samebrot::math_test::require_success;
using samebrot::math_test::upload;

constexpr unsigned count = 1U << 28;

enum class Spread { zeros, uniform, normal, all_binades, log_normal };

__device__ double uniform(std::uint64_t index) {
  index *= 0x9e37'79b9'7f4a'7c15;
  index = (index ^ index >> 30) * 0xbf58'476d'1ce4'e5b9;
  index = (index ^ index >> 27) * 0x94d0'49bb'1331'11eb;
  return (static_cast<double>((index ^ index >> 31) >> 12) + 0.5) * 0x1p-52;
}

template <class Real>
__global__ void fill(Real* values, Spread spread) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const double u = uniform(index);
  const double normal = sqrt(-2 * log(u)) * cospi(2 * uniform(index + count));
  double value = 0;
  if (spread == Spread::uniform) value = u;
  if (spread == Spread::normal) value = normal;
  if (spread == Spread::log_normal) value = exp2(15 * normal);
  if (spread == Spread::all_binades) {
    value = normal * exp2((2 * uniform(index + 2 * count) - 1) * (sizeof(Real) == 4 ? 110 : 1000));
  }
  values[index] = static_cast<Real>(value);
}

/// The median, from the call until the GPU is idle.
template <class Work>
double milliseconds(int runs, const Work& work) {
  std::vector<double> times(runs);
  for (double& time : times) {
    const auto start = std::chrono::steady_clock::now();
    require_success(work());
    require_success(cudaDeviceSynchronize());
    time =
        std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

/// Returns whether the GPU's last sum was the CPU's.
template <class Real>
bool measure(const char* type) {
  Real* allocation = nullptr;
  require_success(cudaMalloc(&allocation, count * sizeof(Real)));
  const std::unique_ptr<Real, samebrot::math_test::FreeOnDevice> values(allocation);
  const auto rounded = upload(std::vector<Real>(1));
  std::size_t bytes = 0;
  const auto reduce = [&](void* scratch) {
    return cub::DeviceReduce::Sum(scratch, bytes, values.get(), rounded.get(), count);
  };
  require_success(reduce(nullptr));
  const auto scratch = upload(std::vector<char>(bytes));

  Real result = 0;
  const char* const names[] = {"zeros", "uniform", "normal", "all binades", "log-normal"};
  for (int spread = 0; spread < 5; ++spread) {
    fill<<<count / 256, 256>>>(values.get(), static_cast<Spread>(spread));
    const double theirs = milliseconds(31, [&] { return reduce(scratch.get()); });
    const double ours =
        milliseconds(31, [&] { return samebrot::sum_on_device(result, values.get(), count); });
    std::printf("%-6s %-11s CUB %.3f ms, exact %.3f ms, %.2fx: %a\n", type, names[spread], theirs,
                ours, ours / theirs, static_cast<double>(result));
  }

  std::vector<Real> on_host(count);
  require_success(
      cudaMemcpy(on_host.data(), values.get(), count * sizeof(Real), cudaMemcpyDeviceToHost));
  Real expected = 0;
  const double on_cpu = milliseconds(1, [&] {
    expected = samebrot::sum(on_host.data(), count);
    return cudaSuccess;
  });
  std::printf("%-6s the last on one CPU core, %.0f ms: %a\n", type, on_cpu,
              static_cast<double>(expected));
  return result == expected;
}

}  // namespace

int main() {
  try {
    const bool floats_agree = measure<float>("float");
    return measure<double>("double") && floats_agree ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 3;
  }
}
