// samebrot's functions in kernels. Nothing else is here, so the audit of this file is theirs.
#include "gpu.hpp"
#include "harness.cuh"

namespace samebrot::math_test {
namespace {

template <Function F>
struct FloatProbe {
  __device__ void operator()(Tally& tally, std::uint32_t bits) const {
    tally.digest += digest_term(bits, evaluate<Ours<F, float>>({bits}));
  }
};

template <Function F, class>
using Probe = FloatProbe<F>;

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

Tally sweep_on_gpu(Function function, Floats floats) {
  return with_overload<Probe>({function, true},
                              [&](auto probe) { return tally_on_gpu(probe, floats); });
}

}  // namespace samebrot::math_test
