// The API for launches. Every one goes through launch().
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

#include "launcher/variables.hpp"
#include "ptx/symbol.hpp"
#include "runtime/functions.hpp"
#include "runtime/limits.hpp"
#include "runtime/occupancy.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

/// Those of <<<...>>>, while the arguments, which may launch too, are worked out.
struct PendingLaunches {
  std::array<cudaLaunchConfig_t, 64> configs{};
  std::size_t count = 0;
};
// It has no destructor, since the destructor of a static object may launch.
thread_local PendingLaunches pending;

machine::Extent checked_extent(dim3 given, const Ints<3>& most) {
  const machine::Extent extent{given.x, given.y, given.z};
  for (std::size_t axis = 0; axis < extent.size(); ++axis) {
    require(extent[axis] > 0 && std::cmp_less_equal(extent[axis], most[axis]), bad_extent_error);
  }
  return extent;
}

std::uint64_t volume(const machine::Extent& extent) {
  return std::uint64_t{extent[0]} * extent[1] * extent[2];
}

/// What the attributes of a launch ask for.
struct Wishes {
  bool cooperative = false;
  std::optional<machine::Extent> cluster{};
  std::vector<Event*> events{};
};

Wishes read_attributes(Context& context, const cudaLaunchConfig_t& config, bool cooperative) {
  Wishes wishes{cooperative};
  for (const auto& [id, value] : std::span(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeCooperative) {
      wishes.cooperative = value.cooperative != 0;
    } else if (id == cudaLaunchAttributeClusterDimension) {
      wishes.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
      if (wishes.cluster == machine::Extent{}) wishes.cluster.reset();
    } else if (id == cudaLaunchAttributeProgrammaticEvent ||
               id == cudaLaunchAttributeLaunchCompletionEvent) {
      wishes.events.push_back(&look_up(context.resources.events, value.event));
    } else {
      // The others change only when and where blocks run, or what the caches keep.
      require(id != updatable_node_attribute, cudaErrorNotSupported);
      require((id >= cudaLaunchAttributeIgnore && id <= carveout_attribute) ||
              id == nvlink_scheduling_attribute);
    }
  }
  return wishes;
}

std::optional<machine::Extent> checked_cluster(const Function& function,
                                               const machine::Extent& grid,
                                               std::optional<machine::Extent> cluster) {
  const machine::Kernel& kernel = function.kernel;
  if (!cluster) cluster = kernel.required_cluster;
  require(cluster || !kernel.needs_cluster, cudaErrorInvalidClusterSize);
  if (!cluster) return cluster;
  const std::uint32_t most = function.settings.allows_large_clusters ? 16 : 8;
  bool fits = kernel.required_cluster.value_or(*cluster) == *cluster &&
              volume(*cluster) <= std::min(most, kernel.max_cluster_blocks.value_or(most));
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    fits = fits && (*cluster)[axis] != 0 && grid[axis] % (*cluster)[axis] == 0;
  }
  require(fits, cudaErrorInvalidClusterSize);
  return cluster;
}

machine::Launch checked_launch(const Function& function, const cudaLaunchConfig_t& config,
                               const Wishes& wishes) {
  machine::Launch launch;
  launch.grid = checked_extent(config.gridDim, h100.maxGridSize);
  launch.block = checked_extent(config.blockDim, h100.maxThreadsDim);
  const auto threads = static_cast<int>(volume(launch.block));
  require(threads <= h100.maxThreadsPerBlock, bad_extent_error);
  require(std::cmp_less_equal(threads, function.kernel.max_threads));
  require(function.kernel.required_block.value_or(launch.block) == launch.block);
  require(config.dynamicSmemBytes <= function.most_dynamic_shared_bytes());
  launch.dynamic_shared_bytes = static_cast<std::uint32_t>(config.dynamicSmemBytes);
  launch.cluster = checked_cluster(function, launch.grid, wishes.cluster);
  // The footprint is asked for only where it matters, since it may take a run of ptxas.
  require(threads <= threads_that_always_fit || threads <= most_threads(function.footprint()),
          cudaErrorLaunchOutOfResources);
  launch.blocks_per_multiprocessor = [function, threads, bytes = config.dynamicSmemBytes] {
    return function.blocks_per_multiprocessor(threads, bytes);
  };
  launch.cooperative = wishes.cooperative;
  const std::uint64_t each = (volume(launch.grid) - 1) / h100.multiProcessorCount + 1;
  require(!launch.cooperative || each == 1 ||
              std::cmp_less_equal(each, launch.blocks_per_multiprocessor()),
          cudaErrorCooperativeLaunchTooLarge);
  return launch;
}

std::vector<std::byte> pack_parameters(const machine::Kernel& kernel, void** arguments) {
  std::vector<std::byte> bytes(kernel.parameter_bytes);
  for (const machine::Kernel::Parameter& parameter : kernel.parameters) {
    require(arguments != nullptr && *arguments != nullptr);
    std::memcpy(bytes.data() + parameter.offset, *arguments++, parameter.size);
  }
  return bytes;
}

unsigned threads_asked_for() {
  const char* count = std::getenv(launcher::threads_variable);
  return count == nullptr ? 0 : static_cast<unsigned>(std::strtoul(count, nullptr, 10));
}

void report(Context& context, const machine::Outcome& outcome) {
  using Kind = machine::Outcome::Kind;
  context.unprinted += outcome.printed;
  switch (outcome.kind) {
    case Kind::done:
      break;
    case Kind::assertion_failed:
      std::fputs(outcome.message.c_str(), stderr);
      std::fflush(stderr);
      context.unreported = cudaErrorAssert;
      break;
    case Kind::trapped:
      context.unreported = cudaErrorLaunchFailure;
      break;
    case Kind::stack_overflow:
      print_notice(outcome.message);
      context.unreported = cudaErrorIllegalAddress;
      break;
    case Kind::fault:
    case Kind::unsupported:
      context.print_pending();
      stop(outcome.kind == Kind::fault ? Cause::fault : Cause::unsupported, outcome.message);
  }
}

void launch(Context& context, const void* handle, const cudaLaunchConfig_t& config,
            void** arguments, bool cooperative) {
  const Function function = find_function(context, handle);
  context.stream(config.stream);
  const Wishes wishes = read_attributes(context, config, cooperative);
  machine::Launch launch = checked_launch(function, config, wishes);
  const std::vector<std::byte> parameters = pack_parameters(function.kernel, arguments);
  launch.parameters = parameters;
  launch.observer = context.observer;
  launch.witness = context.witness;
  if (context.unreported != cudaSuccess) return;
  note_launch(context, handle, function.kernel);
  if (auto& heap = context.resources.heap) launch.heap = &*heap;
  if (function.kernel.may_overflow) {
    launch.frame_bytes = function.footprint().frame_bytes;
    launch.stack_bytes = static_cast<std::uint32_t>(stack_limit(context));
  }

  function.module.arithmetic().note_launch(function.kernel);
  if (!context.processor) context.processor.emplace(context.memory, threads_asked_for());
  report(context, context.processor->run(function.kernel, launch));
  for (Event* event : wishes.events) event->recorded = std::chrono::steady_clock::now();
}

}  // namespace

extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, std::size_t shared_bytes,
                                                Handle stream) {
  if (pending.count == pending.configs.size()) refuse("launches nested over 64 deep");
  pending.configs[pending.count++] = {grid, block, shared_bytes, stream};
  return 0;
}

extern "C" cudaError __cudaPopCallConfiguration(dim3* grid, dim3* block, std::size_t* shared_bytes,
                                                Handle* stream) {
  if (pending.count == 0) return last_error() = cudaErrorMissingConfiguration;
  const cudaLaunchConfig_t& config = pending.configs[--pending.count];
  *grid = config.gridDim;
  *block = config.blockDim;
  *shared_bytes = config.dynamicSmemBytes;
  *stream = config.stream;
  return cudaSuccess;
}

extern "C" cudaError cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* handle,
                                         void** arguments) {
  return call([&](Context& context) { launch(context, handle, at(config), arguments, false); });
}

extern "C" cudaError cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                                      std::size_t shared_bytes, Handle stream) {
  const cudaLaunchConfig_t config{grid, block, shared_bytes, stream};
  return cudaLaunchKernelExC(&config, handle, arguments);
}

extern "C" cudaError __cudaLaunchKernel(const void* handle, dim3 grid, dim3 block, void** arguments,
                                        std::size_t shared_bytes, Handle stream) {
  return cudaLaunchKernel(handle, grid, block, arguments, shared_bytes, stream);
}

extern "C" cudaError cudaLaunchCooperativeKernel(const void* handle, dim3 grid, dim3 block,
                                                 void** arguments, std::size_t shared_bytes,
                                                 Handle stream) {
  return call([&](Context& context) {
    launch(context, handle, {grid, block, shared_bytes, stream}, arguments, true);
  });
}

}  // namespace samebrot::runtime
