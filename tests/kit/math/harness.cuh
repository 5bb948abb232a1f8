// The GPU's half of harness.hpp.
#pragma once

#include <algorithm>

#include "launch.cuh"
#include "tally.hpp"

namespace samebrot::math_test {

inline constexpr unsigned sweep_threads = 1U << 18;

template <class Probe>
__global__ void sweep_kernel(Probe probe, Floats floats, Tally* tallies) {
  const unsigned thread = blockIdx.x * block_size + threadIdx.x;
  Tally tally = tallies[thread];
  // One sign at a time, so that the lanes of a warp mostly take one path.
  for (std::uint64_t sign = 0; sign <= float_sign; sign += float_sign) {
    for (std::uint32_t index = thread; index < floats.count; index += sweep_threads) {
      probe(tally, static_cast<std::uint32_t>(sign) | (floats.first + index * floats.stride));
    }
  }
  tallies[thread] = tally;
}

/// Calls probe(tally, bits) for each float.
template <class Probe>
Tally tally_on_gpu(Probe probe, Floats floats) {
  // A launch must stay short of a display's watchdog.
  constexpr std::uint32_t most_in_a_launch = 1U << 25;
  std::vector<Tally> tallies(sweep_threads);
  const auto on_device = upload(tallies);
  for (std::uint32_t done = 0; done < floats.count; done += most_in_a_launch) {
    const Floats part{floats.first + done * floats.stride,
                      std::min(most_in_a_launch, floats.count - done), floats.stride};
    sweep_kernel<<<sweep_threads / block_size, block_size>>>(probe, part, on_device.get());
  }
  require_success(cudaGetLastError());
  require_success(cudaMemcpy(tallies.data(), on_device.get(), tallies.size() * sizeof(Tally),
                             cudaMemcpyDeviceToHost));
  Tally total;
  for (const Tally& tally : tallies) add(total, tally);
  return total;
}

}  // namespace samebrot::math_test
