#include "device/graph.hpp"

#include <algorithm>
#include <queue>
#include <set>

#include "device/device.hpp"

namespace samebrot::device {
namespace {

void erase_edge(std::vector<Edge>& edges, const Node& other) {
  std::erase_if(edges, [&](const Edge& edge) { return edge.node == &other; });
}

}  // namespace

std::vector<const Node*> ancestors_of(std::span<const Edge> after, std::size_t most) {
  std::vector<const Node*> found;
  std::set<const Node*> seen;
  for (std::size_t next = 0; found.size() < most; after = found[next++]->dependencies) {
    for (const Edge& edge : after) {
      if (seen.insert(edge.node).second) found.push_back(edge.node);
    }
    if (next == found.size()) break;
  }
  return found;
}

Node::Node(Graph& in, Command given)
    : graph(in), handle(in.device.new_handle()), command(std::move(given)), index(in.nodes.size()) {
  graph.device.all_nodes[handle] = this;
}

Node::~Node() { graph.device.all_nodes.erase(handle); }

Condition::Condition(Device& of, std::optional<std::uint32_t> first)
    : device(of),
      address(of.memory.allocate(sizeof(std::uint32_t), machine::Allocation::Kind::variable,
                                 "a graph's condition")),
      first_value(first) {
  require(address != 0, cudaErrorMemoryAllocation);
}

Condition::~Condition() { device.memory.release(address); }

Graph::Graph(Device& of) : device(of), handle(of.new_handle()) { device.all_graphs[handle] = this; }

Graph::~Graph() { device.all_graphs.erase(handle); }

Node& Graph::add(Command command, std::span<const Edge> after) {
  std::set<const Node*> seen;
  for (const Edge& edge : after)
    require(&edge.node->graph == this && seen.insert(edge.node).second);
  Node& node = *nodes.emplace_back(std::make_unique<Node>(*this, std::move(command)));
  node.dependencies.assign(after.begin(), after.end());
  for (const Edge& edge : after) edge.node->dependents.push_back({&node, edge.data});
  return node;
}

void Graph::remove(Node& node) {
  for (const Edge& edge : node.dependencies) erase_edge(edge.node->dependents, node);
  for (const Edge& edge : node.dependents) erase_edge(edge.node->dependencies, node);
  auto later = nodes.erase(nodes.begin() + static_cast<std::ptrdiff_t>(node.index));
  for (; later != nodes.end(); ++later) --(*later)->index;
}

void Graph::connect(Node& from, Node& to, EdgeData data) {
  require(&from.graph == this && &to.graph == this && &from != &to &&
          std::ranges::count(to.dependencies, &from, &Edge::node) == 0);
  to.dependencies.push_back({&from, data});
  from.dependents.push_back({&to, data});
}

void Graph::disconnect(Node& from, Node& to, EdgeData data) {
  const auto edge = std::ranges::find(to.dependencies, &from, &Edge::node);
  require(&to.graph == this && edge != to.dependencies.end() && edge->data == data);
  to.dependencies.erase(edge);
  erase_edge(from.dependents, to);
}

Node& Graph::add_allocation(std::uint64_t size, std::span<const Edge> after) {
  require(size != 0);
  // No reuse is promised, so the search can stay short.
  constexpr std::size_t most_searched = 256;
  for (const Node* node : ancestors_of(after, freed.empty() ? 0 : most_searched)) {
    const auto* free = std::get_if<Free>(&node->command);
    const auto latest = free == nullptr ? freed.end() : freed.find(free->address);
    if (latest == freed.end() || latest->second != node || free->place->size < size ||
        free->place->graph != handle)
      continue;
    Node& added = add(Allocate{free->place, size}, after);
    freed.erase(latest);
    return added;
  }
  const std::shared_ptr<Reservation> place = device.graph_memory.reserve(device, size);
  place->graph = handle;
  return add(Allocate{place, size}, after);
}

Node& Graph::add_free(Address address, std::span<const Edge> after) {
  const std::shared_ptr<Reservation> place = device.graph_memory.find(address);
  require(place && place->address == address && !freed.contains(address));
  Node& node = add(Free{address, place}, after);
  freed[address] = &node;
  return node;
}

std::vector<Node*> Graph::sorted() const {
  std::vector<std::size_t> awaits;
  std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
  for (const std::unique_ptr<Node>& node : nodes) {
    if (awaits.emplace_back(node->dependencies.size()) == 0) ready.push(node->index);
  }
  std::vector<Node*> order;
  while (!ready.empty()) {
    order.push_back(nodes[ready.top()].get());
    ready.pop();
    for (const Edge& edge : order.back()->dependents) {
      if (--awaits[edge.node->index] == 0) ready.push(edge.node->index);
    }
  }
  return order;
}

void Graph::for_each_node(const std::function<void(Node&)>& visit) const {
  for (Node* node : sorted()) {
    visit(*node);
    for (const auto& inner : graphs_within(node->command)) inner->for_each_node(visit);
  }
}

bool Graph::is_unique() const {
  return std::ranges::any_of(nodes, [](const std::unique_ptr<Node>& node) {
    const Command& command = node->command;
    return is_one_of<Allocate, Free, Conditional>(command) ||
           std::ranges::any_of(graphs_within(command), &Graph::is_unique);
  });
}

std::shared_ptr<Graph> cloned(const Graph& graph) {
  auto clone = std::make_shared<Graph>(graph.device);
  clone->conditions = graph.conditions;
  clone->user_objects = graph.user_objects;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    Node& twin = clone->add(cloned(node->command), {});
    twin.original = node->handle;
    twin.is_enabled = node->is_enabled;
    twin.dependencies = node->dependencies;
    twin.dependents = node->dependents;
  }
  for (const std::unique_ptr<Node>& twin : clone->nodes) {
    for (std::vector<Edge>* edges : {&twin->dependencies, &twin->dependents}) {
      for (Edge& edge : *edges) edge.node = clone->nodes[edge.node->index].get();
    }
  }
  return clone;
}

Command cloned(Command command) {
  if (auto* child = std::get_if<ChildGraph>(&command)) child->graph = cloned(*child->graph);
  if (auto* conditional = std::get_if<Conditional>(&command)) {
    for (std::shared_ptr<Graph>& body : conditional->bodies) body = cloned(*body);
  }
  return command;
}

std::span<const std::shared_ptr<Graph>> graphs_within(const Command& command) {
  if (const auto* child = std::get_if<ChildGraph>(&command)) return {&child->graph, 1};
  if (const auto* conditional = std::get_if<Conditional>(&command)) return conditional->bodies;
  return {};
}

}  // namespace samebrot::device
