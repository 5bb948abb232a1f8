#include "device/executable.hpp"

#include <algorithm>
#include <set>
#include <utility>

#include "device/device.hpp"

namespace samebrot::device {
namespace {

/// Each node of an executable, with the command that it is to have.
using Changes = std::vector<std::pair<Node*, const Command*>>;

void check_shape(const Graph& graph, bool is_in_body) {
  require(graph.sorted().size() == graph.nodes.size());
  require(std::ranges::all_of(graph.conditions, &Condition::is_used));
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    const Command& command = node->command;
    require(!is_in_body ||
            !is_one_of<HostCall, RecordEvent, WaitForEvent, Allocate, Free>(command));
    for (const auto& inner : graphs_within(command))
      check_shape(*inner, is_in_body || std::holds_alternative<Conditional>(command));
  }
}

std::vector<Node*> last_nodes(const Graph& graph) {
  std::vector<Node*> last;
  for (const std::unique_ptr<Node>& node : graph.nodes) {
    if (node->dependents.empty()) last.push_back(node.get());
  }
  return last;
}

/// As CUDA does it: the last nodes in their order, and then each one's dependencies in theirs. The
/// result has the partner of each node of `other`, or is empty.
std::vector<Node*> pair_nodes(const Graph& graph, const Graph& other) {
  std::vector<Node*> ours = last_nodes(graph), theirs = last_nodes(other);
  std::vector<Node*> partners(other.nodes.size());
  while (!theirs.empty() && ours.size() == theirs.size()) {
    Node *const our = ours.back(), *const their = theirs.back();
    ours.pop_back();
    theirs.pop_back();
    const Node* known = std::exchange(partners[their->index], our);
    if (known == our) continue;
    if (known != nullptr) return {};
    for (const Edge& edge : our->dependencies) ours.push_back(edge.node);
    for (const Edge& edge : their->dependencies) theirs.push_back(edge.node);
  }
  const std::set<Node*> paired(partners.begin(), partners.end());
  const bool fits = ours.empty() && theirs.empty() && paired.size() == graph.nodes.size() &&
                    !paired.contains(nullptr);
  return fits ? partners : std::vector<Node*>();
}

Mismatch compare(const Graph& graph, const Graph& other, Changes& changes, Handle& culprit);

Mismatch compare(Node& node, const Command& command, Changes& changes, Handle& culprit) {
  if (node.command.index() != command.index()) return Mismatch::node_type;
  if (const auto* fill = std::get_if<Fill>(&command)) {
    const Size before = std::get<Fill>(node.command).size, after = fill->size;
    if (before.height != after.height || (after.height > 1 && before.width != after.width))
      return Mismatch::parameters;
  }
  if (const auto* launch = std::get_if<Launch>(&command);
      launch != nullptr && launch->cooperative != std::get<Launch>(node.command).cooperative)
    return Mismatch::attributes;
  const auto ours = graphs_within(node.command), theirs = graphs_within(command);
  if (ours.size() != theirs.size()) return Mismatch::topology;
  for (std::size_t index = 0; index < ours.size(); ++index) {
    const Mismatch mismatch = compare(*ours[index], *theirs[index], changes, culprit);
    if (mismatch != Mismatch::none) return mismatch;
  }
  changes.emplace_back(&node, &command);
  return Mismatch::none;
}

Mismatch compare(const Graph& graph, const Graph& other, Changes& changes, Handle& culprit) {
  const std::vector<Node*> partners = pair_nodes(graph, other);
  if (graph.nodes.size() != other.nodes.size() || partners.size() != other.nodes.size())
    return Mismatch::topology;
  for (const std::unique_ptr<Node>& node : other.nodes) {
    const Mismatch mismatch = compare(*partners[node->index], node->command, changes, culprit);
    if (mismatch == Mismatch::none) continue;
    if (mismatch != Mismatch::topology && culprit == Handle::none) culprit = node->handle;
    return mismatch;
  }
  return Mismatch::none;
}

// The graphs within a node stay, since the program may name their nodes.
void apply(const Changes& changes) {
  for (const auto& [node, command] : changes) {
    const auto ours = graphs_within(node->command), theirs = graphs_within(*command);
    for (std::size_t index = 0; index < ours.size(); ++index) {
      ours[index]->conditions = theirs[index]->conditions;
      ours[index]->user_objects = theirs[index]->user_objects;
    }
    if (const auto* given = std::get_if<Conditional>(command)) {
      std::get<Conditional>(node->command).condition = given->condition;
      std::get<Conditional>(node->command).kind = given->kind;
    } else if (ours.empty()) {
      node->command = *command;
    }
  }
}

/// What must be freed first. Throws Failure, before anything is queued, if the launch cannot be.
std::vector<Free> prepare(Device& device, const Graph& graph, bool frees_on_launch) {
  std::vector<Free> frees;
  std::map<Address, bool> is_allocated;
  const auto state_of = [&](Address address) -> bool& {
    return is_allocated.emplace(address, device.graph_memory.is_allocated(address)).first->second;
  };
  graph.for_each_node([&](const Node& node) {
    if (const auto* launch = std::get_if<Launch>(&node.command)) {
      launch->function.context->limits.note_launch(device, launch->function);
    } else if (const auto* free = std::get_if<Free>(&node.command)) {
      require(std::exchange(state_of(free->address), false));
    } else if (const auto* allocate = std::get_if<Allocate>(&node.command)) {
      if (!std::exchange(state_of(allocate->place->address), true)) {
        require(allocate->size <= free_bytes(device, 0), cudaErrorMemoryAllocation);
        return;
      }
      require(frees_on_launch);
      frees.push_back({allocate->place->address, allocate->place});
    }
  });
  return frees;
}

TaskId queue_node(Device& device, const Node& node, std::vector<TaskId>& after, TaskId rank) {
  Queue& queue = device.queue;
  if (!node.is_enabled) return queue.add(Marker{}, after, rank);
  if (const auto* child = std::get_if<ChildGraph>(&node.command))
    return queue_graph(device, *child->graph, queue.add(Marker{}, after, rank), rank);
  if (const auto* allocate = std::get_if<Allocate>(&node.command))
    device.graph_memory.note_allocation(*allocate);
  if (const auto* free = std::get_if<Free>(&node.command))
    device.graph_memory.note_free(free->address);
  return queue_command(device, cloned(node.command), after, rank);
}

}  // namespace

Executable::Executable(const Graph& of, bool frees) : frees_on_launch(frees) {
  check_shape(of, false);
  require(of.instance.expired() || !of.is_unique(), cudaErrorNotSupported);
  graph = cloned(of);
  graph->for_each_node([&](Node& node) { twins[node.original] = &node; });
}

Node& Executable::twin_of(Handle original) {
  return *look_up(twins, original, cudaErrorInvalidValue);
}

Mismatch Executable::update(const Graph& other, Handle& culprit) {
  Changes changes;
  const Mismatch mismatch = compare(*graph, other, changes, culprit);
  if (mismatch != Mismatch::none) return mismatch;
  apply(changes);
  graph->conditions = other.conditions;
  graph->user_objects = other.user_objects;
  return mismatch;
}

Mismatch update_node(Node& node, const Command& command, Handle& culprit) {
  Changes changes;
  const Mismatch mismatch = compare(node, command, changes, culprit);
  if (mismatch == Mismatch::none) apply(changes);
  return mismatch;
}

void Executable::launch(Stream& stream) {
  Device& device = graph->device;
  const std::vector<Free> frees = prepare(device, *graph, frees_on_launch);
  // As on a GPU, a node keeps its %gridid when its graph is launched again.
  graph->for_each_node([&](Node& node) {
    auto* kernel = std::get_if<Launch>(&node.command);
    if (kernel != nullptr && kernel->number == 0)
      kernel->number = ++kernel->function.context->last_launch_number;
  });
  std::vector<TaskId> after = order_of_next(stream);
  after.push_back(last_launch);
  TaskId start = device.queue.add(Marker{}, after);
  const auto queue_first = [&](Command command) {
    start = device.queue.add(std::move(command), {&start, 1});
  };
  for (const Free& free : frees) {
    device.graph_memory.note_free(free.address);
    queue_first(free);
  }
  graph->for_each_node([&](const Node& node) {
    const auto* conditional = std::get_if<Conditional>(&node.command);
    if (conditional == nullptr || !conditional->condition->first_value) return;
    const Condition& condition = *conditional->condition;
    queue_first(Fill{{condition.address}, {4}, *condition.first_value, 4});
  });
  last_launch = queue_graph(device, *graph, start);
  note_last(stream, last_launch);
}

TaskId queue_graph(Device& device, const Graph& graph, TaskId start, TaskId rank) {
  std::vector<TaskId> tasks(graph.nodes.size()), after, last{start};
  for (const Node* node : graph.sorted()) {
    after.clear();
    for (const Edge& edge : node->dependencies) after.push_back(tasks[edge.node->index]);
    if (after.empty()) after.push_back(start);
    tasks[node->index] = queue_node(device, *node, after, rank);
    if (node->dependents.empty()) last.push_back(tasks[node->index]);
  }
  Marker end;
  if (!graph.user_objects.empty())
    end.kept_until_then = std::make_shared<decltype(graph.user_objects)>(graph.user_objects);
  return device.queue.add(end, last, rank);
}

}  // namespace samebrot::device
