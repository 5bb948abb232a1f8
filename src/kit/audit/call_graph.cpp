// Walks down from kernels, and up from the toolchain's functions.
#include "audit/call_graph.hpp"

#include <set>

namespace samebrot::audit {

CallGraph::CallGraph(const Module& module, const ptx::LineTable::Resolution& lines)
    : lines_(lines) {
  for (const auto& [name, body] : module.functions()) {
    nodes_[name].body = &body;
    has_lines_ |= body.has_lines;
  }
  for (const auto& [name, body] : module.functions()) {
    if (body.is_kernel) mark_reached_by(name);
    for (const auto& [call, seen] : body.calls) {
      const auto callee = nodes_.find(call.second);
      if (callee == nodes_.end()) continue;
      callee->second.callers.push_back({name, call.first, seen.first_ptx_line});
    }
  }
}

void CallGraph::mark_reached_by(std::string_view kernel) {
  nodes_[kernel].kernel = kernel;
  for (std::vector<const Node*> pending{&nodes_[kernel]}; !pending.empty();) {
    const Node* caller = pending.back();
    pending.pop_back();
    for (const auto& [call, seen] : caller->body->calls) {
      const auto callee = nodes_.find(call.second);
      if (callee == nodes_.end() || !callee->second.kernel.empty()) continue;
      callee->second.kernel = kernel;
      pending.push_back(&callee->second);
    }
  }
}

std::string_view CallGraph::kernel_of(std::string_view function) const {
  return nodes_.at(function).kernel;
}

// libdevice has no line information, even where all other code has.
bool CallGraph::is_toolchains(const Place& place) const {
  if (lines_.positions[place.frame].line != 0) return !lines_.is_users[place.frame];
  return is_libdevice_helper(place.function) ||
         (has_lines_ && !nodes_.at(place.function).body->has_lines);
}

CallGraph::UsersCalls CallGraph::find_users_calls(std::string_view function) const {
  UsersCalls calls;
  std::set<std::string_view> visited{function};
  for (std::vector<std::string_view> pending{function}; !pending.empty();) {
    const Node& node = nodes_.at(pending.back());
    pending.pop_back();
    calls.has_other_way |= node.body->is_kernel;
    for (const Place& caller : node.callers) {
      if (!is_toolchains(caller)) {
        calls.places.push_back(caller);
      } else if (visited.insert(caller.function).second) {
        pending.push_back(caller.function);
      }
    }
  }
  return calls;
}

std::vector<Place> CallGraph::answerable_for(const Place& place) {
  if (!is_toolchains(place)) return {place};
  const auto [entry, is_new] = users_calls_.try_emplace(place.function);
  if (is_new) entry->second = find_users_calls(place.function);
  std::vector<Place> places = entry->second.places;
  if (places.empty() || entry->second.has_other_way) places.push_back(place);
  return places;
}

}  // namespace samebrot::audit
