#include "runtime/limits.hpp"

#include <algorithm>
#include <utility>

namespace samebrot::runtime {
namespace {

constexpr std::size_t stack_granule = 16, large_stack = 32768, largest_stack = 523712;

// What the driver makes of the value that a program asks for.
std::size_t granted(const Context& context, cudaLimit limit, std::size_t value) {
  const auto rounded = [&](std::size_t least, std::size_t granule) {
    return machine::round_up(std::clamp(value, least, h100.totalGlobalMem), granule);
  };
  if (limit == cudaLimitPrintfFifoSize) return rounded(512U << 10U, 256);
  if (limit == cudaLimitMallocHeapSize) return rounded(4U << 20U, 64U << 10U);
  require(limit != cudaLimitMaxL2FetchGranularity || value <= 128);
  if (limit != cudaLimitStackSize) return value;
  require(value <= largest_stack);
  // Every thread that the card can hold gets that much.
  constexpr auto threads =
      static_cast<std::size_t>(h100.multiProcessorCount) * h100.maxThreadsPerMultiProcessor;
  require(value * threads + context.memory.bytes_in_use(machine::Allocation::Kind::device) <=
              h100.totalGlobalMem,
          cudaErrorMemoryAllocation);
  return rounded(0, stack_granule);
}

}  // namespace

void note_launch(Context& context, const void* host_function, const machine::Kernel& kernel) {
  // Asking may take a run of ptxas, and the card has room for any but a large stack.
  if (kernel.local_bytes > large_stack) {
    const std::size_t needed = find_function(context, host_function).footprint().stack_bytes;
    if (needed > stack_limit(context)) granted(context, cudaLimitStackSize, needed);
  }
  context.resources.launched.insert(host_function);
  if (kernel.prints) context.resources.fixed_limits.insert(cudaLimitPrintfFifoSize);
  if (kernel.uses_heap && context.resources.fixed_limits.insert(cudaLimitMallocHeapSize).second)
    context.resources.heap.emplace(context.resources.limits[cudaLimitMallocHeapSize]);
}

std::size_t stack_limit(Context& context) {
  std::size_t& limit = context.resources.limits[cudaLimitStackSize];
  for (const void* kernel : std::exchange(context.resources.launched, {})) {
    if (!context.functions.contains(kernel)) continue;
    const std::size_t needed = find_function(context, kernel).footprint().stack_bytes;
    limit = std::max<std::size_t>(limit, machine::round_up(needed, stack_granule));
  }
  return limit;
}

extern "C" cudaError cudaDeviceGetLimit(std::size_t* value, cudaLimit limit) {
  return call([&](Context& context) {
    at(value) = limit == cudaLimitStackSize
                    ? stack_limit(context)
                    : look_up(context.resources.limits, limit, cudaErrorUnsupportedLimit);
  });
}

extern "C" cudaError cudaDeviceSetLimit(cudaLimit limit, std::size_t value) {
  return call([&](Context& context) {
    std::size_t& kept = look_up(context.resources.limits, limit, cudaErrorUnsupportedLimit);
    require(!context.resources.fixed_limits.contains(limit));
    kept = granted(context, limit, value);
    if (limit == cudaLimitStackSize) context.resources.launched.clear();
  });
}

}  // namespace samebrot::runtime
