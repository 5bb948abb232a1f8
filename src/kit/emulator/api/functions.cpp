// The API for kernels' attributes and occupancy.
#include <algorithm>
#include <charconv>

#include "api/call.hpp"
#include "device/card.hpp"
#include "device/occupancy.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

const Symbol& registered(Call& call, const void* host_function) {
  require(host_function != nullptr, cudaErrorInvalidDeviceFunction);
  return look_up(call.device.functions, host_function);
}

FunctionSettings& settings_of(Call& call, const void* host_function) {
  return call.device.context.function_settings[host_function];
}

int architecture_of(const std::string& target) {
  int number = 0;
  std::from_chars(target.data() + target.find('_') + 1, target.data() + target.size(), number);
  return number;
}

}  // namespace

void cudaGetKernel(Call& call, const void** kernel, const void* host_function) {
  registered(call, host_function);
  at(kernel) = host_function;
}

void cudaGetFuncBySymbol(Call& call, const void** function, const void* host_function) {
  look_up(call.device.functions, host_function, cudaErrorInvalidDeviceFunction);
  at(function) = host_function;
}

/// nvcc keeps the answer for good, so it must not depend on the state of the device.
cudaError __cudaGetKernel(Caller /*caller*/, const void** kernel, const void* host_function) {
  *kernel = host_function;
  return cudaSuccess;
}

void cudaFuncGetAttributes(Call& call, cudaFuncAttributes* attributes, const void* handle) {
  const Function function = find_function(call.device, handle);
  at(attributes) = {};
  attributes->sharedSizeBytes = function.static_shared_bytes();
  attributes->constSizeBytes = function.module->constant_bytes();
  attributes->localSizeBytes = function.footprint().stack_bytes;
  attributes->maxThreadsPerBlock =
      std::min(static_cast<int>(function.kernel->max_threads), most_threads(function.footprint()));
  attributes->numRegs = static_cast<int>(function.footprint().registers);
  attributes->ptxVersion = architecture_of(function.kernel->target);
  attributes->binaryVersion = architecture;
  attributes->maxDynamicSharedSizeBytes = static_cast<int>(function.most_dynamic_shared_bytes());
  attributes->preferredShmemCarveout = function.settings.carveout;
  attributes->clusterDimMustBeSet = function.kernel->needs_cluster ? 1 : 0;
  const machine::Extent cluster = function.kernel->required_cluster.value_or(machine::Extent{});
  attributes->requiredClusterWidth = static_cast<int>(cluster[0]);
  attributes->requiredClusterHeight = static_cast<int>(cluster[1]);
  attributes->requiredClusterDepth = static_cast<int>(cluster[2]);
  attributes->nonPortableClusterSizeAllowed = function.settings.allows_large_clusters ? 1 : 0;
}

void cudaFuncSetAttribute(Call& call, const void* handle, cudaFuncAttribute attribute, int value) {
  const Function function = find_function(call.device, handle);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require(value >= 0 && static_cast<std::size_t>(value) + function.static_shared_bytes() <=
                              h100.sharedMemPerBlockOptin);
    settings_of(call, handle).most_dynamic_shared_bytes = value;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= -1 && value <= 100);
    settings_of(call, handle).carveout = value;
  } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    settings_of(call, handle).allows_large_clusters = value != 0;
  } else {
    require(attribute >= cudaFuncAttributeClusterDimMustBeSet &&
            attribute <= cudaFuncAttributeClusterSchedulingPolicyPreference);
    refuse("cudaFuncSetAttribute for the shape or the scheduling of clusters");
  }
}

void cudaKernelSetAttributeForDevice(Call& call, const void* handle, cudaFuncAttribute attribute,
                                     int value, int device) {
  require_device(device);
  cudaFuncSetAttribute(call, handle, attribute, value);
}

void cudaFuncSetCacheConfig(Call& call, const void* handle, int config) {
  find_function(call.device, handle);
  require(config >= 0 && config <= most_cache_config);
  settings_of(call, handle).cache_config = config;
}

void cudaFuncSetSharedMemConfig(Call& call, const void* handle, int config) {
  registered(call, handle);
  require(config >= 0 && config <= most_bank_config);
}

void cudaFuncGetName(Call& call, const char** name, const void* handle) {
  at(name) = registered(call, handle).name.c_str();
}

void cudaFuncGetParamInfo(Call& call, const void* handle, std::size_t index, std::size_t* offset,
                          std::size_t* size) {
  const auto& parameters = find_function(call.device, handle).kernel->parameters;
  require(index < parameters.size());
  at(offset) = parameters[index].offset;
  if (size != nullptr) *size = parameters[index].size;
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessor(Call& call, int* blocks, const void* handle,
                                                   int threads, std::size_t shared_bytes) {
  at(blocks) = find_function(call.device, handle).blocks_per_multiprocessor(threads, shared_bytes);
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(Call& call, int* blocks,
                                                            const void* handle, int threads,
                                                            std::size_t shared_bytes) {
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(call, blocks, handle, threads, shared_bytes);
}

void cudaOccupancyAvailableDynamicSMemPerBlock(Call& call, std::size_t* bytes, const void* handle,
                                               int blocks, int threads) {
  const Function function = find_function(call.device, handle);
  require(blocks > 0 && blocks <= function.blocks_per_multiprocessor(threads, 0));
  // CUDA, too, leaves the bytes that the system reserves out of this sum.
  const std::size_t share = h100.sharedMemPerMultiprocessor / static_cast<std::size_t>(blocks) /
                            shared_granule * shared_granule;
  at(bytes) =
      std::min(share - function.static_shared_bytes(), function.most_dynamic_shared_bytes());
}

}  // namespace samebrot::device::api
