// The API for kernels' attributes and occupancy.
#include "runtime/functions.hpp"

#include <algorithm>
#include <charconv>

#include "runtime/occupancy.hpp"
#include "runtime/stop.hpp"

namespace samebrot::runtime {
namespace {

const Symbol& registered(Context& context, const void* host_function) {
  require(host_function != nullptr, cudaErrorInvalidDeviceFunction);
  return look_up(context.functions, host_function);
}

int architecture_of(const std::string& target) {
  int number = 0;
  std::from_chars(target.data() + target.find('_') + 1, target.data() + target.size(), number);
  return number;
}

}  // namespace

Function find_function(Context& context, const void* host_function) {
  const Symbol& symbol = registered(context, host_function);
  return {*symbol.module, symbol.module->kernel(symbol.name),
          context.resources.function_settings[host_function], context.resources.cache_config};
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
  constexpr std::array<int, most_cache_config + 1> carveouts{100, 100, 0, 50};
  const int config = settings.cache_config != 0 ? settings.cache_config : device_cache_config;
  return most_blocks(
      footprint(), threads, static_shared_bytes() + dynamic_shared_bytes,
      settings.carveout >= 0 ? settings.carveout : carveouts[static_cast<std::size_t>(config)]);
}

extern "C" cudaError cudaGetKernel(const void** kernel, const void* host_function) {
  return call([&](Context& context) {
    registered(context, host_function);
    at(kernel) = host_function;
  });
}

/// nvcc keeps the answer for good, so it must not depend on the state of the device.
extern "C" cudaError __cudaGetKernel(const void** kernel, const void* host_function) {
  *kernel = host_function;
  return cudaSuccess;
}

extern "C" cudaError cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* handle) {
  return call([&](Context& context) {
    const Function function = find_function(context, handle);
    at(attributes) = {};
    attributes->sharedSizeBytes = function.static_shared_bytes();
    attributes->constSizeBytes = function.module.constant_bytes();
    attributes->localSizeBytes = function.footprint().stack_bytes;
    attributes->maxThreadsPerBlock =
        std::min(static_cast<int>(function.kernel.max_threads), most_threads(function.footprint()));
    attributes->numRegs = static_cast<int>(function.footprint().registers);
    attributes->ptxVersion = architecture_of(function.kernel.target);
    attributes->binaryVersion = architecture;
    attributes->maxDynamicSharedSizeBytes = static_cast<int>(function.most_dynamic_shared_bytes());
    attributes->preferredShmemCarveout = function.settings.carveout;
    attributes->clusterDimMustBeSet = function.kernel.needs_cluster ? 1 : 0;
    const machine::Extent cluster = function.kernel.required_cluster.value_or(machine::Extent{});
    attributes->requiredClusterWidth = static_cast<int>(cluster[0]);
    attributes->requiredClusterHeight = static_cast<int>(cluster[1]);
    attributes->requiredClusterDepth = static_cast<int>(cluster[2]);
    attributes->nonPortableClusterSizeAllowed = function.settings.allows_large_clusters ? 1 : 0;
  });
}

extern "C" cudaError cudaFuncSetAttribute(const void* handle, cudaFuncAttribute attribute,
                                          int value) {
  return call([&](Context& context) {
    const Function function = find_function(context, handle);
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
      require(value >= 0 && static_cast<std::size_t>(value) + function.static_shared_bytes() <=
                                h100.sharedMemPerBlockOptin);
      function.settings.most_dynamic_shared_bytes = value;
    } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
      require(value >= -1 && value <= 100);
      function.settings.carveout = value;
    } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
      function.settings.allows_large_clusters = value != 0;
    } else {
      require(attribute >= cudaFuncAttributeClusterDimMustBeSet &&
              attribute <= cudaFuncAttributeClusterSchedulingPolicyPreference);
      refuse("cudaFuncSetAttribute for the shape or the scheduling of clusters");
    }
  });
}

extern "C" cudaError cudaKernelSetAttributeForDevice(const void* handle,
                                                     cudaFuncAttribute attribute, int value,
                                                     int device) {
  if (const cudaError error = query([&] { require_device(device); })) return error;
  return cudaFuncSetAttribute(handle, attribute, value);
}

extern "C" cudaError cudaFuncSetCacheConfig(const void* handle, int config) {
  return call([&](Context& context) {
    const Function function = find_function(context, handle);
    require(config >= 0 && config <= most_cache_config);
    function.settings.cache_config = config;
  });
}

extern "C" cudaError cudaFuncSetSharedMemConfig(const void* handle, int config) {
  return call([&](Context& context) {
    registered(context, handle);
    require(config >= 0 && config <= most_bank_config);
  });
}

extern "C" cudaError cudaFuncGetName(const char** name, const void* handle) {
  return call([&](Context& context) { at(name) = registered(context, handle).name.c_str(); });
}

extern "C" cudaError cudaFuncGetParamInfo(const void* handle, std::size_t index,
                                          std::size_t* offset, std::size_t* size) {
  return call([&](Context& context) {
    const auto& parameters = find_function(context, handle).kernel.parameters;
    require(index < parameters.size());
    at(offset) = parameters[index].offset;
    if (size != nullptr) *size = parameters[index].size;
  });
}

extern "C" cudaError cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* handle,
                                                                   int threads,
                                                                   std::size_t shared_bytes) {
  return call([&](Context& context) {
    at(blocks) = find_function(context, handle).blocks_per_multiprocessor(threads, shared_bytes);
  });
}

extern "C" cudaError cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
    int* blocks, const void* handle, int threads, std::size_t shared_bytes, unsigned /*flags*/) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, handle, threads, shared_bytes);
}

extern "C" cudaError cudaOccupancyAvailableDynamicSMemPerBlock(std::size_t* bytes,
                                                               const void* handle, int blocks,
                                                               int threads) {
  return call([&](Context& context) {
    const Function function = find_function(context, handle);
    require(blocks > 0 && blocks <= function.blocks_per_multiprocessor(threads, 0));
    // CUDA, too, leaves the bytes that the system reserves out of this sum.
    const std::size_t share = h100.sharedMemPerMultiprocessor / static_cast<std::size_t>(blocks) /
                              shared_granule * shared_granule;
    at(bytes) =
        std::min(share - function.static_shared_bytes(), function.most_dynamic_shared_bytes());
  });
}

}  // namespace samebrot::runtime
