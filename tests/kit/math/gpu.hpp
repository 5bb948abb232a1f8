// Runs the functions on the GPU. A failed CUDA call throws std::runtime_error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "functions.hpp"
#include "tally.hpp"

namespace samebrot::math_test {

struct GpuStatus {
  bool usable;
  /// The GPU's name, or why there is none.
  std::string description;
};

GpuStatus gpu_status();

Results evaluate_on_gpu(Overload overload, const std::vector<Arguments>& samples);

/// Gives the digest of a float function of one argument.
Tally sweep_on_gpu(Function function, Floats floats);

}  // namespace samebrot::math_test
