#include <stdexcept>

#include "sweep.hpp"

namespace samebrot::cmath_test {

Tally sweep_on_gpu(Function, std::uint32_t) { throw std::runtime_error("built without CUDA"); }

}  // namespace samebrot::cmath_test
