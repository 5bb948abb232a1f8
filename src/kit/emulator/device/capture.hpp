// Streams whose commands go into a graph, and what the program may not do meanwhile.
#pragma once

#include <functional>
#include <memory>
#include <span>
#include <thread>

#include "device/graph.hpp"

namespace samebrot::device {

struct Stream;

/// Whose unsafe calls, such as cudaMalloc, are errors: every thread's, the capturing one's, or
/// none. A thread's own mode says which captures it minds. Numbered as CUDA does it.
enum class CaptureMode : int { global, this_thread, relaxed };

struct Capture {
  /// The capture is then of no more use, and can only be ended.
  [[noreturn]] void fail(cudaError error);

  std::shared_ptr<Graph> graph;
  /// Whether the program made that graph before the capture.
  bool is_lent = false;
  Handle id = Handle::none, origin = Handle::none;
  CaptureMode mode = CaptureMode::global;
  std::thread::id thread = std::this_thread::get_id();
  bool has_blocking_stream = false, is_valid = true;
  /// What the program has last been shown of each stream's last nodes.
  std::map<Handle, std::pair<std::vector<Handle>, std::vector<EdgeData>>> shown{};
};

/// The calling thread's.
CaptureMode& capture_mode();

/// Into a new graph, if `graph` is null.
void begin_capture(Device& device, Stream& stream, CaptureMode mode, Graph* graph,
                   std::span<const Edge> after);
/// The stream's next node will also depend on these.
void join_capture(Stream& stream, const std::shared_ptr<Capture>& capture,
                  std::span<const Edge> after);
Handle end_capture(Device& device, Stream& stream);
/// Gives its streams back, and keeps nothing.
void close_capture(Device& device, const Capture& capture);

/// Fails all the captures for which that holds, and then throws Failure if there were any.
void forbid_if(Device& device, cudaError error, const std::function<bool(const Capture&)>& is_hit);
/// For a call whose work a capture cannot keep.
void forbid_unsafe_call(Device& device);

}  // namespace samebrot::device
