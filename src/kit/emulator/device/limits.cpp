#include "device/limits.hpp"

#include <algorithm>
#include <utility>

#include "device/card.hpp"
#include "device/device.hpp"

namespace samebrot::device {
namespace {

constexpr std::size_t stack_granule = 16, large_stack = 32768, largest_stack = 523712;

// What the driver makes of the value that a program asks for.
std::size_t granted(const Device& device, unsigned gpu, Limit limit, std::size_t value) {
  const auto rounded = [&](std::size_t least, std::size_t granule) {
    return machine::round_up(std::clamp(value, least, h100.totalGlobalMem), granule);
  };
  if (limit == Limit::printf_buffer) return rounded(512U << 10U, 256);
  if (limit == Limit::heap) return rounded(4U << 20U, 64U << 10U);
  require(limit != Limit::shared_memory, cudaErrorNotPermitted);
  require(limit != Limit::fetch_granularity || value <= 128);
  if (limit != Limit::stack) return value;
  require(value <= largest_stack);
  // Every thread that the card can hold gets that much.
  constexpr auto threads =
      static_cast<std::size_t>(h100.multiProcessorCount) * h100.maxThreadsPerMultiProcessor;
  require(value * threads <= free_bytes(device, gpu), cudaErrorMemoryAllocation);
  return rounded(0, stack_granule);
}

}  // namespace

std::size_t Limits::get(Device& device, Context& context, Limit limit) {
  std::size_t& value = look_up(values_, limit, cudaErrorUnsupportedLimit);
  if (limit != Limit::stack) return value;
  for (const void* kernel : std::exchange(launched_, {})) {
    if (!device.functions.contains(kernel)) continue;
    const std::size_t needed = find_function(device, context, kernel).footprint().stack_bytes;
    value = std::max<std::size_t>(value, machine::round_up(needed, stack_granule));
  }
  return value;
}

void Limits::set(const Device& device, unsigned gpu, Limit limit, std::size_t value) {
  std::size_t& kept = look_up(values_, limit, cudaErrorUnsupportedLimit);
  require(!fixed_.contains(limit));
  kept = granted(device, gpu, limit, value);
  if (limit == Limit::stack) launched_.clear();
}

void Limits::note_launch(Device& device, const Function& function) {
  const machine::Kernel& kernel = *function.kernel;
  // Asking may take a run of ptxas, and the card has room for any but a large stack.
  if (kernel.local_bytes > large_stack) {
    const std::size_t needed = function.footprint().stack_bytes;
    if (needed > get(device, *function.context, Limit::stack))
      granted(device, function.context->gpu, Limit::stack, needed);
  }
  launched_.insert(function.host_function);
  if (kernel.prints) fixed_.insert(Limit::printf_buffer);
  if (kernel.uses_heap && fixed_.insert(Limit::heap).second) heap.emplace(values_[Limit::heap]);
}

}  // namespace samebrot::device
