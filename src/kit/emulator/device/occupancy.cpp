#include "device/occupancy.hpp"

#include <algorithm>

#include "device/card.hpp"

namespace samebrot::device {
namespace {

// Each quarter of a multiprocessor has its own registers, and gives a thread a multiple of eight.
constexpr int quarters = 4, register_granule = 8, barriers_in_a_multiprocessor = 64;

int most_warps(const Footprint& footprint) {
  const auto registers = machine::round_up(std::max(footprint.registers, 1U), register_granule);
  const auto in_a_quarter =
      static_cast<std::uint64_t>(h100.regsPerMultiprocessor / quarters / h100.warpSize) / registers;
  return std::min(quarters * static_cast<int>(in_a_quarter),
                  h100.maxThreadsPerMultiProcessor / h100.warpSize);
}

// The split between shared memory and cache is the first of these that is enough.
std::size_t shared_memory_for(std::size_t bytes) {
  for (const std::size_t kibibytes : {8U, 16U, 32U, 64U, 100U, 132U, 164U, 196U}) {
    if (bytes <= kibibytes * 1024) return kibibytes * 1024;
  }
  return h100.sharedMemPerMultiprocessor;
}

}  // namespace

int most_threads(const Footprint& footprint) {
  return std::min(most_warps(footprint) * h100.warpSize, h100.maxThreadsPerBlock);
}

int most_blocks(const Footprint& footprint, int threads, std::size_t shared_bytes, int carveout) {
  const int warps = (threads + h100.warpSize - 1) / h100.warpSize;
  const std::size_t each =
      machine::round_up(shared_bytes + h100.reservedSharedMemPerBlock, shared_granule);
  const std::size_t preferred =
      h100.sharedMemPerMultiprocessor * static_cast<std::size_t>(carveout) / 100;
  return std::min(
      {h100.maxBlocksPerMultiProcessor, most_warps(footprint) / warps,
       barriers_in_a_multiprocessor / static_cast<int>(std::max(footprint.barriers, 1U)),
       static_cast<int>(shared_memory_for(std::max(preferred, each)) / each)});
}

// A cluster of more than two blocks lies in one group of multiprocessors. Their sizes differ from
// one H100 to the next.
int most_clusters(int blocks_per_multiprocessor, int blocks) {
  const int each = std::min(blocks_per_multiprocessor, 8);
  if (blocks <= 2) return h100.multiProcessorCount * each / blocks;
  int clusters = 0;
  for (const int multiprocessors : {18, 18, 16, 16, 16, 16, 16, 8})
    clusters += multiprocessors * each / blocks;
  return clusters;
}

}  // namespace samebrot::device
