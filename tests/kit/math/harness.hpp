// Tries every float in functions of one argument, on the CPU and the GPU. math_sweep and
// cmath_sweep each give it their functions.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "tally.hpp"

namespace samebrot::math_test {

struct Sweep {
  std::string name;
  /// Of all floats.
  std::uint64_t committed_digest = 0;
  /// Each is called for a part, on many threads at once. The second need not judge the results.
  std::function<Tally(Floats)> judge_on_cpu, digest_on_cpu;
  std::function<Tally(Floats)> on_gpu;
  /// If so, the CPU is spared that where there is a GPU.
  bool gpu_judges = false;
};

/// The whole of main(). With --quick, only every `quick_stride`th float is tried.
int run_sweeps(const std::vector<Sweep>& sweeps, std::uint32_t quick_stride, int argc, char** argv);

}  // namespace samebrot::math_test
