// The driver's API for contexts.
#include "api/call.hpp"

namespace samebrot::device::api {
namespace {

void set_flags(Context& context, unsigned flags) {
  const unsigned schedule = flags & schedule_flags;
  require(flags <= device_flags && (schedule & (schedule - 1)) == 0);
  context.flags = flags;
}

Context& context_or_current(Query& query, Handle context) {
  return context == Handle::none ? query.bound_context() : query.device.contexts.find(context);
}

Context& primary_of(Query& query, int device) {
  return query.device.contexts.primary(query.device, require_device(device));
}

}  // namespace

cudaError cuInit(Caller caller, unsigned flags) {
  return guarded(caller, [&] {
    require(flags == 0);
    require_visible_device();
    const std::scoped_lock lock(the_device().mutex);
    the_device().is_initialised = true;
  });
}

void cudaSetDeviceFlags(Call& call, unsigned flags) { set_flags(call.context(), flags); }

void cudaGetDeviceFlags(Query& query, unsigned* flags) {
  const Context& context = query.bound_context();
  at(flags) = context.has_been_reset && !context.is_active ? 0 : context.flags | device_maps_host;
}

void cuCtxGetFlags(Query& query, unsigned* flags) { at(flags) = query.bound_context().flags; }

void cuDevicePrimaryCtxRetain(Query& query, Handle* handle, int device) {
  Context& context = primary_of(query, device);
  at(handle) = context.handle;
  context.is_active = true;
  ++context.retains;
}

void cuDevicePrimaryCtxRelease_v2(Query& query, int device) {
  Context& context = primary_of(query, device);
  require(context.retains != 0, cudaErrorDeviceUninitialized);
  if (--context.retains == 0 && !context.has_runtime) query.device.reset(context);
}

void cuDevicePrimaryCtxReset_v2(Query& query, int device) {
  query.device.reset(primary_of(query, device));
}

void cuDevicePrimaryCtxSetFlags_v2(Query& query, int device, unsigned flags) {
  set_flags(primary_of(query, device), flags);
}

void cuDevicePrimaryCtxGetState(Query& query, int device, unsigned* flags, int* is_active) {
  const Context& context = primary_of(query, device);
  at(flags) = context.flags;
  at(is_active) = context.is_active ? 1 : 0;
}

void cuCtxCreate_v2(Query& query, Handle* handle, unsigned flags, int device) {
  require(handle != nullptr);
  Context& context = query.device.contexts.create(query.device, require_device(device));
  set_flags(context, flags);
  context.is_active = true;
  Contexts::push(context);
  *handle = context.handle;
}

void cuCtxCreate_v3(Query& query, Handle* handle, const void* /*affinities*/, int count,
                    unsigned flags, int device) {
  require(count == 0, cudaErrorUnsupportedExecAffinity);
  cuCtxCreate_v2(query, handle, flags, device);
}

void cuCtxCreate_v4(Query& query, Handle* handle, const int* parameters, unsigned flags,
                    int device) {
  constexpr int count_of_affinities = 2;
  cuCtxCreate_v3(query, handle, nullptr,
                 parameters == nullptr ? 0 : parameters[count_of_affinities], flags, device);
}

void cuCtxDestroy_v2(Query& query, Handle handle) {
  require(handle != Handle::none);
  Context& context = query.device.contexts.find(handle);
  require(!context.is_primary, cudaErrorDeviceUninitialized);
  query.device.reset(context);
  context.is_destroyed = true;
  if (Contexts::current() == &context) Contexts::pop();
}

void cuCtxPushCurrent_v2(Query& query, Handle handle) {
  require(handle != Handle::none);
  Contexts::push(look_up(query.device.contexts.all, handle, cudaErrorDeviceUninitialized));
}

void cuCtxPopCurrent_v2(Query& /*query*/, Handle* handle) {
  const Context* popped = Contexts::pop();
  require(popped != nullptr, cudaErrorDeviceUninitialized);
  give(handle, popped->handle);
}

void cuCtxSetCurrent(Query& query, Handle handle) {
  if (handle == Handle::none) {
    Contexts::pop();
  } else {
    Contexts::make_current(
        look_up(query.device.contexts.all, handle, cudaErrorDeviceUninitialized));
  }
}

void cuCtxGetCurrent(Query& /*query*/, Handle* handle) {
  const Context* context = Contexts::current();
  at(handle) = context == nullptr ? Handle::none : context->handle;
}

void cuCtxGetDevice_v2(Query& query, int* device, Handle context) {
  at(device) = static_cast<int>(context_or_current(query, context).gpu);
}

void cuCtxGetId(Query& query, Handle context, Handle* id) {
  at(id) = context_or_current(query, context).handle;
}

void cuCtxGetApiVersion(Query& query, Handle context, unsigned* version) {
  require(context_or_current(query, context).is_active, cudaErrorDeviceUninitialized);
  at(version) = 3020;
}

void cuCtxSynchronize_v2(Call& call, Handle handle) {
  Context& context = context_or_current(call, handle);
  require(context.is_active, cudaErrorContextIsDestroyed);
  forbid_if(call.device, cudaErrorStreamCaptureUnsupported, [&](const Capture& capture) {
    return call.device.streams.all.at(capture.origin).context == &context;
  });
  call.device.wait_for_all(context);
}

void cuStreamGetCtx_v2(Call& call, Handle stream, Handle* context, Handle* green_context) {
  give(context, call.stream(stream).context->handle);
  give(green_context, Handle::none);
}

void cuStreamGetCtx(Call& call, Handle stream, Handle* context) {
  cuStreamGetCtx_v2(call, stream, &at(context), nullptr);
}

}  // namespace samebrot::device::api
