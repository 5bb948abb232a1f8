// What the calls on graphs share.
#pragma once

#include <vector>

#include "api/call.hpp"
#include "api/graph_abi.hpp"
#include "device/executable.hpp"

namespace samebrot::device::api {

inline Graph& graph_at(const Call& call, Handle graph) {
  return *look_up(call.device.all_graphs, graph, cudaErrorInvalidValue);
}

inline Node& node_at(const Call& call, Handle node) {
  return *look_up(call.device.all_nodes, node, cudaErrorInvalidValue);
}

inline Executable& executable_at(const Call& call, Handle executable) {
  return *look_up(call.device.executables, executable, cudaErrorInvalidValue);
}

/// `data` may be null.
std::vector<Edge> edges_at(const Call& call, const Handle* nodes, const cudaGraphEdgeData* data,
                           std::size_t count);
/// Null unless streams are being captured into it.
Capture* capture_into(const Call& call, const Graph& graph);

}  // namespace samebrot::device::api
