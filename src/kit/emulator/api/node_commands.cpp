#include <cstring>

#include "api/node_commands.hpp"

#include "api/copies.hpp"
#include "api/launches.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {

void take_attributes(Launch& to, const Launch& from) {
  to.cooperative = from.cooperative;
  to.cluster = from.cluster;
  to.hints = from.hints;
}

Launch launch_for(Call& call, const cudaKernelNodeParams& given, const Node* earlier) {
  const void* function = given.func;
  Context* context = nullptr;
  if (function == nullptr && call.caller.library == Caller::Library::driver) {
    const auto& whole = reinterpret_cast<const CUDA_KERNEL_NODE_PARAMS&>(given);
    function = whole.kern;
    if (whole.ctx != Handle::none) context = &call.device.contexts.find(whole.ctx);
  }
  Launch launch = launch_of(call, context != nullptr ? *context : call.context_of(function),
                            function, given.gridDim, given.blockDim, given.sharedMemBytes);
  if (earlier != nullptr) take_attributes(launch, at(std::get_if<Launch>(&earlier->command)));
  // The shape of its clusters may be given later.
  if (launch.cluster || !launch.function.kernel->needs_cluster ||
      launch.function.required_cluster())
    check_launch(launch, cudaErrorInvalidValue);
  pack_arguments(launch, given.kernelParams, given.extra);
  return launch;
}

Fill fill_for(Call& call, const cudaMemsetParams& given) {
  const unsigned bytes = given.elementSize;
  require((bytes == 1 || bytes == 2 || bytes == 4) && address_of(given.dst) % bytes == 0 &&
          given.width <= SIZE_MAX / bytes);
  return fill_of(call.device, {address_of(given.dst), given.pitch},
                 {given.width * bytes, given.height}, given.value, bytes);
}

HostCall host_call_for(const cudaHostNodeParams& given) {
  require(given.fn != nullptr);
  return {given.fn, given.userData};
}

ChildGraph child_for(Call& call, Handle graph) {
  require(!graph_at(call, graph).is_unique(), cudaErrorNotSupported);
  return {cloned(graph_at(call, graph))};
}

Handle event_at(Call& call, Handle event) {
  look_up(call.device.events, event, cudaErrorInvalidValue);
  return event;
}

Conditional conditional_for(Call& call, const cudaConditionalNodeParams& given) {
  using Kind = Conditional::Kind;
  require(given.type >= 0 && given.type <= static_cast<int>(Kind::choice));
  Conditional made{static_cast<Kind>(given.type),
                   look_up(call.device.conditions, given.handle, cudaErrorInvalidValue).lock()};
  const unsigned most = made.kind == Kind::loop ? 1 : made.kind == Kind::if_else ? 2 : UINT16_MAX;
  require(made.condition && !made.condition->is_used && given.size != 0 && given.size <= most);
  made.condition->is_used = true;
  while (made.bodies.size() < given.size)
    made.bodies.push_back(std::make_shared<Graph>(call.device));
  return made;
}

Command command_for(Call& call, const cudaGraphNodeParams& given, const Node* earlier) {
  switch (given.type) {
    case cudaGraphNodeTypeKernel:
      return launch_for(call, given.kernel, earlier);
    case cudaGraphNodeTypeMemcpy:
      if (call.caller.library == Caller::Library::driver) {
        CUDA_MEMCPY_NODE_PARAMS theirs{};
        std::memcpy(&theirs, &given.memcpy, sizeof theirs);
        return copy_of(call.device, theirs.copyParams);
      }
      return copy_of(call.device, given.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_for(call, given.memset);
    case cudaGraphNodeTypeHost:
      return host_call_for(given.host);
    case cudaGraphNodeTypeGraph:
      return child_for(call, given.graph.graph);
    case cudaGraphNodeTypeEmpty:
      return Marker{};
    case cudaGraphNodeTypeWaitEvent:
      return WaitForEvent{event_at(call, given.eventRecord)};
    case cudaGraphNodeTypeEventRecord:
      return RecordEvent{event_at(call, given.eventRecord)};
    default:
      if (given.type > cudaGraphNodeTypeEventRecord && given.type < cudaGraphNodeTypeMemAlloc)
        refuse("external semaphores");
      throw Failure{cudaErrorInvalidValue};
  }
}

Command with_work(Command command) {
  if (const auto* copy = std::get_if<Copy>(&command)) require(!is_empty(copy->size));
  if (const auto* fill = std::get_if<Fill>(&command)) require(!is_empty(fill->size));
  return command;
}

}  // namespace samebrot::device::api
