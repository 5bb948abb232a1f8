// The API for launches.
#include "api/launches.hpp"

#include <algorithm>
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

/// The arguments may come as one buffer, named in a list of pairs.
void unpack_buffer(Launch& launch, void* const* extra) {
  constexpr Address buffer_key = 1, size_key = 2;
  const void* buffer = nullptr;
  std::size_t size = 0;
  for (; *extra != nullptr; extra += 2) {
    require(address_of(*extra) == buffer_key || address_of(*extra) == size_key);
    if (address_of(*extra) == buffer_key) buffer = extra[1];
    if (address_of(*extra) == size_key) size = at(static_cast<const std::size_t*>(extra[1]));
  }
  launch.parameters.resize(launch.function.kernel->parameter_bytes);
  require(size >= launch.parameters.size());
  std::ranges::copy(at(static_cast<const std::byte*>(buffer), launch.parameters.size()),
                    launch.parameters.begin());
}

void start(Call& call, const void* function, const cudaLaunchConfig_t& config, void** arguments,
           bool cooperative, void** extra = nullptr) {
  // The driver takes a stream of any context, and the runtime only one of the current GPU's.
  const bool is_drivers = call.caller.library == Caller::Library::driver;
  Context& context = is_drivers ? *call.stream(config.stream).context : call.context();
  Launch launch =
      launch_of(call, context, function, config.gridDim, config.blockDim, config.dynamicSmemBytes);
  Stream& stream = call.use(config.stream);
  require(stream.context == &context, cudaErrorInvalidResourceHandle);
  launch.cooperative = cooperative;
  std::vector<Handle> events;
  bool may_start_early = false;
  for (const auto& [id, value] : at(config.attrs, config.numAttrs)) {
    if (id == cudaLaunchAttributeProgrammaticEvent ||
        id == cudaLaunchAttributeLaunchCompletionEvent) {
      look_up(call.device.events, events.emplace_back(value.event));
    } else if (id == cudaLaunchAttributeProgrammaticStreamSerialization) {
      may_start_early = value.programmaticStreamSerializationAllowed != 0;
    } else {
      set_attribute(launch, id, value);
    }
  }
  check_launch(launch,
               call.caller.major == 12 ? cudaErrorInvalidConfiguration : cudaErrorInvalidValue);
  pack_arguments(launch, arguments, extra);
  for (Edge& edge : stream.last_nodes) {
    if (may_start_early && is_one_of<Launch>(edge.node->command)) edge.data = {1, 0, 1};
  }
  submit(call.device, stream, std::move(launch));
  for (const Handle event : events) record_event(call.device, stream, event, false);
}

}  // namespace

Launch launch_of(Call& call, Context& context, const void* function, dim3 grid, dim3 block,
                 std::size_t shared_bytes) {
  return {find_function(call.device, context, function),
          {grid.x, grid.y, grid.z},
          {block.x, block.y, block.z},
          shared_bytes};
}

cudaLaunchConfig_t config_of(const CUlaunchConfig& given) {
  return {given.grid,    given.block, given.sharedMemBytes,
          given.hStream, given.attrs, given.numAttrs};
}

void pack_arguments(Launch& launch, void* const* arguments, void* const* extra) {
  require(arguments == nullptr || extra == nullptr);
  if (extra != nullptr) return unpack_buffer(launch, extra);
  const machine::Kernel& kernel = *launch.function.kernel;
  launch.parameters.resize(kernel.parameter_bytes);
  for (const machine::Parameter& parameter : kernel.parameters) {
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

void cuLaunchKernelEx(Call& call, const CUlaunchConfig* config, const void* function,
                      void** arguments, void** extra) {
  start(call, function, config_of(at(config)), arguments, false, extra);
}

void cuLaunchKernel(Call& call, const void* function, unsigned grid_x, unsigned grid_y,
                    unsigned grid_z, unsigned x, unsigned y, unsigned z, unsigned shared_bytes,
                    Handle stream, void** arguments, void** extra) {
  start(call, function, {{grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, stream}, arguments,
        call.caller.variant != 0, extra);
}

}  // namespace samebrot::device::api
