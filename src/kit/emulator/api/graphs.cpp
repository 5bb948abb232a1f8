// The API for a graph as a whole, and for its edges.
#include "api/graphs.hpp"

#include <algorithm>
#include <bit>
#include <fstream>

namespace samebrot::device::api {
namespace {

/// With no room, it gives the count. Room that is left over is cleared.
void list(std::span<const Edge> edges, Handle* nodes, cudaGraphEdgeData* data, std::size_t* count) {
  const std::size_t room = at(count);
  require(nodes != nullptr ? room != 0 : data == nullptr);
  for (std::size_t index = 0; nodes != nullptr && index < room; ++index) {
    const Edge edge = index < edges.size() ? edges[index] : Edge{};
    nodes[index] = edge.node != nullptr ? edge.node->handle : Handle::none;
    require(data != nullptr || edge.data == EdgeData{}, cudaErrorLossyQuery);
    if (data != nullptr) data[index] = std::bit_cast<cudaGraphEdgeData>(edge.data);
  }
  *count = nodes == nullptr ? edges.size() : std::min(room, edges.size());
}

void list_nodes(const Graph& graph, bool only_roots, Handle* nodes, std::size_t* count) {
  std::vector<Edge> chosen;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    if (!only_roots || node->dependencies.empty()) chosen.push_back({node.get()});
  }
  list(chosen, nodes, nullptr, count);
}

/// One whose nodes and edges may be taken away.
Graph& shrinkable(const Call& call, Graph& graph) {
  require(capture_into(call, graph) == nullptr, cudaErrorIllegalState);
  require(
      std::ranges::none_of(
          graph.nodes, [](const auto& node) { return is_one_of<Allocate, Free>(node->command); }),
      cudaErrorNotSupported);
  return graph;
}

Handle adopt(Call& call, const std::shared_ptr<Graph>& graph) {
  call.device.graphs[graph->handle] = graph;
  return graph->handle;
}

}  // namespace

std::vector<Edge> edges_at(const Call& call, const Handle* nodes, const cudaGraphEdgeData* data,
                           std::size_t count) {
  std::vector<Edge> edges;
  for (const Handle node : at(nodes, count)) {
    edges.push_back(
        {&node_at(call, node), data == nullptr ? EdgeData{} : std::bit_cast<EdgeData>(*data++)});
  }
  return edges;
}

Capture* capture_into(const Call& call, const Graph& graph) {
  for (const std::shared_ptr<Capture>& capture : call.device.captures) {
    if (capture->graph.get() == &graph) return capture.get();
  }
  return nullptr;
}

void cudaGraphCreate(Call& call, Handle* graph, unsigned flags) {
  require(flags == 0 && graph != nullptr);
  *graph = adopt(call, std::make_shared<Graph>(call.device));
}

void cudaGraphDestroy(Call& call, Handle graph) {
  require(capture_into(call, graph_at(call, graph)) == nullptr, cudaErrorIllegalState);
  require(call.device.graphs.erase(graph) != 0);
}

void cudaGraphClone(Call& call, Handle* clone, Handle graph) {
  require(clone != nullptr);
  require(!graph_at(call, graph).is_unique(), cudaErrorNotSupported);
  *clone = adopt(call, cloned(graph_at(call, graph)));
}

void cudaGraphNodeFindInClone(Call& call, Handle* node, Handle original, Handle clone) {
  const auto& nodes = graph_at(call, clone).nodes;
  const auto found = std::ranges::find(nodes, node_at(call, original).handle, &Node::original);
  require(found != nodes.end());
  at(node) = (*found)->handle;
}

void cudaGraphDestroyNode(Call& call, Handle node) {
  Node& found = node_at(call, node);
  shrinkable(call, found.graph).remove(found);
}

void cudaGraphGetNodes(Call& call, Handle graph, Handle* nodes, std::size_t* count) {
  list_nodes(graph_at(call, graph), false, nodes, count);
}

void cudaGraphGetRootNodes(Call& call, Handle graph, Handle* nodes, std::size_t* count) {
  list_nodes(graph_at(call, graph), true, nodes, count);
}

void cudaGraphGetEdges(Call& call, Handle graph, Handle* from, Handle* to, cudaGraphEdgeData* data,
                       std::size_t* count) {
  require((from == nullptr) == (to == nullptr));
  std::vector<Edge> starts, ends;
  for (const std::unique_ptr<Node>& node : graph_at(call, graph).nodes) {
    ends.insert(ends.end(), node->dependents.begin(), node->dependents.end());
    starts.resize(ends.size(), {node.get()});
  }
  std::size_t room = at(count);
  list(starts, from, nullptr, &room);
  list(ends, to, data, count);
}

void cudaGraphNodeGetDependencies(Call& call, Handle node, Handle* nodes, cudaGraphEdgeData* data,
                                  std::size_t* count) {
  list(node_at(call, node).dependencies, nodes, data, count);
}

void cudaGraphNodeGetDependentNodes(Call& call, Handle node, Handle* nodes, cudaGraphEdgeData* data,
                                    std::size_t* count) {
  list(node_at(call, node).dependents, nodes, data, count);
}

void cudaGraphAddDependencies(Call& call, Handle graph, const Handle* from, const Handle* to,
                              const cudaGraphEdgeData* data, std::size_t count) {
  Graph& found = graph_at(call, graph);
  for (const Edge& edge : edges_at(call, from, data, count))
    found.connect(*edge.node, node_at(call, at(to++)), edge.data);
}

void cudaGraphRemoveDependencies(Call& call, Handle graph, const Handle* from, const Handle* to,
                                 const cudaGraphEdgeData* data, std::size_t count) {
  Graph& found = shrinkable(call, graph_at(call, graph));
  for (const Edge& edge : edges_at(call, from, data, count))
    found.disconnect(*edge.node, node_at(call, at(to++)), edge.data);
}

// CUDA 12 has these names for the calls that know nothing of an edge's data.
void cudaGraphGetEdges_12(Call& call, Handle graph, Handle* from, Handle* to, std::size_t* count) {
  cudaGraphGetEdges(call, graph, from, to, nullptr, count);
}

void cudaGraphNodeGetDependencies_12(Call& call, Handle node, Handle* nodes, std::size_t* count) {
  cudaGraphNodeGetDependencies(call, node, nodes, nullptr, count);
}

void cudaGraphNodeGetDependentNodes_12(Call& call, Handle node, Handle* nodes, std::size_t* count) {
  cudaGraphNodeGetDependentNodes(call, node, nodes, nullptr, count);
}

void cudaGraphAddDependencies_12(Call& call, Handle graph, const Handle* from, const Handle* to,
                                 std::size_t count) {
  cudaGraphAddDependencies(call, graph, from, to, nullptr, count);
}

void cudaGraphRemoveDependencies_12(Call& call, Handle graph, const Handle* from, const Handle* to,
                                    std::size_t count) {
  cudaGraphRemoveDependencies(call, graph, from, to, nullptr, count);
}

// It draws the nodes and edges. What else CUDA puts there is not documented.
void cudaGraphDebugDotPrint(Call& call, Handle graph, const char* path) {
  constexpr std::array<const char*, std::variant_size_v<Command>> kinds{
      "EMPTY",        "KERNEL",     "MEMCPY",    "MEMSET",   "HOST",  "HOST",
      "EVENT_RECORD", "EVENT_WAIT", "MEM_ALLOC", "MEM_FREE", "GRAPH", "CONDITIONAL"};
  const Graph& found = graph_at(call, graph);
  std::ofstream file(&at(path));
  file << "digraph dot {\n";
  for (const std::unique_ptr<Node>& node : found.nodes) {
    const auto* launch = std::get_if<Launch>(&node->command);
    file << node->index << " [label=\""
         << (launch != nullptr ? launch->function.kernel->symbol : kinds[node->command.index()])
         << "\"];\n";
    for (const Edge& edge : node->dependents)
      file << node->index << " -> " << edge.node->index << ";\n";
  }
  require(static_cast<bool>(file << "}\n" << std::flush), cudaErrorOperatingSystem);
}

}  // namespace samebrot::device::api
