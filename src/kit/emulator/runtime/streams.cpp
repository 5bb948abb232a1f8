// The API for streams and events. All work is done at the call, so a stream is always idle.
#include <algorithm>

#include "runtime/context.hpp"

namespace samebrot::runtime {
namespace {

constexpr int least_priority = 0, greatest_priority = -5;

Event& event_of(Context& context, Handle handle) {
  return look_up(context.resources.events, handle);
}

/// Gives the stream's state, for a function that is then called with nothing locked.
template <typename Call>
cudaError call_back(Handle stream, bool has_function, Call function) {
  cudaError state = cudaSuccess;
  const cudaError error = call([&](Context& context) {
    context.stream(stream);
    require(has_function);
    context.print_pending();
    state = context.unreported;
  });
  if (error == cudaSuccess) function(state);
  return error;
}

}  // namespace

extern "C" cudaError cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&](Context&) {
    if (least != nullptr) *least = least_priority;
    if (greatest != nullptr) *greatest = greatest_priority;
  });
}

extern "C" cudaError cudaStreamCreateWithPriority(Handle* stream, unsigned flags, int priority) {
  return call([&](Context& context) {
    require(flags <= stream_flags);
    at(stream) = context.new_handle();
    context.resources.streams[*stream] = {flags,
                                          std::clamp(priority, greatest_priority, least_priority)};
  });
}

extern "C" cudaError cudaStreamCreateWithFlags(Handle* stream, unsigned flags) {
  return cudaStreamCreateWithPriority(stream, flags, least_priority);
}

extern "C" cudaError cudaStreamCreate(Handle* stream) {
  return cudaStreamCreateWithFlags(stream, 0);
}

extern "C" cudaError cudaStreamDestroy(Handle stream) {
  return call([&](Context& context) {
    require(stream > Handle::per_thread_stream && context.resources.streams.erase(stream) != 0,
            cudaErrorInvalidResourceHandle);
  });
}

extern "C" cudaError cudaStreamGetFlags(Handle stream, unsigned* flags) {
  return call([&](Context& context) { at(flags) = context.stream(stream).flags; });
}

extern "C" cudaError cudaStreamGetPriority(Handle stream, int* priority) {
  return call([&](Context& context) { at(priority) = context.stream(stream).priority; });
}

extern "C" cudaError cudaStreamGetId(Handle stream, unsigned long long* id) {
  return call([&](Context& context) {
    context.stream(stream);
    at(id) = static_cast<unsigned long long>(std::max(stream, Handle::legacy_stream));
  });
}

extern "C" cudaError cudaStreamGetDevice(Handle stream, int* device) {
  return call([&](Context& context) {
    context.stream(stream);
    at(device) = 0;
  });
}

extern "C" cudaError cudaStreamGetAttribute(Handle stream, int id,
                                            cudaLaunchAttributeValue* value) {
  return call([&](Context& context) { at(value) = context.stream(stream).attributes[id]; });
}

extern "C" cudaError cudaStreamSetAttribute(Handle stream, int id,
                                            const cudaLaunchAttributeValue* value) {
  return call([&](Context& context) { context.stream(stream).attributes[id] = at(value); });
}

extern "C" cudaError cudaStreamCopyAttributes(Handle to, Handle from) {
  return call(
      [&](Context& context) { context.stream(to).attributes = context.stream(from).attributes; });
}

extern "C" cudaError cudaStreamSynchronize(Handle stream) {
  return call([&](Context& context) {
    context.stream(stream);
    context.synchronize();
  });
}

extern "C" cudaError cudaStreamQuery(Handle stream) { return cudaStreamSynchronize(stream); }

extern "C" cudaError cudaStreamWaitEvent(Handle stream, Handle event, unsigned /*flags*/) {
  return call([&](Context& context) {
    context.stream(stream);
    event_of(context, event);
  });
}

extern "C" cudaError cudaStreamAddCallback(Handle stream,
                                           void (*function)(Handle, cudaError, void*), void* data,
                                           unsigned flags) {
  return call_back(stream, function != nullptr && flags == 0,
                   [&](cudaError state) { function(stream, state, data); });
}

extern "C" cudaError cudaLaunchHostFunc(Handle stream, void (*function)(void*), void* data) {
  return call_back(stream, function != nullptr, [&](cudaError state) {
    if (state == cudaSuccess) function(data);
  });
}

// Libraries ask these three, in case their caller is building a graph. None can be.
extern "C" cudaError cudaStreamIsCapturing(Handle stream, int* capturing) {
  return call([&](Context& context) {
    context.stream(stream);
    at(capturing) = 0;
  });
}

extern "C" cudaError cudaStreamGetCaptureInfo(Handle stream, int* capturing) {
  return cudaStreamIsCapturing(stream, capturing);
}

extern "C" cudaError cudaThreadExchangeStreamCaptureMode(int* mode) {
  thread_local int threads_mode = 0;
  return query([&] { std::swap(at(mode), threads_mode); });
}

extern "C" cudaError cudaEventCreateWithFlags(Handle* event, unsigned flags) {
  return call([&](Context& context) {
    require(flags <= event_flags);
    at(event) = context.new_handle();
    context.resources.events[*event] = {flags};
  });
}

extern "C" cudaError cudaEventCreate(Handle* event) { return cudaEventCreateWithFlags(event, 0); }

extern "C" cudaError cudaEventDestroy(Handle event) {
  return call([&](Context& context) {
    require(context.resources.events.erase(event) != 0, cudaErrorInvalidResourceHandle);
  });
}

extern "C" cudaError cudaEventRecord(Handle event, Handle stream) {
  return call([&](Context& context) {
    context.stream(stream);
    event_of(context, event).recorded = std::chrono::steady_clock::now();
  });
}

extern "C" cudaError cudaEventRecordWithFlags(Handle event, Handle stream, unsigned /*flags*/) {
  return cudaEventRecord(event, stream);
}

extern "C" cudaError cudaEventSynchronize(Handle event) {
  return call([&](Context& context) {
    event_of(context, event);
    context.synchronize();
  });
}

extern "C" cudaError cudaEventQuery(Handle event) { return cudaEventSynchronize(event); }

extern "C" cudaError cudaEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  return call([&](Context& context) {
    const auto time_of = [&](Handle handle) {
      const Event& event = event_of(context, handle);
      require(event.recorded && (event.flags & event_without_timing) == 0,
              cudaErrorInvalidResourceHandle);
      return *event.recorded;
    };
    at(milliseconds) =
        std::chrono::duration<float, std::milli>(time_of(end) - time_of(start)).count();
  });
}

}  // namespace samebrot::runtime
