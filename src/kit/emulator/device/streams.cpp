#include "device/streams.hpp"

#include <algorithm>

#include "device/device.hpp"

namespace samebrot::device {
namespace {

bool have_ended(const Device& device, const std::vector<TaskId>& tasks) {
  return std::ranges::all_of(tasks, [&](TaskId task) { return device.queue.has_ended(task); });
}

void synchronize(Device& device, const std::vector<TaskId>& tasks, bool may_wait) {
  require(may_wait || have_ended(device, tasks), cudaErrorNotReady);
  for (const TaskId task : tasks) device.queue.wait(task);
  device.note_wait(tasks);
}

/// Null unless it was recorded in one.
std::shared_ptr<Capture> capture_of(const Event& event) {
  std::shared_ptr<Capture> capture = event.capture.lock();
  require(capture || !event.is_captured);
  return capture;
}

}  // namespace

Stream& Streams::create(Device& device, Context& context, bool is_blocking) {
  const Handle handle = device.new_handle();
  return all[handle] = {.handle = handle, .is_blocking = is_blocking, .context = &context};
}

void Streams::destroy(Device& device, Handle handle) {
  require(handle > Handle::per_thread_stream, cudaErrorInvalidResourceHandle);
  if (const auto capture = look_up(all, handle).capture; capture && capture->origin == handle)
    close_capture(device, *capture);
  all.erase(handle);
}

Stream& Streams::find_default(Device& device, Context& context, Handle handle) {
  if (handle == Handle::legacy_stream) return context.legacy;
  // Unlike a thread's id, it is not given to a later thread.
  thread_local Handle thread = Handle::none;
  if (thread == Handle::none) thread = device.new_handle();
  Handle& own = context.own_streams[thread];
  if (own == Handle::none) own = create(device, context, true).handle;
  return all.at(own);
}

std::vector<TaskId> order_of_next(const Stream& stream) {
  std::vector<TaskId> after{stream.last};
  if (stream.handle == Handle::legacy_stream) {
    for (const auto& [handle, task] : stream.context->since_legacy) after.push_back(task);
  } else if (stream.is_blocking) {
    after.push_back(stream.context->legacy.last);
  }
  return after;
}

void note_last(Stream& stream, TaskId task) {
  Context& context = *stream.context;
  stream.last = context.since_wait[stream.handle] = task;
  if (stream.handle == Handle::legacy_stream) {
    context.since_legacy.clear();
  } else if (stream.is_blocking) {
    context.since_legacy[stream.handle] = task;
  }
}

Stream& use_stream(Device& device, Stream& stream) {
  if (stream.handle == Handle::legacy_stream) {
    forbid_if(device, cudaErrorStreamCaptureImplicit, [&](const Capture& capture) {
      return capture.has_blocking_stream &&
             device.streams.all.at(capture.origin).context == stream.context;
    });
  }
  require(!stream.capture || stream.capture->is_valid, cudaErrorStreamCaptureInvalidated);
  return stream;
}

Stream& use_uncaptured_stream(Device& device, Stream& stream) {
  use_stream(device, stream);
  if (stream.capture) stream.capture->fail(cudaErrorStreamCaptureUnsupported);
  return stream;
}

TaskId submit(Device& device, Stream& stream, Command command) {
  if (stream.capture) {
    stream.last_nodes = {{&stream.capture->graph->add(std::move(command), stream.last_nodes)}};
    return 0;
  }
  if (auto* launch = std::get_if<Launch>(&command)) {
    launch->function.context->limits.note_launch(device, launch->function);
    launch->number = ++launch->function.context->last_launch_number;
  }
  std::vector<TaskId> after = order_of_next(stream);
  note_last(stream, queue_command(device, std::move(command), after));
  return stream.last;
}

void follow(Device& device, Stream& stream, const Stream& leader) {
  std::vector<TaskId> after = order_of_next(stream);
  std::ranges::copy(order_of_next(leader), std::back_inserter(after));
  note_last(stream, queue_command(device, Marker{}, after));
}

TaskId queue_command(Device& device, Command command, std::vector<TaskId>& after, TaskId rank) {
  std::map<Handle, Event>& events = device.events;
  // A graph may outlive the events that it names.
  if (const auto* wait = std::get_if<WaitForEvent>(&command); wait && events.contains(wait->event))
    after.push_back(events[wait->event].task);
  if (auto* record = std::get_if<RecordEvent>(&command); record && events.contains(record->event)) {
    Event& event = events[record->event];
    record->time = std::make_shared<Time>();
    event = {event.context, event.is_timed, event.sharing, device.queue.last() + 1, record->time};
  }
  return device.queue.add(std::move(command), after, rank);
}

void record_event(Device& device, Stream& stream, Handle event, bool external) {
  Event& recorded = look_up(device.events, event);
  require(recorded.context == stream.context, cudaErrorInvalidResourceHandle);
  require(stream.capture || !external, cudaErrorIllegalState);
  if (stream.capture && !external) {
    recorded = {recorded.context, recorded.is_timed, recorded.sharing, 0, nullptr, true,
                stream.capture,   stream.last_nodes};
  } else {
    submit(device, stream, RecordEvent{event});
  }
}

void wait_for_event(Device& device, Stream& stream, Handle event, bool external) {
  const Event& recorded = look_up(device.events, event);
  require(stream.capture || !external, cudaErrorIllegalState);
  if (const auto capture = external ? nullptr : capture_of(recorded)) {
    join_capture(stream, capture, recorded.last_nodes);
  } else if (!stream.capture || external) {
    submit(device, stream, WaitForEvent{event});
  } else if (recorded.task != 0) {
    stream.capture->fail(cudaErrorStreamCaptureIsolation);
  }
}

void synchronize_stream(Device& device, Stream& stream, bool may_wait) {
  Stream& found = use_uncaptured_stream(device, stream);
  forbid_unsafe_call(device);
  std::vector<TaskId> tasks{found.last};
  if (found.handle == Handle::legacy_stream) tasks = order_of_next(found);
  // One marker then stands for them all, so that streams which are long gone cost nothing.
  constexpr std::size_t many = 64;
  if (tasks.size() > many && have_ended(device, tasks)) submit(device, found, Marker{});
  synchronize(device, tasks, may_wait);
}

void synchronize_event(Device& device, Handle event, bool may_wait) {
  const Event& recorded = look_up(device.events, event);
  if (const auto capture = capture_of(recorded)) capture->fail(cudaErrorCapturedEvent);
  forbid_unsafe_call(device);
  synchronize(device, {recorded.task}, may_wait);
}

}  // namespace samebrot::device
