// Streams and events: the order that they give to commands, whether those are queued or captured.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "device/capture.hpp"

namespace samebrot::device {

struct Context;

struct Stream {
  Handle handle = Handle::legacy_stream;
  /// Whether it and the legacy stream wait for each other.
  bool is_blocking = true;
  int priority = 0;
  Hints hints{};
  TaskId last = 0;
  /// While it is captured: the nodes that the next will depend on.
  std::shared_ptr<Capture> capture{};
  std::vector<Edge> last_nodes{};
  Context* context = nullptr;
};

/// As it was last recorded.
struct Event {
  /// With other processes.
  enum class Sharing : std::uint8_t { forbidden, allowed, begun };

  Context* context = nullptr;
  bool is_timed = true;
  Sharing sharing = Sharing::forbidden;
  TaskId task = 0;
  std::shared_ptr<Time> time{};
  /// If that was in a capture, which may have ended since.
  bool is_captured = false;
  std::weak_ptr<Capture> capture{};
  std::vector<Edge> last_nodes{};
};

class Streams {
 public:
  Stream& create(Device& device, Context& context, bool is_blocking);
  /// Its commands still run.
  void destroy(Device& device, Handle handle);
  /// The legacy stream, or the calling thread's own, which is made when it is first named.
  Stream& find_default(Device& device, Context& context, Handle handle);

  /// All but the legacy streams, which their contexts have.
  std::map<Handle, Stream> all;
};

/// What its next command must wait for.
std::vector<TaskId> order_of_next(const Stream& stream);
void note_last(Stream& stream, TaskId task);

/// For a stream that is to be given work, or waited for. Throws Failure if a capture forbids that.
Stream& use_stream(Device& device, Stream& stream);
/// The same, and it fails a capture of that stream itself.
Stream& use_uncaptured_stream(Device& device, Stream& stream);

/// Queues the command, or captures it and returns 0.
TaskId submit(Device& device, Stream& stream, Command command);
/// Has the first's later commands wait for all that the second's next one would.
void follow(Device& device, Stream& stream, const Stream& leader);
/// With no stream. The events that it names are tied to the queue as they stand now.
TaskId queue_command(Device& device, Command command, std::vector<TaskId>& after, TaskId rank = 0);

/// In a capture, these two only order nodes, unless they are `external`.
void record_event(Device& device, Stream& stream, Handle event, bool external);
void wait_for_event(Device& device, Stream& stream, Handle event, bool external);

/// These throw Failure if a capture forbids them, and with cudaErrorNotReady if they must not wait.
void synchronize_stream(Device& device, Stream& stream, bool may_wait);
void synchronize_event(Device& device, Handle event, bool may_wait);

}  // namespace samebrot::device
