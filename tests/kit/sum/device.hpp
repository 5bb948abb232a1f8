// Each way of adding up an array on the GPU. These throw if CUDA fails.
#pragma once

#include <cstddef>
#include <vector>

namespace samebrot::sum_test {

bool has_gpu();

template <class Real>
struct OnDevice {
  /// The array starts `offset` elements into its allocation.
  static Real whole_array(const std::vector<Real>& terms, std::size_t offset);
  static Real global_atomics(const std::vector<Real>& terms, unsigned blocks, unsigned threads);
  /// Threads add to their own sums and to their block's, which are all merged.
  static Real merged(const std::vector<Real>& terms, unsigned blocks, unsigned threads);
};

}  // namespace samebrot::sum_test
