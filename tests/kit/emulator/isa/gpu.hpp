// Runs PTX on a real GPU, for the programs that record its answers.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>

namespace samebrot::isa::test {

/// As in "NVIDIA H100, CUDA 13.0".
std::string describe_gpu();

struct GpuLaunch {
  std::string kernel;
  std::array<std::uint32_t, 3> grid, block;
  std::uint32_t dynamic_shared_bytes = 0;
  /// For a kernel that has a second parameter.
  std::uint64_t argument = 0;
};

/// The kernel's first parameter points at a copy of `memory`, which is copied back afterwards.
/// Throws std::runtime_error if CUDA fails.
void run_on_gpu(const std::string& ptx, GpuLaunch launch, std::span<std::byte> memory);

}  // namespace samebrot::isa::test
