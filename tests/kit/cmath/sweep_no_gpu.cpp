#include <stdexcept>

#include "sweep_probe.hpp"

namespace samebrot::cmath_test {

Tally sweep_on_gpu(Probe, Floats) { throw std::runtime_error("built without CUDA"); }

}  // namespace samebrot::cmath_test
