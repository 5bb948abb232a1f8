#include "graphs.hpp"

#include <algorithm>

KernelCall::KernelCall(Kernel kernel, int* place_given, int number_given)
    : place(place_given), number(number_given) {
  parameters.func = const_cast<void*>(address_of(kernel));
  parameters.kernelParams = arguments.data();
}

cudaGraph_t new_graph() {
  cudaGraph_t graph = nullptr;
  OK(cudaGraphCreate(&graph, 0));
  return graph;
}

cudaGraphNode_t add_kernel(cudaGraph_t graph, const Nodes& after, Kernel kernel, int* place,
                           int number) {
  cudaGraphNode_t node = nullptr;
  const KernelCall call(kernel, place, number);
  OK(cudaGraphAddKernelNode(&node, graph, after.data(), after.size(), &call.parameters));
  return node;
}

cudaGraphNode_t add_empty(cudaGraph_t graph, const Nodes& after) {
  cudaGraphNode_t node = nullptr;
  OK(cudaGraphAddEmptyNode(&node, graph, after.data(), after.size()));
  return node;
}

cudaGraphExec_t instantiate(cudaGraph_t graph, unsigned long long flags) {
  cudaGraphExec_t executable = nullptr;
  OK(cudaGraphInstantiate(&executable, graph, flags));
  return executable;
}

Nodes nodes_of(cudaGraph_t graph) {
  std::size_t count = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &count));
  Nodes nodes(count);
  if (count != 0) OK(cudaGraphGetNodes(graph, nodes.data(), &count));
  return nodes;
}

std::string shape_of(cudaGraph_t graph) {
  const Nodes nodes = nodes_of(graph);
  std::string text = "types";
  for (cudaGraphNode_t node : nodes) {
    cudaGraphNodeType type{};
    OK(cudaGraphNodeGetType(node, &type));
    text += " " + std::to_string(type);
  }
  std::size_t count = 0;
  OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &count));
  Nodes from(count), to(count);
  std::vector<cudaGraphEdgeData> data(count);
  if (count != 0) OK(cudaGraphGetEdges(graph, from.data(), to.data(), data.data(), &count));
  const auto place_of = [&](cudaGraphNode_t node) {
    return std::to_string(std::ranges::find(nodes, node) - nodes.begin());
  };
  for (std::size_t edge = 0; edge < count; ++edge) {
    text += ", " + place_of(from[edge]) + ">" + place_of(to[edge]);
    if (data[edge].type != 0) text += " at port " + std::to_string(data[edge].from_port);
  }
  return text;
}

int digits_after(cudaGraphExec_t executable, int* digits) {
  OK(cudaMemset(digits, 0, sizeof(int)));
  OK(cudaGraphLaunch(executable, nullptr));
  OK(cudaDeviceSynchronize());
  return peek(digits);
}
