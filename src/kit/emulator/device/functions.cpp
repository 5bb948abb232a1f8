#include "device/functions.hpp"

#include <algorithm>
#include <utility>

#include "device/card.hpp"
#include "device/device.hpp"
#include "device/occupancy.hpp"
#include "machine/code.hpp"

namespace samebrot::device {
namespace {

std::uint64_t volume(const machine::Extent& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

bool is_within(const machine::Extent& extent, const Ints<3>& most) {
  return std::ranges::equal(extent, most, [](std::uint32_t length, int limit) {
    return length > 0 && std::cmp_less_equal(length, limit);
  });
}

bool clusters_fit(const Launch& launch) {
  const Function& function = launch.function;
  const std::optional<machine::Extent> cluster =
      launch.cluster ? launch.cluster : function.required_cluster();
  if (!cluster) return !function.kernel->needs_cluster;
  return function.required_cluster().value_or(*cluster) == *cluster &&
         volume(*cluster) <= function.most_cluster_blocks() &&
         std::ranges::equal(launch.grid, *cluster, [](std::uint32_t blocks, std::uint32_t each) {
           return each != 0 && blocks % each == 0;
         });
}

}  // namespace

Function find_function(Device& device, Context& context, const void* host_function) {
  require(host_function != nullptr, cudaErrorInvalidDeviceFunction);
  const Symbol& symbol = look_up(device.functions, host_function);
  require(symbol.context == nullptr || symbol.context == &context, cudaErrorInvalidResourceHandle);
  FunctionSettings settings = context.function_settings[host_function];
  if (settings.cache_config == 0) settings.cache_config = context.cache_config;
  Module& module = *symbol.module;
  return {host_function,
          &context,
          symbol.module,
          module.program(&context),
          &module.kernel(&context, symbol.name),
          settings};
}

std::optional<machine::Extent> Function::required_cluster() const {
  return settings.cluster == machine::Extent{} ? kernel->required_cluster : settings.cluster;
}

std::uint32_t Function::most_cluster_blocks() const {
  const std::uint32_t most = settings.allows_large_clusters ? machine::largest_cluster : 8;
  return std::min(most, kernel->max_cluster_blocks.value_or(most));
}

std::size_t Function::most_dynamic_shared_bytes() const {
  const int unasked = static_cast<int>(h100.sharedMemPerBlock - static_shared_bytes());
  return static_cast<std::size_t>(
      settings.most_dynamic_shared_bytes.value_or(std::max(unasked, 0)));
}

int Function::blocks_per_multiprocessor(int threads, std::size_t dynamic_shared_bytes) const {
  require(threads > 0);
  if (threads > h100.maxThreadsPerBlock || dynamic_shared_bytes > most_dynamic_shared_bytes()) {
    return 0;
  }
  // For no preference, shared memory, the cache, and both alike.
  constexpr std::array carveouts{100, 100, 0, 50};
  return most_blocks(footprint(), threads, static_shared_bytes() + dynamic_shared_bytes,
                     settings.carveout >= 0
                         ? settings.carveout
                         : carveouts.at(static_cast<std::size_t>(settings.cache_config)));
}

int threads_in_block(const Launch& launch) { return static_cast<int>(volume(launch.block)); }

void check_launch(const Launch& launch, cudaError bad_extent) {
  const Function& function = launch.function;
  require(is_within(launch.grid, h100.maxGridSize) && is_within(launch.block, h100.maxThreadsDim) &&
              threads_in_block(launch) <= h100.maxThreadsPerBlock,
          bad_extent);
  const int threads = threads_in_block(launch);
  require(std::cmp_less_equal(threads, function.kernel->max_threads));
  require(function.kernel->required_block.value_or(launch.block) == launch.block);
  require(launch.dynamic_shared_bytes <= function.most_dynamic_shared_bytes());
  require(clusters_fit(launch), cudaErrorInvalidClusterSize);
  // The footprint is asked for only where it matters, since it may take a run of ptxas.
  require(threads <= threads_that_always_fit || threads <= most_threads(function.footprint()),
          cudaErrorLaunchOutOfResources);
  const std::uint64_t each = (volume(launch.grid) - 1) / h100.multiProcessorCount + 1;
  require(!launch.cooperative || each == 1 ||
              std::cmp_less_equal(
                  each, function.blocks_per_multiprocessor(threads, launch.dynamic_shared_bytes)),
          cudaErrorCooperativeLaunchTooLarge);
}

}  // namespace samebrot::device
