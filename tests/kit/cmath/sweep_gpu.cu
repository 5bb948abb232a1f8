#include "../math/launch.cuh"
#include "sweep.hpp"

namespace samebrot::cmath_test {
namespace {

__global__ void sweep_kernel(Function function, std::uint32_t stride, unsigned long long* out) {
  Tally tally;
  const std::uint64_t step = std::uint64_t{stride} * gridDim.x * blockDim.x;
  std::uint64_t bits = std::uint64_t{stride} * (blockIdx.x * blockDim.x + threadIdx.x);
  for (; bits >> 32 == 0; bits += step) note(tally, function, static_cast<std::uint32_t>(bits));
  atomicAdd(&out[0], tally.digest);
  atomicMax(&out[1], tally.worst);
}

}  // namespace

Tally sweep_on_gpu(Function function, std::uint32_t stride) {
  const Results words = math_test::collect(2, [&](std::uint64_t* out) {
    sweep_kernel<<<4096, math_test::block_size>>>(function, stride,
                                                  reinterpret_cast<unsigned long long*>(out));
  });
  return {words[0], words[1]};
}

}  // namespace samebrot::cmath_test
