// The API for instantiating, launching and updating a graph, and for the memory that graphs keep.
#include "api/graphs.hpp"
#include "device/stop.hpp"

namespace samebrot::device::api {
namespace {

Node& switchable(const Call& call, Handle executable, Handle node) {
  Node& twin = executable_at(call, executable).twin_of(node);
  require(is_one_of<Launch, Copy, Fill>(twin.command));
  return twin;
}

std::uint64_t& account_of(const Call& call, int device, cudaGraphMemAttributeType attribute) {
  require_device(device);
  require(attribute >= cudaGraphMemAttrUsedMemCurrent &&
          attribute <= cudaGraphMemAttrReservedMemHigh);
  GraphMemory& memory = call.device.graph_memory;
  if (attribute == cudaGraphMemAttrUsedMemHigh) return memory.most_used;
  return attribute == cudaGraphMemAttrReservedMemHigh ? memory.most_kept : memory.kept;
}

}  // namespace

void cudaGraphInstantiate(Call& call, Handle* executable, Handle graph, unsigned long long flags) {
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0) refuse("graphs that a kernel launches");
  const bool frees = (flags & cudaGraphInstantiateFlagAutoFreeOnLaunch) != 0;
  require(executable != nullptr &&
          (flags | cudaGraphInstantiateFlagAutoFreeOnLaunch |
           cudaGraphInstantiateFlagUseNodePriority) ==
              (cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority));
  Graph& found = graph_at(call, graph);
  if (Capture* capture = capture_into(call, found))
    capture->fail(cudaErrorStreamCaptureUnsupported);
  const auto made = std::make_shared<Executable>(found, frees);
  found.instance = made;
  *executable = call.device.new_handle();
  call.device.executables[*executable] = made;
}

void cudaGraphInstantiateWithFlags(Call& call, Handle* executable, Handle graph,
                                   unsigned long long flags) {
  cudaGraphInstantiate(call, executable, graph, flags);
}

void cudaGraphInstantiateWithParams(Call& call, Handle* executable, Handle graph,
                                    cudaGraphInstantiateParams* parameters) {
  constexpr int success = 0, error = 1;
  at(parameters).errNode_out = Handle::none;
  parameters->result_out = error;
  cudaGraphInstantiate(call, executable, graph,
                       parameters->flags & ~std::uint64_t{cudaGraphInstantiateFlagUpload});
  parameters->result_out = success;
}

void cudaGraphExecGetFlags(Call& call, Handle executable, unsigned long long* flags) {
  at(flags) = executable_at(call, executable).frees_on_launch
                  ? cudaGraphInstantiateFlagAutoFreeOnLaunch
                  : 0;
}

void cudaGraphExecDestroy(Call& call, Handle executable) {
  require(call.device.executables.erase(executable) != 0);
}

void cudaGraphUpload(Call& call, Handle executable, Handle stream) {
  executable_at(call, executable);
  Stream& used = call.use_uncaptured(stream);
  submit(call.device, used, Marker{});
}

void cudaGraphLaunch(Call& call, Handle executable, Handle stream) {
  Executable& found = executable_at(call, executable);
  Stream& used = call.use_uncaptured(stream);
  found.launch(used);
}

void cudaGraphExecUpdate(Call& call, Handle executable, Handle graph,
                         cudaGraphExecUpdateResultInfo* outcome) {
  at(outcome) = {};
  const Mismatch mismatch =
      executable_at(call, executable).update(graph_at(call, graph), outcome->errorNode);
  outcome->result = static_cast<int>(mismatch);
  require(mismatch == Mismatch::none, cudaErrorGraphExecUpdateFailure);
}

void cudaGraphNodeSetEnabled(Call& call, Handle executable, Handle node, unsigned is_enabled) {
  switchable(call, executable, node).is_enabled = is_enabled != 0;
}

void cudaGraphNodeGetEnabled(Call& call, Handle executable, Handle node, unsigned* is_enabled) {
  at(is_enabled) = switchable(call, executable, node).is_enabled ? 1 : 0;
}

void cudaDeviceGetGraphMemAttribute(Call& call, int device, cudaGraphMemAttributeType attribute,
                                    std::uint64_t* value) {
  at(value) = account_of(call, device, attribute);
}

void cudaDeviceSetGraphMemAttribute(Call& call, int device, cudaGraphMemAttributeType attribute,
                                    const std::uint64_t* value) {
  std::uint64_t& account = account_of(call, device, attribute);
  const std::uint64_t& kept = call.device.graph_memory.kept;
  require(at(value) == 0 && &account != &kept);
  account = kept;
}

void cudaDeviceGraphMemTrim(Call& call, int device) {
  require_device(device);
  call.device.graph_memory.trim();
}

}  // namespace samebrot::device::api
