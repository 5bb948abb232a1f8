// The API for each kind of node: to add one, to read it, and to change it in a graph or in an
// executable.
#include <algorithm>

#include "api/copies.hpp"
#include "api/launches.hpp"
#include "api/memory.hpp"
#include "api/node_commands.hpp"

namespace samebrot::device::api {
namespace {

/// The first four arguments of every call that adds a node.
struct Place {
  Handle* node;
  Handle graph;
  const Handle* dependencies;
  std::size_t count;
};

void add(Call& call, const Place& place, Command command) {
  Handle& node = at(place.node);
  node = graph_at(call, place.graph)
             .add(with_work(std::move(command)),
                  edges_at(call, place.dependencies, nullptr, place.count))
             .handle;
}

Node& add_allocation(Graph& graph, std::span<const Edge> after, cudaMemAllocNodeParams& given) {
  require_on_device(given.poolProps.location, given.poolProps.allocType);
  Node& node = graph.add_allocation(given.bytesize, after);
  given.dptr = machine::pointer_to(std::get<Allocate>(node.command).place->address);
  return node;
}

template <class Kind>
Kind& command_at(const Call& call, Handle node) {
  return at(std::get_if<Kind>(&node_at(call, node).command));
}

void change(Call& call, Handle node, Command command) {
  Node& found = node_at(call, node);
  require(found.command.index() == command.index());
  found.command = with_work(std::move(command));
}

void change(Call& call, Handle executable, Handle node, Command command) {
  Node& twin = executable_at(call, executable).twin_of(node);
  require(twin.command.index() == command.index());
  const bool is_graph = is_one_of<ChildGraph>(command);
  require(update_node(twin, with_work(std::move(command)), node) == Mismatch::none,
          is_graph ? cudaErrorGraphExecUpdateFailure : cudaErrorInvalidValue);
}

cudaPitchedPtr pitched(const Box& box) {
  return {machine::pointer_to(box.start), box.pitch, 0,
          box.pitch == 0 ? 0 : box.slice_pitch / box.pitch};
}

}  // namespace

void cudaGraphAddNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                      const cudaGraphEdgeData* data, std::size_t count,
                      cudaGraphNodeParams* parameters) {
  constexpr int moves = 1;
  Handle& made = at(node);
  Graph& found = graph_at(call, graph);
  const std::vector<Edge> after = edges_at(call, dependencies, data, count);
  cudaGraphNodeParams& given = at(parameters);
  if (given.type == cudaGraphNodeTypeMemAlloc) {
    made = add_allocation(found, after, given.alloc).handle;
  } else if (given.type == cudaGraphNodeTypeMemFree) {
    made = found.add_free(address_of(given.free), after).handle;
  } else if (given.type == cudaGraphNodeTypeGraph && given.graph.ownership == moves) {
    auto& owned = call.device.graphs;
    require(given.graph.graph != graph);
    made = found.add(ChildGraph{look_up(owned, given.graph.graph, cudaErrorInvalidValue)}, after)
               .handle;
    owned.erase(given.graph.graph);
  } else if (given.type == cudaGraphNodeTypeConditional) {
    Node& added = found.add(conditional_for(call, given.conditional), after);
    for (const std::shared_ptr<Graph>& body : graphs_within(added.command))
      added.shown.push_back(machine::pointer_to(static_cast<Address>(body->handle)));
    given.conditional.phGraph_out = added.shown.data();
    made = added.handle;
  } else {
    made = found.add(with_work(command_for(call, given)), after).handle;
  }
}

void cudaGraphAddNode_12(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                         std::size_t count, cudaGraphNodeParams* parameters) {
  cudaGraphAddNode(call, node, graph, dependencies, nullptr, count, parameters);
}

void cudaGraphNodeSetParams(Call& call, Handle node, const cudaGraphNodeParams* parameters) {
  change(call, node, command_for(call, at(parameters), &node_at(call, node)));
}

void cudaGraphExecNodeSetParams(Call& call, Handle executable, Handle node,
                                const cudaGraphNodeParams* parameters) {
  const Node& twin = executable_at(call, executable).twin_of(node);
  change(call, executable, node, command_for(call, at(parameters), &twin));
}

void cudaGraphNodeGetType(Call& call, Handle node, cudaGraphNodeType* type) {
  constexpr std::array<cudaGraphNodeType, std::variant_size_v<Command>> types{
      cudaGraphNodeTypeEmpty,       cudaGraphNodeTypeKernel,    cudaGraphNodeTypeMemcpy,
      cudaGraphNodeTypeMemset,      cudaGraphNodeTypeHost,      cudaGraphNodeTypeHost,
      cudaGraphNodeTypeEventRecord, cudaGraphNodeTypeWaitEvent, cudaGraphNodeTypeMemAlloc,
      cudaGraphNodeTypeMemFree,     cudaGraphNodeTypeGraph,     cudaGraphNodeTypeConditional,
      cudaGraphNodeTypeKernel};
  at(type) = types[node_at(call, node).command.index()];
}

void cudaGraphAddEmptyNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                           std::size_t count) {
  add(call, {node, graph, dependencies, count}, Marker{});
}

void cudaGraphAddKernelNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                            std::size_t count, const cudaKernelNodeParams* given) {
  add(call, {node, graph, dependencies, count}, launch_for(call, at(given)));
}

void cudaGraphKernelNodeSetParams(Call& call, Handle node, const cudaKernelNodeParams* given) {
  change(call, node, launch_for(call, at(given), &node_at(call, node)));
}

void cudaGraphExecKernelNodeSetParams(Call& call, Handle executable, Handle node,
                                      const cudaKernelNodeParams* given) {
  const Node& twin = executable_at(call, executable).twin_of(node);
  change(call, executable, node, launch_for(call, at(given), &twin));
}

void cudaGraphKernelNodeGetParams(Call& call, Handle node, cudaKernelNodeParams* parameters) {
  require(!is_one_of<LibraryCall>(node_at(call, node).command), cudaErrorInvalidDeviceFunction);
  auto& launch = command_at<Launch>(call, node);
  const auto& layout = launch.function.kernel->parameters;
  std::vector<void*>& arguments = node_at(call, node).shown;
  arguments.resize(layout.size());
  std::ranges::transform(layout, arguments.begin(),
                         [&](const auto& each) { return &launch.parameters[each.offset]; });
  const auto dimensions = [](const machine::Extent& extent) {
    return dim3{extent[0], extent[1], extent[2]};
  };
  at(parameters) = {launch.function.host_function,
                    dimensions(launch.grid),
                    dimensions(launch.block),
                    static_cast<unsigned>(launch.dynamic_shared_bytes),
                    arguments.data(),
                    nullptr};
}

void cudaGraphKernelNodeSetAttribute(Call& call, Handle node, cudaLaunchAttributeID id,
                                     const cudaLaunchAttributeValue* value) {
  Launch changed = command_at<Launch>(call, node);
  set_attribute(changed, id, at(value));
  if (id == cudaLaunchAttributeCooperative || id == cudaLaunchAttributeClusterDimension)
    check_launch(changed, cudaErrorInvalidValue);
  change(call, node, changed);
}

void cudaGraphKernelNodeGetAttribute(Call& call, Handle node, cudaLaunchAttributeID id,
                                     cudaLaunchAttributeValue* value) {
  auto& launch = command_at<Launch>(call, node);
  at(value).pad = launch.hints[id];
  if (id == cudaLaunchAttributeCooperative) value->cooperative = launch.cooperative ? 1 : 0;
}

void cudaGraphKernelNodeCopyAttributes(Call& call, Handle to, Handle from) {
  take_attributes(command_at<Launch>(call, to), command_at<Launch>(call, from));
}

void cudaGraphAddMemcpyNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                            std::size_t count, const cudaMemcpy3DParms* given) {
  add(call, {node, graph, dependencies, count}, copy_of(call.device, at(given)));
}

void cudaGraphMemcpyNodeSetParams(Call& call, Handle node, const cudaMemcpy3DParms* given) {
  change(call, node, copy_of(call.device, at(given)));
}

void cudaGraphExecMemcpyNodeSetParams(Call& call, Handle executable, Handle node,
                                      const cudaMemcpy3DParms* given) {
  change(call, executable, node, copy_of(call.device, at(given)));
}

void cudaGraphAddMemcpyNode1D(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                              std::size_t count, void* to, const void* from, std::size_t size,
                              cudaMemcpyKind kind) {
  add(call, {node, graph, dependencies, count}, copy_of(call.device, to, from, size, kind));
}

void cudaGraphMemcpyNodeSetParams1D(Call& call, Handle node, void* to, const void* from,
                                    std::size_t size, cudaMemcpyKind kind) {
  change(call, node, copy_of(call.device, to, from, size, kind));
}

void cudaGraphExecMemcpyNodeSetParams1D(Call& call, Handle executable, Handle node, void* to,
                                        const void* from, std::size_t size, cudaMemcpyKind kind) {
  change(call, executable, node, copy_of(call.device, to, from, size, kind));
}

void cudaGraphAddMemcpyNodeToSymbol(Call& call, Handle* node, Handle graph,
                                    const Handle* dependencies, std::size_t count,
                                    const void* symbol, const void* from, std::size_t size,
                                    std::size_t offset, cudaMemcpyKind kind) {
  add(call, {node, graph, dependencies, count},
      copy_to_symbol(call.device, symbol, from, size, offset, kind));
}

void cudaGraphMemcpyNodeSetParamsToSymbol(Call& call, Handle node, const void* symbol,
                                          const void* from, std::size_t size, std::size_t offset,
                                          cudaMemcpyKind kind) {
  change(call, node, copy_to_symbol(call.device, symbol, from, size, offset, kind));
}

void cudaGraphExecMemcpyNodeSetParamsToSymbol(Call& call, Handle executable, Handle node,
                                              const void* symbol, const void* from,
                                              std::size_t size, std::size_t offset,
                                              cudaMemcpyKind kind) {
  change(call, executable, node, copy_to_symbol(call.device, symbol, from, size, offset, kind));
}

void cudaGraphAddMemcpyNodeFromSymbol(Call& call, Handle* node, Handle graph,
                                      const Handle* dependencies, std::size_t count, void* to,
                                      const void* symbol, std::size_t size, std::size_t offset,
                                      cudaMemcpyKind kind) {
  add(call, {node, graph, dependencies, count},
      copy_from_symbol(call.device, to, symbol, size, offset, kind));
}

void cudaGraphMemcpyNodeSetParamsFromSymbol(Call& call, Handle node, void* to, const void* symbol,
                                            std::size_t size, std::size_t offset,
                                            cudaMemcpyKind kind) {
  change(call, node, copy_from_symbol(call.device, to, symbol, size, offset, kind));
}

void cudaGraphExecMemcpyNodeSetParamsFromSymbol(Call& call, Handle executable, Handle node,
                                                void* to, const void* symbol, std::size_t size,
                                                std::size_t offset, cudaMemcpyKind kind) {
  change(call, executable, node, copy_from_symbol(call.device, to, symbol, size, offset, kind));
}

void cudaGraphMemcpyNodeGetParams(Call& call, Handle node, cudaMemcpy3DParms* parameters) {
  const auto& copy = command_at<Copy>(call, node);
  at(parameters) = {Handle::none,
                    {},
                    pitched(copy.from),
                    Handle::none,
                    {},
                    pitched(copy.to),
                    {copy.size.width, copy.size.height, copy.size.depth},
                    cudaMemcpyKind{copy.direction}};
}

void cudaGraphAddMemsetNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                            std::size_t count, const cudaMemsetParams* given) {
  add(call, {node, graph, dependencies, count}, fill_for(call, at(given)));
}

void cudaGraphMemsetNodeSetParams(Call& call, Handle node, const cudaMemsetParams* given) {
  change(call, node, fill_for(call, at(given)));
}

void cudaGraphExecMemsetNodeSetParams(Call& call, Handle executable, Handle node,
                                      const cudaMemsetParams* given) {
  change(call, executable, node, fill_for(call, at(given)));
}

void cudaGraphMemsetNodeGetParams(Call& call, Handle node, cudaMemsetParams* parameters) {
  const auto& fill = command_at<Fill>(call, node);
  at(parameters) = {
      machine::pointer_to(fill.to.start), fill.to.pitch,   fill.value, fill.value_bytes,
      fill.size.width / fill.value_bytes, fill.size.height};
}

void cudaGraphAddHostNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                          std::size_t count, const cudaHostNodeParams* given) {
  add(call, {node, graph, dependencies, count}, host_call_for(at(given)));
}

void cudaGraphHostNodeSetParams(Call& call, Handle node, const cudaHostNodeParams* given) {
  change(call, node, host_call_for(at(given)));
}

void cudaGraphExecHostNodeSetParams(Call& call, Handle executable, Handle node,
                                    const cudaHostNodeParams* given) {
  change(call, executable, node, host_call_for(at(given)));
}

void cudaGraphHostNodeGetParams(Call& call, Handle node, cudaHostNodeParams* parameters) {
  const auto& host_call = command_at<HostCall>(call, node);
  at(parameters) = {host_call.function, host_call.data};
}

void cudaGraphAddChildGraphNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                                std::size_t count, Handle child) {
  add(call, {node, graph, dependencies, count}, child_for(call, child));
}

void cudaGraphExecChildGraphNodeSetParams(Call& call, Handle executable, Handle node,
                                          Handle child) {
  change(call, executable, node, child_for(call, child));
}

void cudaGraphChildGraphNodeGetGraph(Call& call, Handle node, Handle* graph) {
  at(graph) = command_at<ChildGraph>(call, node).graph->handle;
}

void cudaGraphAddEventRecordNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                                 std::size_t count, Handle event) {
  add(call, {node, graph, dependencies, count}, RecordEvent{event_at(call, event)});
}

void cudaGraphEventRecordNodeSetEvent(Call& call, Handle node, Handle event) {
  change(call, node, RecordEvent{event_at(call, event)});
}

void cudaGraphExecEventRecordNodeSetEvent(Call& call, Handle executable, Handle node,
                                          Handle event) {
  change(call, executable, node, RecordEvent{event_at(call, event)});
}

void cudaGraphEventRecordNodeGetEvent(Call& call, Handle node, Handle* event) {
  at(event) = command_at<RecordEvent>(call, node).event;
}

void cudaGraphAddEventWaitNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                               std::size_t count, Handle event) {
  add(call, {node, graph, dependencies, count}, WaitForEvent{event_at(call, event)});
}

void cudaGraphEventWaitNodeSetEvent(Call& call, Handle node, Handle event) {
  change(call, node, WaitForEvent{event_at(call, event)});
}

void cudaGraphExecEventWaitNodeSetEvent(Call& call, Handle executable, Handle node, Handle event) {
  change(call, executable, node, WaitForEvent{event_at(call, event)});
}

void cudaGraphEventWaitNodeGetEvent(Call& call, Handle node, Handle* event) {
  at(event) = command_at<WaitForEvent>(call, node).event;
}

void cudaGraphAddMemAllocNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                              std::size_t count, cudaMemAllocNodeParams* given) {
  Handle& made = at(node);
  made =
      add_allocation(graph_at(call, graph), edges_at(call, dependencies, nullptr, count), at(given))
          .handle;
}

void cudaGraphMemAllocNodeGetParams(Call& call, Handle node, cudaMemAllocNodeParams* parameters) {
  const auto& allocation = command_at<Allocate>(call, node);
  at(parameters) = {{pinned_allocation, 0, {cudaMemLocationTypeDevice, 0}, nullptr, 0, {}},
                    nullptr,
                    0,
                    allocation.size,
                    machine::pointer_to(allocation.place->address)};
}

void cudaGraphAddMemFreeNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                             std::size_t count, void* pointer) {
  Handle& made = at(node);
  made = graph_at(call, graph)
             .add_free(address_of(pointer), edges_at(call, dependencies, nullptr, count))
             .handle;
}

void cudaGraphMemFreeNodeGetParams(Call& call, Handle node, void** pointer) {
  at(pointer) = machine::pointer_to(command_at<Free>(call, node).address);
}

void cudaGraphConditionalHandleCreate(Call& call, Handle* handle, Handle graph,
                                      unsigned first_value, unsigned flags) {
  constexpr unsigned set_at_each_launch = 1;
  require(handle != nullptr && flags <= set_at_each_launch);
  const auto& condition =
      graph_at(call, graph)
          .conditions.emplace_back(std::make_shared<Condition>(
              call.device,
              flags == set_at_each_launch ? std::optional(first_value) : std::nullopt));
  *handle = Handle{condition->address};
  call.device.conditions[*handle] = condition;
}

void cuGraphConditionalHandleCreate(Call& call, Handle* handle, Handle graph, Handle /*context*/,
                                    unsigned first_value, unsigned flags) {
  cudaGraphConditionalHandleCreate(call, handle, graph, first_value, flags);
}

void cuGraphAddMemcpyNode(Call& call, Handle* node, Handle graph, const Handle* dependencies,
                          std::size_t count, const CUDA_MEMCPY3D* given) {
  add(call, {node, graph, dependencies, count}, copy_of(call.device, at(given)));
}

void cuGraphMemcpyNodeSetParams(Call& call, Handle node, const CUDA_MEMCPY3D* given) {
  change(call, node, copy_of(call.device, at(given)));
}

void cuGraphExecMemcpyNodeSetParams(Call& call, Handle executable, Handle node,
                                    const CUDA_MEMCPY3D* given) {
  change(call, executable, node, copy_of(call.device, at(given)));
}

void cuGraphMemcpyNodeGetParams(Call& call, Handle node, CUDA_MEMCPY3D* parameters) {
  const auto& copy = command_at<Copy>(call, node);
  const auto side = [](const Copy::Side& box) {
    const cudaPitchedPtr rows = pitched(box);
    return Side3D{
        0,         0,        0,  0,  box.is_pageable ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
        rows.ptr,  rows.ptr, {}, {}, rows.pitch,
        rows.ysize};
  };
  at(parameters) = {side(copy.from), side(copy.to), copy.size.width, copy.size.height,
                    copy.size.depth};
}

}  // namespace samebrot::device::api
