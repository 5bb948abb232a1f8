#include "api/call.hpp"

namespace samebrot::device::api {

Context& Query::bound_context() const {
  if (Contexts::current() == nullptr) {
    require(caller.library != Caller::Library::driver, cudaErrorDeviceUninitialized);
    Contexts::push(device.contexts.primary(device, 0));
  }
  return *Contexts::current();
}

Context& Query::context() const {
  Context& context = bound_context();
  if (context.is_primary && caller.library != Caller::Library::driver)
    context.is_active = context.has_runtime = true;
  require(context.is_active, cudaErrorContextIsDestroyed);
  return context;
}

cudaError run_query(Caller caller, Body<Query> body) {
  return guarded(caller, [&] {
    require_visible_device();
    Query query{the_device(), caller};
    const std::scoped_lock lock(query.device.mutex);
    require(query.device.is_initialised || caller.library != Caller::Library::driver,
            cudaErrorInitializationError);
    query.device.is_initialised = true;
    body(query);
  });
}

cudaError run_call(Caller caller, Body<Call> body) {
  return run_query(caller, [&](Query& query) {
    Device& device = query.device;
    require(!Queue::is_in_host_function(), cudaErrorNotPermitted);
    require(device.sticky == cudaSuccess, device.sticky);
    if (caller.library != Caller::Library::driver) static_cast<void>(query.context());
    const TaskId before = device.queue.last();
    const auto run_its_commands = [&] {
      if (device.queue.last() == before) return;
      device.queue.advance();
      device.announce([](Listener& listener) { listener.returning(); });
    };
    Call call{query};
    try {
      body(call);
    } catch (const Failure&) {
      run_its_commands();
      throw;
    }
    run_its_commands();
  });
}

}  // namespace samebrot::device::api
