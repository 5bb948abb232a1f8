// Runs the functions on the CPU.
#pragma once

#include <cstdint>
#include <vector>

#include "functions.hpp"

namespace samebrot::math_test {

using CpuFunction = std::uint64_t (*)(const Arguments&);

/// cpu.cpp is compiled twice: for the baseline instruction set, and for one with FMA. Each build
/// defines one of these.
CpuFunction baseline_function(Overload overload);
CpuFunction fma_function(Overload overload);

inline Results evaluate_all(CpuFunction function, const std::vector<Arguments>& samples) {
  Results results;
  results.reserve(samples.size());
  for (const Arguments& sample : samples) results.push_back(function(sample));
  return results;
}

}  // namespace samebrot::math_test
