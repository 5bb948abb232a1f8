// Runs the real instructions. A failed CUDA call or an unknown opcode throws std::runtime_error.
#pragma once

#include <cstdint>
#include <string_view>

#include "fit.hpp"
#include "sweep.hpp"

namespace samebrot::approx::test {

struct Comparison {
  /// Of the instruction's results, not the model's.
  std::uint64_t digest = 0;
  std::uint64_t mismatches = 0;
  /// One of the mismatches.
  Operands operands{};
  std::uint64_t from_gpu = 0, from_model = 0;
};

/// Whether the GPU has the compute capability of the H100. Others may give other bits.
bool gpu_is_modelled();

/// Runs the model as device code beside the instruction.
Comparison compare_on_gpu(std::string_view opcode, Coverage coverage);

/// A Measure.
Words measure_on_gpu(std::string_view opcode, const Words& arguments);

}  // namespace samebrot::approx::test
