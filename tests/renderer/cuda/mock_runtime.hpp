// Stands in for the CUDA runtime and the kernels: three GPUs that compute nothing.
#pragma once

#include <atomic>

namespace samebrot::test {

struct MockRuntime {
  /// A bit for each device that has a context. As in CUDA 12, cudaSetDevice() makes one.
  std::atomic<unsigned> contexts = 0;
  /// A bit for each device that was current in an allocation, a copy, a launch or a release.
  std::atomic<unsigned> worked_on = 0;
  std::atomic<int> allocations = 0;
  std::atomic<bool> out_of_memory = false;
  std::atomic<bool> launches_fail = false;
  /// No launch finishes a sample.
  std::atomic<bool> endless = false;
};

/// Forgets the last test, and the calling thread's device.
MockRuntime& fresh_mock_runtime();

}  // namespace samebrot::test
