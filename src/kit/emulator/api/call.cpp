#include "api/call.hpp"

namespace samebrot::device::api {

cudaError run_query(Caller caller, Body<Query> body) {
  return guarded(caller, [&] {
    require_visible_device();
    Query query{the_device(), caller};
    const std::scoped_lock lock(query.device.mutex);
    body(query);
  });
}

cudaError run_call(Caller caller, Body<Call> body) {
  return run_query(caller, [&](Query& query) {
    Device& device = query.device;
    require(!Queue::is_in_host_function(), cudaErrorNotPermitted);
    require(device.sticky == cudaSuccess, device.sticky);
    device.context.is_active = true;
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
