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

machine::Launch checked_launch(const Function& function, const cudaLaunchConfig_t& config,
                               bool cooperative) {
  machine::Launch launch;
  launch.grid = checked_extent(config.gridDim, h100.maxGridSize);
  launch.block = checked_extent(config.blockDim, h100.maxThreadsDim);
  const auto threads = static_cast<int>(volume(launch.block));
  require(threads <= h100.maxThreadsPerBlock, bad_extent_error);
  require(std::cmp_less_equal(threads, function.kernel.max_threads));
  require(function.kernel.required_block.value_or(launch.block) == launch.block);
  require(config.dynamicSmemBytes <= function.most_dynamic_shared_bytes());
  launch.dynamic_shared_bytes = static_cast<std::uint32_t>(config.dynamicSmemBytes);
  launch.cooperative = cooperative;
  const int resident = h100.multiProcessorCount *
                       function.blocks_per_multiprocessor(threads, config.dynamicSmemBytes);
  require(!cooperative || std::cmp_less_equal(volume(launch.grid), resident),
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

void warn_once_of_fusing(const Function& function) {
  static bool warned = false;
  if (!function.kernel.fusable_at || !function.module.may_fuse() || std::exchange(warned, true)) {
    return;
  }
  print_notice(
      "warning: a GPU may give other bits: ptxas is free to fuse the multiply at " +
      *function.kernel.fusable_at + ", in " + ptx::readable_name(function.kernel.symbol) +
      ", with an add. To forbid it, link samebrot::portable, or give nvcc --fmad=false, or "
      "clang -ffp-contract=off -Xcuda-ptxas --fmad=false");
}

void warn_once_of_folding(const machine::Kernel& kernel) {
  static bool warned = false;
  if (!kernel.foldable_at || std::exchange(warned, true)) return;
  print_notice(
      "warning: a GPU may give other bits: ptxas is free to work out the approximate instruction "
      "at " +
      *kernel.foldable_at + ", in " + ptx::readable_name(kernel.symbol) +
      ", exactly, since its operand is a constant. Without fast maths there is no such "
      "instruction");
}

// Only crosscheck is told, since its "same" would otherwise promise too much.
void note_float_atomics_once(const machine::Kernel& kernel) {
  static bool noted = std::getenv(launcher::notices_variable) == nullptr;
  if (!kernel.float_atomic_at || std::exchange(noted, true)) return;
  print_notice("warning: a GPU may give other bits on each run: the atomic at " +
               *kernel.float_atomic_at + ", in " + ptx::readable_name(kernel.symbol) +
               ", adds floats in any order there. samebrot::Sum does not depend on the order");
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
  std::vector<Event*> events;
  for (const cudaLaunchAttribute& attribute : std::span(config.attrs, config.numAttrs)) {
    if (attribute.id == cudaLaunchAttributeCooperative) {
      cooperative = attribute.val.cooperative != 0;
    } else if (attribute.id == cudaLaunchAttributeClusterDimension) {
      const dim3 cluster = attribute.val.clusterDim;
      if (volume({cluster.x, cluster.y, cluster.z}) > 1) {
        refuse("thread block clusters, for " + ptx::readable_name(function.kernel.symbol));
      }
    } else if (attribute.id == cudaLaunchAttributeProgrammaticEvent ||
               attribute.id == cudaLaunchAttributeLaunchCompletionEvent) {
      events.push_back(&look_up(context.resources.events, attribute.val.event));
    }
  }
  machine::Launch launch = checked_launch(function, config, cooperative);
  const std::vector<std::byte> parameters = pack_parameters(function.kernel, arguments);
  launch.parameters = parameters;
  launch.observer = context.observer;
  launch.heap_bytes = context.resources.limits[cudaLimitMallocHeapSize];
  if (context.unreported != cudaSuccess) return;

  warn_once_of_fusing(function);
  warn_once_of_folding(function.kernel);
  note_float_atomics_once(function.kernel);
  if (!context.processor) context.processor.emplace(context.memory, threads_asked_for());
  report(context, context.processor->run(function.kernel, launch));
  for (Event* event : events) event->recorded = std::chrono::steady_clock::now();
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
