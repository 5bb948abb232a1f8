// In CUDA, the GPU gives the committed bits, and every spelling reaches our functions.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "../math/gpu.hpp"
#include "../math/launch.cuh"
#include "catalogue.hpp"
#include "spellings.hpp"

namespace samebrot::cmath_test {

template <class Real>
__global__ void evaluate_kernel(Function function, const Arguments* samples, unsigned count,
                                std::uint64_t* results) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const Arguments sample = samples[index];
  results[index] = detail::to_bits(
      call(function, real<Real>(sample.x), real<Real>(sample.y), real<Real>(sample.z)));
}

static Results evaluate_on_gpu(const Overload& overload, const std::vector<Arguments>& samples) {
  using math_test::block_size;
  const auto kernel = overload.single ? evaluate_kernel<float> : evaluate_kernel<double>;
  const auto arguments = math_test::upload(samples);
  const auto count = static_cast<unsigned>(samples.size());
  return math_test::collect(count, [&](std::uint64_t* results) {
    kernel<<<count / block_size + 1, block_size>>>(overload.function, arguments.get(), count,
                                                   results);
  });
}

__constant__ double initialised = log(2.0);

__global__ void check_on_device(float one, std::uint64_t* line) {
  *line = initialised == ours::log(2.0 * one) ? check_all(one) : __LINE__;
}

static int run(float one) {
  if (!passed("host code", check_all(one))) return EXIT_FAILURE;
  const math_test::GpuStatus gpu = math_test::gpu_status();
  std::printf("%s: %s\n", gpu.usable ? "GPU" : "No GPU", gpu.description.c_str());
  if (!gpu.usable) {
    const char* required = std::getenv("SAMEBROT_REQUIRE_GPU");
    return required != nullptr && std::string_view(required) == "1" ? EXIT_FAILURE : 77;
  }
  const Results line =
      math_test::collect(1, [&](std::uint64_t* out) { check_on_device<<<1, 1>>>(one, out); });
  return passed("device code", static_cast<int>(line[0])) && digests_hold(evaluate_on_gpu) ? 0 : 1;
}

}  // namespace samebrot::cmath_test

int main(int argc, char**) { return samebrot::cmath_test::run(static_cast<float>(argc)); }
