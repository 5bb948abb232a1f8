// The API for launches.
#include "api/launches.hpp"

#include <cstring>

#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

/// Those of <<<...>>>, while the arguments, which may launch too, are worked out.
struct PendingLaunches {
  std::array<cudaLaunchConfig_t, 64> configs{};
  std::size_t count = 0;
};
// It has no destructor, since the destructor of a static object may launch.
thread_local PendingLaunches pending;

void start(Call& call, const void* function, const cudaLaunchConfig_t& config, void** arguments,
           bool cooperative) {
  Launch launch =
      launch_of(call, function, config.gridDim, config.blockDim, config.dynamicSmemBytes);
  Stream& stream = call.use(config.stream);
  launch.cooperative = cooperative;
  std::vector<Handle> events;
  bool may_start_early = false;
  for (const auto& [id, value] : at(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeProgrammaticEvent ||
        id == cudaLaunchAttributeLaunchCompletionEvent) {
      look_up(call.device.context.events, events.emplace_back(value.event));
    } else if (id == cudaLaunchAttributeProgrammaticStreamSerialization) {
      may_start_early = value.programmaticStreamSerializationAllowed != 0;
    } else {
      set_attribute(launch, id, value);
    }
  }
  check_launch(launch,
               call.caller.major == 12 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue);
  pack_arguments(launch, arguments);
  for (Edge& edge : stream.last_nodes) {
    if (may_start_early && is_one_of<Launch>(edge.node->command)) edge.data = {1, 0, 1};
  }
  submit(call.device, stream, std::move(launch));
  for (const Handle event : events) record_event(call.device, stream, event, false);
}

}  // namespace

Launch launch_of(Call& call, const void* function, dim3 grid, dim3 block,
                 std::size_t shared_bytes) {
  return {find_function(call.device, function),
          {grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          shared_bytes};
}

void pack_arguments(Launch& launch, void* const* arguments) {
  const machine::Kernel& kernel = *launch.function.kernel;
  launch.parameters.resize(kernel.parameter_bytes);
  for (const machine::Kernel::Parameter& parameter : kernel.parameters) {
    require(arguments != nullptr && *arguments != nullptr);
    std::memcpy(launch.parameters.data() + parameter.offset, *arguments++, parameter.size);
  }
}

void set_attribute(Launch& launch, cudaLaunchAttributeID id,
                   const cudaLaunchAttributeValue& value) {
  if (id == cudaLaunchAttributeCooperative) {
    launch.cooperative = value.cooperative != 0;
  } else if (id == cudaLaunchAttributeClusterDimension) {
    launch.cluster = {value.clusterDim.x, value.clusterDim.y, value.clusterDim.z};
    if (launch.cluster == machine::Extent{}) launch.cluster.reset();
  } else {
    require(id != updatable_node_attribute, cudaErrorNotSupported);
    require((id >= cudaLaunchAttributeIgnore && id <= carveout_attribute) ||
            id == nvlink_scheduling_attribute);
  }
  launch.hints[id] = value.pad;
}

unsigned __cudaPushCallConfiguration(Caller /*caller*/, dim3 grid, dim3 block,
                                     std::size_t shared_bytes, Handle stream) {
  if (pending.count == pending.configs.size()) refuse("launches nested over 64 deep");
  pending.configs[pending.count++] = {grid, block, shared_bytes, stream};
  return 0;
}

cudaError __cudaPopCallConfiguration(Caller caller, dim3* grid, dim3* block,
                                     std::size_t* shared_bytes, Handle* stream) {
  if (pending.count == 0) return last_error(caller) = cudaErrorMissingConfiguration;
  const cudaLaunchConfig_t& config = pending.configs[--pending.count];
  *grid = config.gridDim;
  *block = config.blockDim;
  *shared_bytes = config.dynamicSmemBytes;
  *stream = config.stream;
  return cudaSuccess;
}

void cudaLaunchKernelExC(Call& call, const cudaLaunchConfig_t* config, const void* function,
                         void** arguments) {
  start(call, function, at(config), arguments, false);
}

void cudaLaunchKernel(Call& call, const void* function, dim3 grid, dim3 block, void** arguments,
                      std::size_t shared_bytes, Handle stream) {
  start(call, function, {grid, block, shared_bytes, stream}, arguments, false);
}

void cudaLaunchCooperativeKernel(Call& call, const void* function, dim3 grid, dim3 block,
                                 void** arguments, std::size_t shared_bytes, Handle stream) {
  start(call, function, {grid, block, shared_bytes, stream}, arguments, true);
}

}  // namespace samebrot::device::api
