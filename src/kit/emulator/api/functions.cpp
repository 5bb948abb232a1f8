// The API for kernels' attributes and occupancy.
#include <algorithm>
#include <charconv>

#include "api/launches.hpp"
#include "device/card.hpp"
#include "device/occupancy.hpp"

namespace samebrot::device::api {
namespace {

const Symbol& registered(Call& call, const void* host_function) {
  require(host_function != nullptr, cudaErrorInvalidDeviceFunction);
  return look_up(call.device.functions, host_function);
}

Function function_at(Call& call, const void* handle) {
  return find_function(call.device, call.context_of(handle), handle);
}

Function function_on(Call& call, const void* handle, int device) {
  const unsigned gpu = require_device(device);
  Context* current = Contexts::current();
  return find_function(call.device,
                       current != nullptr && current->gpu == gpu
                           ? *current
                           : call.device.contexts.primary(call.device, gpu),
                       handle);
}

FunctionSettings& settings_of(const Function& function) {
  return function.context->function_settings[function.host_function];
}

int architecture_of(const std::string& target) {
  int number = 0;
  std::from_chars(target.data() + target.find('_') + 1, target.data() + target.size(), number);
  return number;
}

cudaFuncAttributes attributes_of(const Function& function) {
  const machine::Extent cluster = function.required_cluster().value_or(machine::Extent{});
  return {
      function.static_shared_bytes(),
      function.module->constant_bytes(),
      function.footprint().stack_bytes,
      std::min(static_cast<int>(function.kernel->max_threads), most_threads(function.footprint())),
      static_cast<int>(function.footprint().registers),
      architecture_of(function.kernel->target),
      architecture,
      0,
      static_cast<int>(function.most_dynamic_shared_bytes()),
      function.settings.carveout,
      function.kernel->needs_cluster ? 1 : 0,
      static_cast<int>(cluster[0]),
      static_cast<int>(cluster[1]),
      static_cast<int>(cluster[2]),
      function.settings.cluster_policy,
      function.settings.allows_large_clusters ? 1 : 0};
}

int attribute_of(const Function& function, int attribute) {
  const cudaFuncAttributes all = attributes_of(function);
  const std::array values{all.maxThreadsPerBlock,
                          static_cast<int>(all.sharedSizeBytes),
                          static_cast<int>(all.constSizeBytes),
                          static_cast<int>(all.localSizeBytes),
                          all.numRegs,
                          all.ptxVersion,
                          all.binaryVersion,
                          all.cacheModeCA,
                          all.maxDynamicSharedSizeBytes,
                          all.preferredShmemCarveout,
                          all.clusterDimMustBeSet,
                          all.requiredClusterWidth,
                          all.requiredClusterHeight,
                          all.requiredClusterDepth,
                          all.nonPortableClusterSizeAllowed,
                          all.clusterSchedulingPolicyPreference};
  require(attribute >= 0 && attribute < std::ssize(values));
  return values.at(static_cast<std::size_t>(attribute));
}

void change_attribute(const Function& function, cudaFuncAttribute attribute, int value) {
  FunctionSettings& settings = settings_of(function);
  const auto axis = static_cast<unsigned>(attribute - cudaFuncAttributeRequiredClusterWidth);
  if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize) {
    require(value >= 0 && static_cast<std::size_t>(value) + function.static_shared_bytes() <=
                              h100.sharedMemPerBlockOptin);
    settings.most_dynamic_shared_bytes = value;
  } else if (attribute == cudaFuncAttributePreferredSharedMemoryCarveout) {
    require(value >= -1 && value <= 100);
    settings.carveout = value;
  } else if (attribute == cudaFuncAttributeNonPortableClusterSizeAllowed) {
    settings.allows_large_clusters = value != 0;
  } else if (axis < settings.cluster.size()) {
    require(!function.kernel->required_cluster, cudaErrorNotPermitted);
    require(value >= 0);
    settings.cluster[axis] = static_cast<std::uint32_t>(value);
  } else {
    require(attribute == cudaFuncAttributeClusterSchedulingPolicyPreference && value >= 0 &&
            value <= 2);
    settings.cluster_policy = value;
  }
}

void set_cache_config(const Function& function, int config) {
  require(config >= 0 && config <= most_cache_config);
  settings_of(function).cache_config = config;
}

Launch planned_launch(Call& call, const void* handle, const cudaLaunchConfig_t& config) {
  Launch launch = launch_of(call, call.context_of(handle), handle, config.gridDim, config.blockDim,
                            config.dynamicSmemBytes);
  launch.cluster = launch.function.required_cluster();
  for (const auto& [id, value] : at(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeClusterDimension) set_attribute(launch, id, value);
  }
  return launch;
}

int clusters_of(const Launch& launch, std::uint32_t blocks) {
  return most_clusters(launch.function.blocks_per_multiprocessor(threads_in_block(launch),
                                                                 launch.dynamic_shared_bytes),
                       static_cast<int>(blocks));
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
  at(attributes) = attributes_of(function_at(call, handle));
}

void cuFuncGetAttribute(Call& call, int* value, int attribute, const void* handle) {
  at(value) = attribute_of(function_at(call, handle), attribute);
}

void cuKernelGetAttribute(Call& call, int* value, int attribute, const void* handle, int device) {
  at(value) = attribute_of(function_on(call, handle, device), attribute);
}

void cudaFuncSetAttribute(Call& call, const void* handle, cudaFuncAttribute attribute, int value) {
  change_attribute(function_at(call, handle), attribute, value);
}

void cudaKernelSetAttributeForDevice(Call& call, const void* handle, cudaFuncAttribute attribute,
                                     int value, int device) {
  change_attribute(function_on(call, handle, device), attribute, value);
}

void cuKernelSetAttribute(Call& call, cudaFuncAttribute attribute, int value, const void* handle,
                          int device) {
  cudaKernelSetAttributeForDevice(call, handle, attribute, value, device);
}

void cuKernelSetCacheConfig(Call& call, const void* handle, int config, int device) {
  set_cache_config(function_on(call, handle, device), config);
}

void cudaFuncSetCacheConfig(Call& call, const void* handle, int config) {
  set_cache_config(function_at(call, handle), config);
}

void cudaFuncSetSharedMemConfig(Call& call, const void* handle, int config) {
  registered(call, handle);
  require(config >= 0 && config <= most_bank_config);
}

void cudaFuncGetName(Call& call, const char** name, const void* handle) {
  at(name) = call.device.told_names.insert(registered(call, handle).name).first->c_str();
}

void cudaFuncGetParamInfo(Call& call, const void* handle, std::size_t index, std::size_t* offset,
                          std::size_t* size) {
  const auto& parameters = function_at(call, handle).kernel->parameters;
  require(index < parameters.size());
  at(offset) = parameters[index].offset;
  if (size != nullptr) *size = parameters[index].size;
}

void cudaOccupancyMaxActiveBlocksPerMultiprocessor(Call& call, int* blocks, const void* handle,
                                                   int threads, std::size_t shared_bytes) {
  at(blocks) = function_at(call, handle).blocks_per_multiprocessor(threads, shared_bytes);
}

void cudaOccupancyMaxActiveClusters(Call& call, int* clusters, const void* handle,
                                    const cudaLaunchConfig_t* config) {
  const Launch launch = planned_launch(call, handle, at(config));
  require(launch.cluster.has_value(), cudaErrorInvalidClusterSize);
  const auto [x, y, z] = launch.cluster.value_or(machine::Extent{});
  require(x * y * z != 0 && x * y * z <= launch.function.most_cluster_blocks(),
          cudaErrorInvalidClusterSize);
  at(clusters) = clusters_of(launch, x * y * z);
}

void cudaOccupancyMaxPotentialClusterSize(Call& call, int* blocks, const void* handle,
                                          const cudaLaunchConfig_t* config) {
  const Launch launch = planned_launch(call, handle, at(config));
  const auto required = launch.function.required_cluster();
  const std::uint32_t most = required ? (*required)[0] * (*required)[1] * (*required)[2]
                                      : launch.function.most_cluster_blocks();
  at(blocks) = clusters_of(launch, most) == 0 ? 0 : static_cast<int>(most);
}

void cuOccupancyMaxActiveClusters(Call& call, int* clusters, const void* handle,
                                  const CUlaunchConfig* given) {
  const cudaLaunchConfig_t config = config_of(at(given));
  cudaOccupancyMaxActiveClusters(call, clusters, handle, &config);
}

void cuOccupancyMaxPotentialClusterSize(Call& call, int* blocks, const void* handle,
                                        const CUlaunchConfig* given) {
  const cudaLaunchConfig_t config = config_of(at(given));
  cudaOccupancyMaxPotentialClusterSize(call, blocks, handle, &config);
}

// Of the sizes that keep the most threads resident, the largest.
void cuOccupancyMaxPotentialBlockSize(Call& call, int* grid, int* block, const void* handle,
                                      SharedBytesOf bytes_of, std::size_t shared_bytes, int limit) {
  const Function function = function_at(call, handle);
  require(limit >= 0);
  const int most = std::min(attributes_of(function).maxThreadsPerBlock,
                            limit == 0 ? h100.maxThreadsPerBlock : limit);
  at(grid) = at(block) = 0;
  for (int threads = most; threads > 0; threads = (threads - 1) / h100.warpSize * h100.warpSize) {
    const int blocks = h100.multiProcessorCount *
                       function.blocks_per_multiprocessor(
                           threads, bytes_of == nullptr ? shared_bytes : bytes_of(threads));
    if (blocks * threads > *grid * *block) std::tie(*grid, *block) = std::pair(blocks, threads);
  }
}

void cudaOccupancyAvailableDynamicSMemPerBlock(Call& call, std::size_t* bytes, const void* handle,
                                               int blocks, int threads) {
  const Function function = function_at(call, handle);
  require(blocks > 0 && blocks <= function.blocks_per_multiprocessor(threads, 0));
  // CUDA, too, leaves the bytes that the system reserves out of this sum.
  const std::size_t share = h100.sharedMemPerMultiprocessor / static_cast<std::size_t>(blocks) /
                            shared_granule * shared_granule;
  at(bytes) =
      std::min(share - function.static_shared_bytes(), function.most_dynamic_shared_bytes());
}

}  // namespace samebrot::device::api
