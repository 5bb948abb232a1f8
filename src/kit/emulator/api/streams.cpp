// The API for streams, events and host functions.
#include <algorithm>

#include "api/call.hpp"

namespace samebrot::device::api {
namespace {

constexpr int least_priority = 0, greatest_priority = -5;

void require_stream_attribute(cudaLaunchAttributeID id) {
  require(id == cudaLaunchAttributeAccessPolicyWindow ||
          id == cudaLaunchAttributeSynchronizationPolicy ||
          (id >= cudaLaunchAttributePriority && id <= cudaLaunchAttributeMemSyncDomain));
}

bool is_external(unsigned flags) {
  require(flags <= external_event);
  return flags == external_event;
}

}  // namespace

void cudaDeviceGetStreamPriorityRange(Call& /*call*/, int* least, int* greatest) {
  give(least, least_priority);
  give(greatest, greatest_priority);
}

void cudaStreamCreateWithPriority(Call& call, Handle* stream, unsigned flags, int priority) {
  require(flags <= stream_flags && stream != nullptr);
  Stream& made = call.device.streams.create(call.device, call.context(), flags == 0);
  made.priority = std::clamp(priority, greatest_priority, least_priority);
  *stream = made.handle;
}

void cudaStreamCreateWithFlags(Call& call, Handle* stream, unsigned flags) {
  cudaStreamCreateWithPriority(call, stream, flags, least_priority);
}

void cudaStreamCreate(Call& call, Handle* stream) { cudaStreamCreateWithFlags(call, stream, 0); }

void cudaStreamDestroy(Call& call, Handle stream) {
  call.device.streams.destroy(call.device, stream);
}

void cudaStreamGetFlags(Call& call, Handle stream, unsigned* flags) {
  at(flags) = call.stream(stream).is_blocking ? 0 : stream_flags;
}

void cudaStreamGetPriority(Call& call, Handle stream, int* priority) {
  at(priority) = call.stream(stream).priority;
}

void cudaStreamGetId(Call& call, Handle stream, unsigned long long* id) {
  at(id) = static_cast<unsigned long long>(call.stream(stream).handle);
}

void cudaStreamGetDevice(Call& call, Handle stream, int* device) {
  at(device) = static_cast<int>(call.stream(stream).context->gpu);
}

void cudaStreamGetAttribute(Call& call, Handle stream, cudaLaunchAttributeID id,
                            cudaLaunchAttributeValue* value) {
  require_stream_attribute(id);
  Stream& found = call.stream(stream);
  // CUDA's answer for a policy that was never set.
  if (id == cudaLaunchAttributeSynchronizationPolicy)
    found.hints.insert({id, {'\xff', '\xff', '\xff', '\xff'}});
  at(value).pad = found.hints[id];
  if (id == cudaLaunchAttributePriority) value->priority = found.priority;
}

void cudaStreamSetAttribute(Call& call, Handle stream, cudaLaunchAttributeID id,
                            const cudaLaunchAttributeValue* value) {
  require_stream_attribute(id);
  Stream& found = call.stream(stream);
  found.hints[id] = at(value).pad;
  if (id == cudaLaunchAttributePriority)
    found.priority = std::clamp(value->priority, greatest_priority, least_priority);
}

void cudaStreamCopyAttributes(Call& call, Handle to, Handle from) {
  call.stream(to).hints = call.stream(from).hints;
  call.stream(to).priority = call.stream(from).priority;
}

void cudaStreamSynchronize(Call& call, Handle stream) {
  synchronize_stream(call.device, call.stream(stream), true);
}

void cudaStreamQuery(Call& call, Handle stream) {
  synchronize_stream(call.device, call.stream(stream), false);
}

void cudaStreamWaitEvent(Call& call, Handle stream, Handle event, unsigned flags) {
  wait_for_event(call.device, call.use(stream), event, is_external(flags));
}

void cudaStreamAddCallback(Call& call, Handle stream, cudaStreamCallback_t function, void* data,
                           unsigned flags) {
  Stream& used = call.use_uncaptured(stream);
  require(function != nullptr && flags == 0);
  submit(call.device, used, Callback{function, stream, data});
}

void cudaLaunchHostFunc(Call& call, Handle stream, cudaHostFn_t function, void* data) {
  require(function != nullptr);
  submit(call.device, call.use(stream), HostCall{function, data});
}

void cudaEventCreateWithFlags(Call& call, Handle* event, unsigned flags) {
  const bool is_timed = (flags & event_without_timing) == 0;
  const bool may_be_shared = (flags & event_between_processes) != 0;
  require(flags <= event_flags && !(is_timed && may_be_shared));
  Context& context = call.context();
  at(event) = call.device.new_handle();
  call.device.events[*event] = {
      &context, is_timed, may_be_shared ? Event::Sharing::allowed : Event::Sharing::forbidden};
}

void cudaEventCreate(Call& call, Handle* event) { cudaEventCreateWithFlags(call, event, 0); }

void cudaEventDestroy(Call& call, Handle event) {
  require(call.device.events.erase(event) != 0, cudaErrorInvalidResourceHandle);
}

void cudaEventRecordWithFlags(Call& call, Handle event, Handle stream, unsigned flags) {
  record_event(call.device, call.use(stream), event, is_external(flags));
  const Event& recorded = call.device.events.at(event);
  if (recorded.sharing == Event::Sharing::begun) call.device.queue.wait(recorded.task);
}

void cudaEventRecord(Call& call, Handle event, Handle stream) {
  cudaEventRecordWithFlags(call, event, stream, 0);
}

void cudaEventSynchronize(Call& call, Handle event) { synchronize_event(call.device, event, true); }

// Unlike other calls, it works in a host function.
void cudaEventQuery(Query& query, Handle event) {
  require(query.device.sticky == cudaSuccess, query.device.sticky);
  synchronize_event(query.device, event, false);
}

void cudaEventElapsedTime(Call& call, float* milliseconds, Handle start, Handle end) {
  const Event& first = look_up(call.device.events, start);
  const Event& second = look_up(call.device.events, end);
  require(milliseconds != nullptr);
  require(!first.is_captured && !second.is_captured, cudaErrorCapturedEvent);
  require(first.time && first.is_timed && second.time && second.is_timed &&
              first.context == second.context,
          cudaErrorInvalidResourceHandle);
  require(*first.time && *second.time,
          call.device.unreported != cudaSuccess ? call.device.unreported : cudaErrorNotReady);
  *milliseconds = std::chrono::duration<float, std::milli>(**second.time - **first.time).count();
  call.device.note_wait(std::array{first.task, second.task});
}

}  // namespace samebrot::device::api
