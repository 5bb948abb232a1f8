// What this build can run on, here.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace samebrot {

struct Gpu {
  std::string name;
  /// As in sm_90.
  int architecture = 0;
  int multiprocessors = 0;
  std::uint64_t memory_bytes = 0;
};

struct GpuSurvey {
  std::vector<Gpu> gpus;
  /// The newest CUDA version that the driver serves, such as "13.0"; empty without a driver.
  std::string driver;
  /// Why there is no GPU, and the fix; empty if there is one.
  std::string problem;
};

GpuSurvey survey_gpus();

/// Those of "avx512", "avx2", "neon" and "scalar" that run here, widest first.
std::vector<std::string> cpu_instruction_sets();

}  // namespace samebrot
