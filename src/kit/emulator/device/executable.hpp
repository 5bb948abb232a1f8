// A graph that is ready to launch: a copy whose commands may change, but not its shape.
#pragma once

#include <map>
#include <memory>
#include <optional>

#include "device/graph.hpp"

namespace samebrot::device {

struct Stream;

/// Numbered as CUDA does it.
enum class Mismatch : int { none, topology = 2, node_type, parameters = 5, attributes = 8 };

struct Executable {
  /// Throws Failure if no GPU could run the graph.
  Executable(const Graph& of, bool frees);

  /// The twin of a node of the graph that it was made from, or of a graph within that.
  Node& twin_of(Handle original);
  /// Nothing changes if there is a mismatch, and then `culprit` may be set to a node of `other`.
  Mismatch update(const Graph& other, Handle& culprit);
  void launch(Stream& stream);

  std::shared_ptr<Graph> graph;
  /// Whether a launch frees what the last one has left allocated.
  bool frees_on_launch;
  std::map<Handle, Node*> twins;
  /// Launches of one executable never overlap.
  TaskId last_launch = 0;
};

/// Gives a node of an executable another command, or leaves it and says why not.
Mismatch update_node(Node& node, const Command& command, Handle& culprit);

/// Queues all its commands after `start`. Returns a task that ends after them.
TaskId queue_graph(Device& device, const Graph& graph, TaskId start, TaskId rank = 0);

}  // namespace samebrot::device
