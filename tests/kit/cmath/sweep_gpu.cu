#include "../math/harness.cuh"
#include "sweep_probe.hpp"

namespace samebrot::cmath_test {
namespace {

struct DeviceProbe {
  Probe probe;
  __device__ void operator()(Tally& tally, std::uint32_t bits) const { note(tally, probe, bits); }
};

}  // namespace

Tally sweep_on_gpu(Probe probe, Floats floats) {
  return math_test::tally_on_gpu(DeviceProbe{probe}, floats);
}

}  // namespace samebrot::cmath_test
