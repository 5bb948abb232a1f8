// The API for capturing streams into a graph.
#include <algorithm>
#include <utility>

#include "api/graphs.hpp"

namespace samebrot::device::api {

void cudaStreamBeginCapture(Call& call, Handle stream, int mode) {
  begin_capture(call.device, call.stream(stream), CaptureMode{mode}, nullptr, {});
}

void cudaStreamBeginCaptureToGraph(Call& call, Handle stream, Handle graph, const Handle* nodes,
                                   const cudaGraphEdgeData* data, std::size_t count, int mode) {
  begin_capture(call.device, call.stream(stream), CaptureMode{mode}, &graph_at(call, graph),
                edges_at(call, nodes, data, count));
}

void cudaStreamEndCapture(Call& call, Handle stream, Handle* graph) {
  give(graph, Handle::none);
  give(graph, end_capture(call.device, call.stream(stream)));
}

void cudaStreamGetCaptureInfo(Call& call, Handle stream, int* state, Handle* id, Handle* graph,
                              const Handle** nodes, const cudaGraphEdgeData** data,
                              std::size_t* count) {
  constexpr int none = 0, active = 1, invalidated = 2;
  const Stream& found = call.stream(stream);
  require(found.handle != Handle::legacy_stream ||
              std::ranges::none_of(call.device.captures, &Capture::has_blocking_stream),
          cudaErrorStreamCaptureImplicit);
  at(state) = !found.capture ? none : found.capture->is_valid ? active : invalidated;
  if (*state != active) return;
  give(id, found.capture->id);
  give(graph, found.capture->graph->handle);
  give(count, found.last_nodes.size());
  if (nodes == nullptr) return;
  auto& [shown_nodes, shown_data] = found.capture->shown[found.handle] = {};
  for (const Edge& edge : found.last_nodes) {
    require(data != nullptr || edge.data == EdgeData{}, cudaErrorLossyQuery);
    shown_nodes.push_back(edge.node->handle);
    shown_data.push_back(edge.data);
  }
  *nodes = shown_nodes.data();
  give(data, reinterpret_cast<const cudaGraphEdgeData*>(shown_data.data()));
}

void cudaStreamIsCapturing(Call& call, Handle stream, int* state) {
  cudaStreamGetCaptureInfo(call, stream, state, nullptr, nullptr, nullptr, nullptr, nullptr);
}

void cudaStreamUpdateCaptureDependencies(Call& call, Handle stream, const Handle* nodes,
                                         const cudaGraphEdgeData* data, std::size_t count,
                                         unsigned flags) {
  constexpr unsigned replaces = 1;
  Stream& used = call.use(stream);
  require(used.capture != nullptr, cudaErrorIllegalState);
  const std::vector<Edge> edges = edges_at(call, nodes, data, count);
  require(flags <= replaces);
  for (const Edge& edge : edges) require(&edge.node->graph == used.capture->graph.get());
  if (flags == replaces) used.last_nodes.clear();
  join_capture(used, used.capture, edges);
}

void cudaThreadExchangeStreamCaptureMode(Query& /*query*/, int* mode) {
  const CaptureMode wanted{at(mode)};
  require(wanted >= CaptureMode::global && wanted <= CaptureMode::relaxed);
  *mode = static_cast<int>(std::exchange(capture_mode(), wanted));
}

// CUDA 12's earlier forms.
void cudaStreamGetCaptureInfo_12(Call& call, Handle stream, int* state, Handle* id) {
  cudaStreamGetCaptureInfo(call, stream, state, id, nullptr, nullptr, nullptr, nullptr);
}

void cudaStreamGetCaptureInfo_v2(Call& call, Handle stream, int* state, Handle* id, Handle* graph,
                                 const Handle** nodes, std::size_t* count) {
  cudaStreamGetCaptureInfo(call, stream, state, id, graph, nodes, nullptr, count);
}

void cudaStreamUpdateCaptureDependencies_12(Call& call, Handle stream, const Handle* nodes,
                                            std::size_t count, unsigned flags) {
  cudaStreamUpdateCaptureDependencies(call, stream, nodes, nullptr, count, flags);
}

}  // namespace samebrot::device::api
