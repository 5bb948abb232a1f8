#include "device/capture.hpp"

#include <algorithm>
#include <set>

#include "device/device.hpp"

namespace samebrot::device {
namespace {

/// Whether the last nodes of every other stream end before the origin's do.
bool is_joined(Device& device, const Stream& origin) {
  const std::vector<const Node*> ancestors = ancestors_of(origin.last_nodes);
  const std::set joined(ancestors.begin(), ancestors.end());
  return std::ranges::all_of(device.streams.all, [&](const auto& entry) {
    return entry.second.capture != origin.capture ||
           std::ranges::all_of(entry.second.last_nodes,
                               [&](const Edge& edge) { return joined.contains(edge.node); });
  });
}

}  // namespace

void Capture::fail(cudaError error) {
  is_valid = false;
  throw Failure{error};
}

CaptureMode& capture_mode() {
  thread_local CaptureMode mode = CaptureMode::global;
  return mode;
}

void begin_capture(Device& device, Stream& stream, CaptureMode mode, Graph* graph,
                   std::span<const Edge> after) {
  require(mode >= CaptureMode::global && mode <= CaptureMode::relaxed);
  require(stream.handle != Handle::legacy_stream, cudaErrorStreamCaptureUnsupported);
  require(!stream.capture, cudaErrorIllegalState);
  for (const Edge& edge : after) require(&edge.node->graph == graph);
  const auto capture = std::make_shared<Capture>(
      Capture{graph != nullptr ? graph->shared_from_this() : std::make_shared<Graph>(device),
              graph != nullptr, device.new_handle(), stream.handle, mode});
  device.captures.push_back(capture);
  join_capture(stream, capture, after);
}

void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  std::span<const Edge> after) {
  require(capture->is_valid, cudaErrorStreamCaptureInvalidated);
  if (stream.handle == Handle::legacy_stream) capture->fail(cudaErrorStreamCaptureImplicit);
  if (stream.capture && stream.capture != capture) {
    stream.capture->is_valid = false;
    capture->fail(cudaErrorStreamCaptureMerge);
  }
  stream.capture = capture;
  capture->has_blocking_stream = capture->has_blocking_stream || stream.is_blocking;
  for (const Edge& edge : after) {
    if (std::ranges::count(stream.last_nodes, edge.node, &Edge::node) == 0)
      stream.last_nodes.push_back(edge);
  }
}

Handle end_capture(Device& device, Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.capture;
  require(capture != nullptr, cudaErrorIllegalState);
  if (capture->origin != stream.handle) capture->fail(cudaErrorStreamCaptureUnmatched);
  const bool joined = is_joined(device, stream);
  close_capture(device, *capture);
  require(capture->mode == CaptureMode::relaxed || capture->thread == std::this_thread::get_id(),
          cudaErrorStreamCaptureWrongThread);
  require(capture->is_valid, cudaErrorStreamCaptureInvalidated);
  require(joined, cudaErrorStreamCaptureUnjoined);
  if (!capture->is_lent) device.graphs[capture->graph->handle] = capture->graph;
  return capture->graph->handle;
}

void close_capture(Device& device, const Capture& capture) {
  for (auto& [handle, stream] : device.streams.all) {
    if (stream.capture.get() != &capture) continue;
    stream.capture = nullptr;
    stream.last_nodes.clear();
  }
  std::erase_if(device.captures, [&](const auto& other) { return other.get() == &capture; });
}

void forbid_if(Device& device, cudaError error, const std::function<bool(const Capture&)>& is_hit) {
  bool any = false;
  for (const std::shared_ptr<Capture>& capture : device.captures) {
    if (!is_hit(*capture)) continue;
    capture->is_valid = false;
    any = true;
  }
  require(!any, error);
}

void forbid_unsafe_call(Device& device) {
  forbid_if(device, cudaErrorStreamCaptureUnsupported, [](const Capture& capture) {
    const CaptureMode laxer = std::max(capture.mode, capture_mode());
    return laxer == CaptureMode::global ||
           (laxer == CaptureMode::this_thread && capture.thread == std::this_thread::get_id());
  });
}

}  // namespace samebrot::device
