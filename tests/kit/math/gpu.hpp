// Runs the functions on the GPU. A failed CUDA call throws std::runtime_error.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "functions.hpp"

namespace samebrot::math_test {

inline constexpr std::uint64_t float_sign = std::uint64_t{1} << 31;

struct GpuStatus {
  bool usable;
  /// The GPU's name, or why there is none.
  std::string description;
};

GpuStatus gpu_status();

Results evaluate_on_gpu(Overload overload, const std::vector<Arguments>& samples);

/// The digest of a float function of one argument over the bit patterns 0, stride, 2 stride,
/// ... and their negatives.
std::uint64_t sweep_on_gpu(Function function, std::uint64_t stride);

}  // namespace samebrot::math_test
