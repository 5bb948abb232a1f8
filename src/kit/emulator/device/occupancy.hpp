// How much of a kernel fits on a multiprocessor of an H100.
#pragma once

#include <cstddef>

#include "device/footprint.hpp"

namespace samebrot::device {

inline constexpr std::size_t shared_granule = 128;
/// A block of this many fits whatever its registers.
inline constexpr int threads_that_always_fit = 256;

/// The largest block that there are registers for.
int most_threads(const Footprint& footprint);

/// `shared_bytes` are a block's static and dynamic ones. `carveout` is the percentage of the shared
/// memory that the kernel prefers to have.
int most_blocks(const Footprint& footprint, int threads, std::size_t shared_bytes, int carveout);

/// In the whole GPU, of so many blocks each.
int most_clusters(int blocks_per_multiprocessor, int blocks);

}  // namespace samebrot::device
