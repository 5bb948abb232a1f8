// Graphs that are built node by node, and changed.
#include <algorithm>
#include <atomic>
#include <cstdint>

#include "graphs.hpp"

namespace {

using enum Kernel;

std::string update(cudaGraphExec_t executable, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo outcome{};
  const std::string result = text_of(cudaGraphExecUpdate(executable, graph, &outcome));
  const Nodes nodes = nodes_of(graph);
  if (outcome.result == cudaGraphExecUpdateErrorTopologyChanged) return result + " in its shape";
  return result + " " + std::to_string(outcome.result) + " at " +
         std::to_string(std::ranges::find(nodes, outcome.errorNode) - nodes.begin());
}

cudaGraph_t chain(int* digits, const std::vector<int>& numbers, Kernel kernel = append) {
  cudaGraph_t graph = new_graph();
  Nodes last;
  for (const int number : numbers) last = {add_kernel(graph, last, kernel, digits, number)};
  return graph;
}

cudaGraph_t filling(const cudaMemsetParams& fill) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr;
  OK(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  return graph;
}

cudaGraph_t copying(void* to, const void* from, std::size_t size) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr;
  OK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, to, from, size, cudaMemcpyDefault));
  return graph;
}

cudaGraph_t holding(cudaGraph_t child) {
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t node = nullptr;
  OK(cudaGraphAddChildGraphNode(&node, graph, nullptr, 0, child));
  return graph;
}

std::string text_of_copy(cudaGraphNode_t node) {
  cudaMemcpy3DParms copy{};
  OK(cudaGraphMemcpyNodeGetParams(node, &copy));
  std::string text = "kind " + std::to_string(copy.kind);
  for (const std::size_t size :
       {copy.extent.width, copy.extent.height, copy.extent.depth, copy.srcPtr.pitch,
        copy.srcPtr.xsize, copy.srcPtr.ysize, copy.srcPos.x, copy.dstPtr.pitch, copy.dstPtr.xsize,
        copy.dstPtr.ysize}) {
    text += " " + std::to_string(size);
  }
  return text;
}

struct Allocation {
  Allocation(cudaGraph_t graph, const Nodes& after, std::size_t bytes) {
    cudaMemAllocNodeParams parameters{};
    parameters.poolProps.allocType = cudaMemAllocationTypePinned;
    parameters.poolProps.location.type = cudaMemLocationTypeDevice;
    parameters.bytesize = bytes;
    OK(cudaGraphAddMemAllocNode(&node, graph, after.data(), after.size(), &parameters));
    values = static_cast<int*>(parameters.dptr);
  }

  cudaGraphNode_t node = nullptr;
  int* values = nullptr;
};

std::string graph_memory() {
  std::string text;
  for (const auto attribute :
       {cudaGraphMemAttrUsedMemCurrent, cudaGraphMemAttrUsedMemHigh,
        cudaGraphMemAttrReservedMemCurrent, cudaGraphMemAttrReservedMemHigh}) {
    std::uint64_t bytes = 1;
    OK(cudaDeviceGetGraphMemAttribute(0, attribute, &bytes));
    text += std::to_string(bytes >> 20) + " ";
  }
  return text + "MiB";
}

void forget_graph_memory() {
  std::uint64_t zero = 0;
  OK(cudaDeviceGraphMemTrim(0));
  OK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrUsedMemHigh, &zero));
  OK(cudaDeviceSetGraphMemAttribute(0, cudaGraphMemAttrReservedMemHigh, &zero));
}

/// A conditional node, and a place from which count_up and decide can set its condition.
struct Conditional {
  Conditional(cudaGraph_t in, unsigned first_value, unsigned flags) : graph(in) {
    OK(cudaGraphConditionalHandleCreate(&handle, graph, first_value, flags));
    OK(cudaMemcpy(place + 2, &handle, sizeof handle, cudaMemcpyDefault));
  }

  cudaGraph_t* add(const Nodes& after, int type, unsigned bodies) {
    cudaGraphNodeParams parameters{};
    parameters.type = cudaGraphNodeTypeConditional;
    parameters.conditional = {handle, static_cast<cudaGraphConditionalNodeType>(type), bodies,
                              nullptr};
    OK(cudaGraphAddNode(&node, graph, after.data(), nullptr, after.size(), &parameters));
    return parameters.conditional.phGraph_out;
  }

  cudaGraph_t graph;
  cudaGraphConditionalHandle handle = 0;
  int* place = on_device();
  cudaGraphNode_t node = nullptr;
};

}  // namespace

TOPIC("nodes and edges") {
  int* digits = on_device();
  cudaGraph_t graph = new_graph(), clone = nullptr;
  cudaGraphNode_t c = add_kernel(graph, {}, append, digits, 3), node = nullptr;
  cudaGraphNode_t a = add_kernel(graph, {}, append, digits, 1);
  cudaGraphNode_t b = add_kernel(graph, {a}, append, digits, 2), foreign = add_empty(new_graph());
  cudaGraphExec_t executable = nullptr;
  ASK(cudaGraphCreate(&clone, 1));
  ASK(cudaGraphAddDependencies(graph, &b, &c, nullptr, 1));
  ASK(cudaGraphAddDependencies(graph, &b, &c, nullptr, 1));
  ASK(cudaGraphAddDependencies(graph, &b, &b, nullptr, 1));
  ASK(cudaGraphAddDependencies(graph, &b, &foreign, nullptr, 1));
  ASK(cudaGraphAddDependencies(graph, nullptr, nullptr, nullptr, 0));
  ASK(cudaGraphRemoveDependencies(graph, &a, &c, nullptr, 1));
  ASK(cudaGraphAddEmptyNode(&node, graph, &foreign, 1));
  ASK(cudaGraphAddEmptyNode(&node, graph, Nodes{a, a}.data(), 2));
  ASK(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  ASK(shape_of(graph));
  ASK(digits_after(instantiate(graph), digits));
  ASK(cudaGraphAddDependencies(graph, &c, &a, nullptr, 1));
  ASK(cudaGraphInstantiate(&executable, graph, 0));
  ASK(cudaGraphRemoveDependencies(graph, &c, &a, nullptr, 1));

  Nodes found(4, foreign);
  std::size_t count = 4;
  ASK_FOR(count * 10 + (found[3] == nullptr), cudaGraphGetNodes(graph, found.data(), &count));
  count = 2;
  ASK_FOR(count, cudaGraphGetNodes(graph, found.data(), &count));
  ASK_FOR(count * 10 + (found[0] == a), cudaGraphGetRootNodes(graph, found.data(), &count));
  ASK_FOR(found[0] == a, cudaGraphNodeGetDependencies(b, found.data(), nullptr, &count));
  ASK_FOR(found[0] == c, cudaGraphNodeGetDependentNodes(b, found.data(), nullptr, &count));
  count = 0;
  ASK(cudaGraphGetNodes(graph, found.data(), &count));

  OK(cudaGraphClone(&clone, graph));
  ASK(shape_of(clone));
  ASK(cudaGraphNodeFindInClone(&node, foreign, clone));
  ASK_FOR(node == nodes_of(clone)[2], cudaGraphNodeFindInClone(&node, b, clone));
  OK(cudaGraphDestroyNode(a));
  ASK(shape_of(graph));
  ASK(digits_after(instantiate(graph), digits));
  ASK(digits_after(instantiate(clone), digits));

  cudaGraphEdgeData early{};
  early.type = cudaGraphDependencyTypeProgrammatic;
  early.from_port = cudaGraphKernelNodePortProgrammatic;
  node = add_kernel(graph, {}, append, digits, 4);
  ASK(cudaGraphAddDependencies(graph, &c, &node, &early, 1));
  ASK(shape_of(graph));
  count = 1;
  ASK(cudaGraphNodeGetDependencies(node, found.data(), nullptr, &count));

  unsigned long long flags = 0;
  ASK(cudaGraphInstantiate(&executable, clone, cudaGraphInstantiateFlagUpload));
  ASK(cudaGraphInstantiate(&executable, clone, 64));
  cudaGraphInstantiateParams wishes{};
  wishes.flags = cudaGraphInstantiateFlagUpload | cudaGraphInstantiateFlagUseNodePriority;
  ASK_FOR(int{wishes.result_out}, cudaGraphInstantiateWithParams(&executable, clone, &wishes));
  ASK_FOR(flags, cudaGraphExecGetFlags(executable, &flags));
  ASK(cudaGraphDebugDotPrint(graph, "no/such/folder/graph.dot", 0));
  ASK(cudaGraphUpload(executable, nullptr));
  ASK(cudaGraphLaunch(nullptr, nullptr));
  ASK(cudaGraphDestroy(nullptr));
  ASK(cudaGraphExecDestroy(nullptr));
}

TOPIC("each kind of node") {
  int *digits = on_device(), *host = pinned(), pageable = 5;
  cudaGraph_t graph = new_graph();
  cudaGraphNode_t kernel = add_kernel(graph, {}, append, digits, 1), node = nullptr;
  KernelCall call(append, digits, 2);
  cudaKernelNodeParams got{};
  OK(cudaGraphKernelNodeSetParams(kernel, &call.parameters));
  ASK_FOR(*static_cast<int*>(got.kernelParams[1]), cudaGraphKernelNodeGetParams(kernel, &got));
  ASK(got.func == address_of(append) && got.extra == nullptr);
  call.parameters.blockDim = 2000;
  ASK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &call.parameters));
  cudaKernelNodeAttrValue value{};
  value.priority = -2;
  ASK(cudaGraphKernelNodeSetAttribute(kernel, cudaKernelNodeAttributePriority, &value));
  node = add_kernel(graph, {kernel}, append, digits, 3);
  ASK(cudaGraphKernelNodeCopyAttributes(node, kernel));
  ASK_FOR(value.priority,
          cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributePriority, &value));
  ASK_FOR(value.priority,
          cudaGraphKernelNodeGetAttribute(kernel, cudaKernelNodeAttributePriority, &value));
  ASK_FOR(value.cooperative,
          cudaGraphKernelNodeGetAttribute(node, cudaKernelNodeAttributeCooperative, &value));

  cudaMemsetParams fill{digits, 8, 0x0102, 2, 3, 2};
  ASK(cudaGraphMemsetNodeGetParams(kernel, &fill));
  ASK(digits_after(instantiate(filling(fill)), digits));
  ASK(peek(digits + 3));
  const auto add_fill = [&](const cudaMemsetParams& given) {
    return cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &given);
  };
  ASK(add_fill({digits, 0, 0, 3, 1, 1}));
  ASK(add_fill({digits, 0, 256, 1, 1, 1}));
  ASK(add_fill({digits, 0, 0, 4, 65, 1}));
  ASK(add_fill({digits, 0, 0, 4, 0, 1}));
  ASK(add_fill({digits, 4, 0, 4, 2, 2}));
  ASK(add_fill({reinterpret_cast<char*>(digits) + 2, 0, 0, 4, 1, 1}));

  ASK(text_of_copy(nodes_of(copying(digits, &pageable, 4))[0]));
  ASK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, digits, host, 0, cudaMemcpyDefault));
  ASK(cudaGraphAddMemcpyNode1D(&node, graph, nullptr, 0, digits, host, 300, cudaMemcpyDefault));
  graph = new_graph();
  const void* symbol = variable_of_four_ints();
  cudaGraphNode_t up = nullptr, down = nullptr, last = nullptr;
  OK(cudaGraphAddMemcpyNodeToSymbol(&up, graph, nullptr, 0, symbol, &pageable, 4, 8,
                                    cudaMemcpyHostToDevice));
  OK(cudaGraphAddMemcpyNodeFromSymbol(&down, graph, &up, 1, host, symbol, 8, 8,
                                      cudaMemcpyDeviceToHost));
  ASK(text_of_copy(down));
  const cudaHostNodeParams add{[](void* place) { *static_cast<int*>(place) += 10; }, host};
  OK(cudaGraphAddHostNode(&last, graph, &down, 1, &add));
  cudaMemcpy3DParms copy{};
  copy.srcPtr = {host, 16, 12, 2};
  copy.dstPtr = {digits, 32, 24, 2};
  copy.extent = {8, 2, 1};
  copy.kind = cudaMemcpyHostToDevice;
  OK(cudaGraphAddMemcpyNode(&node, graph, &last, 1, &copy));
  ASK(text_of_copy(node));
  ASK(digits_after(instantiate(graph), digits));
  ASK(peek(digits + 1));
  const cudaHostNodeParams nothing{};
  ASK(cudaGraphAddHostNode(&last, graph, nullptr, 0, &nothing));
}

TOPIC("child graphs and events") {
  int *digits = on_device(), *flag = pinned();
  cudaGraph_t child = chain(digits, {2, 3}), graph = new_graph(), held = nullptr;
  cudaGraphNode_t first = add_kernel(graph, {}, append, digits, 1), inner = nullptr;
  OK(cudaGraphAddChildGraphNode(&inner, graph, &first, 1, child));
  add_kernel(graph, {inner}, append, digits, 5);
  OK(cudaGraphChildGraphNodeGetGraph(inner, &held));
  ASK(held == child);
  OK(cudaGraphDestroy(child));
  cudaGraphNode_t added = add_kernel(held, {nodes_of(held)[1]}, append, digits, 4);
  ASK(cudaGraphDestroy(held));
  cudaGraphExec_t executable = instantiate(graph);
  ASK(digits_after(executable, digits));
  ASK(cudaGraphExecChildGraphNodeSetParams(executable, inner, chain(digits, {7})));
  ASK(cudaGraphExecChildGraphNodeSetParams(executable, inner, chain(digits, {7, 8, 9})));
  ASK(digits_after(executable, digits));
  const KernelCall call(append, digits, 6);
  ASK(cudaGraphExecKernelNodeSetParams(executable, added, &call.parameters));
  ASK(digits_after(executable, digits));

  cudaEvent_t start = new_event(), end = new_event(), got = nullptr;
  cudaStream_t before = new_stream(), during = new_stream(), after = new_stream();
  cudaGraphNode_t wait = nullptr, record = nullptr;
  graph = new_graph();
  OK(cudaGraphAddEventWaitNode(&wait, graph, nullptr, 0, start));
  first = add_kernel(graph, {wait}, append, digits, 2);
  OK(cudaGraphAddEventRecordNode(&record, graph, &first, 1, end));
  ASK_FOR(got == end, cudaGraphEventRecordNodeGetEvent(record, &got));
  ASK(cudaGraphEventWaitNodeGetEvent(record, &got));
  executable = instantiate(graph);
  ASK(digits_after(executable, digits));
  OK(launch(await, flag, 1, before));
  OK(launch(append, digits, 1, before));
  OK(cudaEventRecord(start, before));
  OK(cudaGraphLaunch(executable, during));
  OK(cudaStreamWaitEvent(after, end));
  OK(launch(append, digits, 3, after));
  ASK(cudaEventQuery(end));
  OK(cudaGraphExecDestroy(executable));
  std::atomic_ref(*flag).store(1);
  ASK_FOR(peek(digits), cudaStreamSynchronize(after));
}

TOPIC("an executable graph is changed") {
  int *digits = on_device(), *other = on_device(), *host = pinned();
  cudaGraph_t graph = chain(digits, {1, 2, 3});
  const Nodes nodes = nodes_of(graph);
  cudaGraphExec_t executable = instantiate(graph);
  const KernelCall seven(append, digits, 7), stored(publish, digits, 4);
  unsigned is_on = 9;
  OK(cudaGraphKernelNodeSetParams(nodes[0], &seven.parameters));
  ASK(digits_after(executable, digits));
  ASK(cudaGraphExecKernelNodeSetParams(executable, nodes[1], &stored.parameters));
  ASK(digits_after(executable, digits));
  ASK(cudaGraphExecKernelNodeSetParams(executable, add_kernel(new_graph(), {}, append, digits, 1),
                                       &seven.parameters));
  ASK(cudaGraphNodeSetEnabled(executable, nodes[1], 0));
  ASK_FOR(is_on, cudaGraphNodeGetEnabled(executable, nodes[1], &is_on));
  ASK(digits_after(executable, digits));
  cudaGraph_t next = chain(digits, {4, 5, 6});
  ASK(update(executable, next));
  ASK(digits_after(executable, digits));
  ASK(cudaGraphExecKernelNodeSetParams(executable, nodes_of(next)[0], &seven.parameters));
  ASK(cudaGraphExecKernelNodeSetParams(executable, nodes[2], &seven.parameters));
  ASK(digits_after(executable, digits));
  ASK(update(executable, chain(digits, {1, 2, 3}, publish)));
  ASK(update(executable, chain(digits, {1, 2})));
  next = chain(digits, {1, 2});
  add_empty(next, {nodes_of(next)[1]});
  ASK(update(executable, next));
  next = chain(digits, {1, 2});
  add_kernel(next, {nodes_of(next)[0]}, append, digits, 3);
  ASK(update(executable, next));
  ASK(digits_after(executable, digits));

  executable = instantiate(filling({digits, 0, 1, 4, 1, 1}));
  ASK(update(executable, filling({digits, 0, 2, 4, 1, 1})));
  ASK(digits_after(executable, digits));
  ASK(update(executable, filling({other, 0, 2, 4, 8, 1})));
  ASK(update(executable, filling({digits, 16, 2, 4, 1, 2})));
  executable = instantiate(filling({digits, 16, 2, 4, 1, 2}));
  ASK(update(executable, filling({other, 16, 3, 4, 1, 2})));
  ASK(update(executable, filling({other, 16, 3, 4, 2, 2})));

  graph = copying(digits, other, 4);
  executable = instantiate(graph);
  ASK(update(executable, copying(other, digits, 8)));
  ASK(update(executable, copying(digits, host, 4)));
  ASK(cudaGraphExecMemcpyNodeSetParams1D(executable, nodes_of(graph)[0], digits, host, 4,
                                         cudaMemcpyDefault));
  ASK(cudaGraphExecMemcpyNodeSetParamsFromSymbol(executable, nodes_of(graph)[0], digits,
                                                 variable_of_four_ints(), 4, 4, cudaMemcpyDefault));
  ASK(digits_after(executable, digits));
  ASK(cudaGraphExecKernelNodeSetParams(executable, nodes_of(graph)[0], &seven.parameters));

  graph = holding(chain(digits, {1, 2}));
  executable = instantiate(graph);
  ASK(cudaGraphNodeSetEnabled(executable, nodes_of(graph)[0], 0));
  ASK(update(executable, holding(chain(digits, {3, 4}))));
  ASK(digits_after(executable, digits));
  ASK(update(executable, holding(chain(digits, {3}))));

  cudaGraphNodeParams any{};
  any.type = cudaGraphNodeTypeMemset;
  any.memset = {digits, 0, 6, 4, 1, 1};
  cudaGraphNode_t node = nullptr;
  graph = new_graph();
  OK(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &any));
  executable = instantiate(graph);
  any.memset.value = 8;
  ASK(cudaGraphNodeSetParams(node, &any));
  any.memset.value = 9;
  ASK(cudaGraphExecNodeSetParams(executable, node, &any));
  ASK(digits_after(instantiate(graph), digits) * 10 + digits_after(executable, digits));
}

TOPIC("memory nodes") {
  int* digits = on_device();
  cudaGraph_t graph = new_graph(), clone = nullptr;
  const Allocation memory(graph, {}, 4);
  cudaGraphNode_t node = add_kernel(graph, {memory.node}, publish, memory.values, 3);
  cudaGraphExec_t second = nullptr;
  ASK(cudaGraphClone(&clone, graph));
  ASK(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  ASK(cudaGraphDestroyNode(node));
  ASK(cudaGraphRemoveDependencies(graph, &memory.node, &node, nullptr, 1));
  cudaMemAllocNodeParams got{};
  ASK_FOR(got.bytesize * 10 + (got.dptr == memory.values),
          cudaGraphMemAllocNodeGetParams(memory.node, &got));
  ASK(cudaFree(memory.values));
  cudaGraphExec_t executable = instantiate(graph);
  ASK(cudaGraphInstantiate(&second, graph, 0));
  ASK(cudaGraphLaunch(executable, nullptr));
  ASK_FOR(peek(memory.values), cudaDeviceSynchronize());
  ASK(cudaGraphLaunch(executable, nullptr));

  cudaGraph_t freeing = new_graph();
  cudaGraphNode_t copy = nullptr;
  OK(cudaGraphAddMemcpyNode1D(&copy, freeing, nullptr, 0, digits, memory.values, 4,
                              cudaMemcpyDefault));
  ASK(cudaGraphAddMemFreeNode(&node, freeing, &copy, 1, digits));
  ASK(cudaGraphAddMemFreeNode(&node, freeing, &copy, 1, memory.values));
  ASK(cudaGraphAddMemFreeNode(&node, freeing, &copy, 1, memory.values));
  second = instantiate(freeing);
  ASK(digits_after(second, digits));
  ASK(cudaGraphLaunch(second, nullptr));
  OK(cudaGraphExecDestroy(second));
  OK(cudaGraphExecDestroy(executable));
  executable = instantiate(graph, cudaGraphInstantiateFlagAutoFreeOnLaunch);
  ASK(cudaGraphLaunch(executable, nullptr));
  ASK(cudaGraphLaunch(executable, nullptr));
  OK(cudaGraphExecDestroy(executable));
  OK(cudaGraphDestroy(graph));
  OK(cudaGraphDestroy(freeing));
  ASK_FOR(peek(memory.values), cudaDeviceSynchronize());
  ASK(cudaFree(memory.values));
  ASK(cudaFree(memory.values));
}

TOPIC("the memory that graphs keep") {
  constexpr std::size_t mebibyte = 1 << 20;
  struct Made {
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    int* values;
  };
  std::vector<Made> all;
  const auto make = [&](std::size_t bytes, bool frees) {
    cudaGraph_t graph = new_graph();
    const Allocation memory(graph, {}, bytes);
    cudaGraphNode_t node = nullptr;
    if (frees) OK(cudaGraphAddMemFreeNode(&node, graph, &memory.node, 1, memory.values));
    return all.emplace_back(Made{graph, instantiate(graph), memory.values});
  };
  cudaStream_t stream = new_stream();
  const auto after_launch = [](const Made& made, cudaStream_t queue) {
    OK(cudaGraphLaunch(made.executable, queue));
    return graph_memory();
  };
  forget_graph_memory();
  const Made small = make(100, true);
  ASK(graph_memory());
  ASK(after_launch(small, stream));
  ASK(after_launch(make(64 * mebibyte, true), stream));
  ASK(after_launch(make(64 * mebibyte, true), stream));
  ASK(after_launch(make(65 * mebibyte, true), stream));
  OK(cudaDeviceSynchronize());
  ASK(graph_memory());
  forget_graph_memory();
  ASK(graph_memory());
  const Made kept = make(64 * mebibyte, false), kept_too = make(64 * mebibyte, false);
  ASK(after_launch(kept, stream));
  ASK(after_launch(kept_too, stream));
  OK(cudaFreeAsync(kept.values, stream));
  ASK(graph_memory());
  OK(cudaDeviceSynchronize());
  OK(cudaDeviceGraphMemTrim(0));
  ASK(graph_memory());
  OK(cudaFree(kept_too.values));
  ASK(graph_memory());
  for (const Made& made : all) {
    OK(cudaGraphExecDestroy(made.executable));
    OK(cudaGraphDestroy(made.graph));
  }
  ASK(graph_memory());
  forget_graph_memory();

  cudaGraph_t graph = new_graph();
  const Allocation first(graph, {}, 64 * mebibyte);
  cudaGraphNode_t freed = nullptr;
  OK(cudaGraphAddMemFreeNode(&freed, graph, &first.node, 1, first.values));
  const Allocation beside(graph, {}, 64 * mebibyte), later(graph, {freed}, 64 * mebibyte);
  ASK(beside.values == first.values);
  ASK(later.values == first.values);
  OK(cudaGraphDestroy(graph));
}

TOPIC("conditional nodes") {
  constexpr int if_node = 0, while_node = 1;
  int* digits = on_device();
  Conditional loop(new_graph(), 1, cudaGraphCondAssignDefault);
  cudaGraphExec_t executable = nullptr;
  ASK(cudaGraphInstantiate(&executable, loop.graph, 0));
  cudaGraph_t body = *loop.add({}, while_node, 1), clone = nullptr;
  Conditional choice(loop.graph, 0, 0);
  cudaGraphNode_t node = add_kernel(body, {}, append, digits, 1);
  add_kernel(body, {node}, count_up, loop.place, 3);
  cudaGraphNode_t decision = add_kernel(loop.graph, {loop.node}, decide, choice.place, 2);
  add_kernel(*choice.add({decision}, if_node, 1), {}, append, digits, 2);
  add_kernel(loop.graph, {choice.node}, append, digits, 3);
  ASK(cudaGraphClone(&clone, loop.graph));
  ASK(cudaGraphDestroy(body));
  executable = instantiate(loop.graph);
  ASK(digits_after(executable, digits));
  const KernelCall no(decide, choice.place, 0);
  OK(cudaGraphExecKernelNodeSetParams(executable, decision, &no.parameters));
  ASK(digits_after(executable, digits));
  cudaGraphExec_t second = nullptr;
  ASK(cudaGraphInstantiate(&second, loop.graph, 0));
  const cudaHostNodeParams call{[](void*) {}, nullptr};
  ASK(cudaGraphAddHostNode(&node, body, nullptr, 0, &call));
  OK(cudaGraphExecDestroy(executable));
  ASK(cudaGraphInstantiate(&executable, loop.graph, 0));
}

#if CUDART_VERSION >= 12080
TOPIC("conditional nodes with several bodies") {
  int* digits = on_device();
  for (const auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeSwitch}) {
    for (unsigned value = 0; value < 3; ++value) {
      Conditional choice(new_graph(), value, cudaGraphCondAssignDefault);
      const cudaGraph_t* bodies = choice.add({}, type, 2);
      add_kernel(bodies[0], {}, append, digits, 1);
      add_kernel(bodies[1], {}, append, digits, 2);
      ASK(digits_after(instantiate(choice.graph), digits));
    }
  }
}
#endif

TOPIC("a user's object lives as long as a graph holds it") {
  static std::atomic<int> destroyed;
  const auto destroyed_after = [](cudaError_t result) {
    OK(result);
    return soon([] { return destroyed != 0; }, "1");
  };
  const auto destroy = [](void*) { ++destroyed; };
  cudaUserObject_t object = nullptr;
  ASK(cudaUserObjectCreate(&object, nullptr, destroy, 1, 0));
  ASK(cudaUserObjectCreate(&object, nullptr, destroy, 0, cudaUserObjectNoDestructorSync));
  OK(cudaUserObjectCreate(&object, nullptr, destroy, 1, cudaUserObjectNoDestructorSync));
  cudaGraph_t graph = chain(on_device(), {1}), clone = nullptr;
  OK(cudaUserObjectRetain(object, 2));
  OK(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  OK(cudaGraphRetainUserObject(graph, object));
  OK(cudaGraphReleaseUserObject(graph, object));
  OK(cudaGraphClone(&clone, graph));
  cudaGraphExec_t executable = instantiate(clone);
  OK(cudaUserObjectRelease(object, 2));
  OK(cudaGraphDestroy(graph));
  ASK(destroyed_after(cudaGraphDestroy(clone)));
  ASK(destroyed_after(cudaGraphExecDestroy(executable)));
}
