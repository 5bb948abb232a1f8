// The API for objects of the program's that live as long as a graph needs them.
#include "api/graphs.hpp"

namespace samebrot::device::api {
namespace {

UserObject& object_at(const Call& call, Handle object) {
  return look_up(call.device.user_objects, object, cudaErrorInvalidValue);
}

}  // namespace

void cudaUserObjectCreate(Call& call, Handle* object, void* data, cudaHostFn_t destroy,
                          unsigned count, unsigned flags) {
  constexpr unsigned nothing_waits_for_it = 1;
  require(object != nullptr && destroy != nullptr && count != 0 && flags == nothing_waits_for_it);
  Device& device = call.device;
  *object = device.new_handle();
  const std::shared_ptr<void> life(&device, [&device, handle = *object, destroy, data](void*) {
    device.user_objects.erase(handle);
    device.queue.call_soon({destroy, data});
  });
  device.user_objects[*object] = {life, {count, life}};
}

void cudaUserObjectRetain(Call& call, Handle object, unsigned count) {
  UserObject& found = object_at(call, object);
  found.held_by_program.insert(found.held_by_program.end(), count, found.life.lock());
}

void cudaUserObjectRelease(Call& call, Handle object, unsigned count) {
  UserObject& found = object_at(call, object);
  require(count <= found.held_by_program.size());
  // The last to let go erases `found`.
  const std::shared_ptr<void> last = found.life.lock();
  found.held_by_program.resize(found.held_by_program.size() - count);
}

void cudaGraphRetainUserObject(Call& call, Handle graph, Handle object, unsigned count,
                               unsigned flags) {
  constexpr unsigned moves = 1;
  Graph& holder = graph_at(call, graph);
  const std::shared_ptr<void> life = object_at(call, object).life.lock();
  require(count != 0 && flags <= moves);
  if (flags == moves) cudaUserObjectRelease(call, object, count);
  while (count-- != 0) holder.user_objects.emplace(object, life);
}

void cudaGraphReleaseUserObject(Call& call, Handle graph, Handle object, unsigned count) {
  auto& held = graph_at(call, graph).user_objects;
  require(count <= held.count(object));
  while (count-- != 0) held.erase(held.find(object));
}

}  // namespace samebrot::device::api
