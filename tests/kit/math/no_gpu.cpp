// gpu.hpp for a build without CUDA.
#include <stdexcept>

#include "gpu.hpp"

namespace samebrot::math_test {

GpuStatus gpu_status() { return {false, "this build has no CUDA"}; }

Tally sweep_on_gpu(Function /*function*/, Floats /*floats*/) {
  throw std::runtime_error(gpu_status().description);
}

}  // namespace samebrot::math_test
