// Commands that are kept, with the order between them.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "device/commands.hpp"

namespace samebrot::device {

struct Node;

/// How early the later node may start. Here it always waits for the other's end, as it may.
struct EdgeData {
  bool operator==(const EdgeData&) const = default;

  unsigned char from_port = 0, to_port = 0, type = 0;
  std::array<unsigned char, 5> reserved{};
};

/// One end's view of it.
struct Edge {
  Node* node = nullptr;
  EdgeData data{};
};

struct Node {
  Node(Graph& in, Command given);
  Node(const Node&) = delete;
  Node& operator=(const Node&) = delete;
  ~Node();

  Graph& graph;
  Handle handle;
  Command command;
  /// Both in the order in which the edges were made.
  std::vector<Edge> dependencies, dependents;
  /// The node of which it is a clone.
  Handle original = Handle::none;
  bool is_enabled = true;
  /// Its place in the graph's `nodes`.
  std::size_t index = 0;
  /// What the program has last been shown of its arguments or its bodies.
  std::vector<void*> shown;
};

/// The word by which kernels steer a conditional node. Its address is the program's handle.
struct Condition {
  Condition(Device& of, std::optional<std::uint32_t> first);
  Condition(const Condition&) = delete;
  Condition& operator=(const Condition&) = delete;
  ~Condition();

  Device& device;
  Address address;
  /// What each launch sets it to.
  std::optional<std::uint32_t> first_value;
  bool is_used = false;
};

/// Each holder of it has a count of its own. Its destructor runs once the last has let go.
struct UserObject {
  std::weak_ptr<void> life;
  std::vector<std::shared_ptr<void>> held_by_program;
};

/// A graph within a command is that command's alone: copy it with cloned().
struct Graph : std::enable_shared_from_this<Graph> {
  explicit Graph(Device& of);
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph();

  /// Throws Failure if a dependency is given twice, or is of another graph.
  Node& add(Command command, std::span<const Edge> after);
  void remove(Node& node);
  void connect(Node& from, Node& to, EdgeData data);
  void disconnect(Node& from, Node& to, EdgeData data);

  /// It takes the address of an earlier one, if that is freed before it.
  Node& add_allocation(std::uint64_t size, std::span<const Edge> after);
  Node& add_free(Address address, std::span<const Edge> after);

  /// Each node after those that it depends on, and otherwise in the order in which they were made.
  /// Some are missing if there is a circle.
  [[nodiscard]] std::vector<Node*> sorted() const;
  /// Calls visit(node) in that order, each followed by the nodes of the graphs within it.
  void for_each_node(const std::function<void(Node&)>& visit) const;
  /// Whether it has memory nodes, or conditional ones, at any depth. Such a graph cannot be cloned
  /// by the program, or have two executables.
  [[nodiscard]] bool is_unique() const;

  Device& device;
  Handle handle;
  std::vector<std::unique_ptr<Node>> nodes;
  std::vector<std::shared_ptr<Condition>> conditions;
  std::multimap<Handle, std::shared_ptr<void>> user_objects;
  /// The node that has last freed each address, unless that has been allocated again.
  std::map<Address, Node*> freed;
  /// Its latest executable.
  std::weak_ptr<void> instance;
};

/// Those that end before a node with these dependencies starts, the nearest first.
std::vector<const Node*> ancestors_of(std::span<const Edge> after, std::size_t most = SIZE_MAX);

std::shared_ptr<Graph> cloned(const Graph& graph);
Command cloned(Command command);
std::span<const std::shared_ptr<Graph>> graphs_within(const Command& command);

}  // namespace samebrot::device
