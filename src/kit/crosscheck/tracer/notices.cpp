#include "tracer/notices.hpp"

#include <chrono>
#include <mutex>

#include "tracer/hook.hpp"
#include "tracer/listener.hpp"

namespace samebrot::tracer {

using api::cudaLaunchConfig_t, device::cudaSuccess;

cudaError waited(cudaError result, const Wait& wait) {
  with_tracer([&](Tracer& tracer) { tracer.waited(result, wait); });
  return result;
}

cudaError calling_back(cudaError result, Handle stream) {
  with_tracer([&](Tracer& tracer) { tracer.calling_back(stream); });
  return result;
}

std::size_t room_for(std::size_t size) {
  with_tracer([&](Tracer& tracer) { size = tracer.room_for(size); });
  return size;
}

cudaError launch(const void* kernel, const cudaLaunchConfig_t& config, void** arguments,
                 const Tracer::Start& start) {
  cudaError result = plan().emulated ? start(arguments) : cudaSuccess;
  if (!plan().emulated) {
    with_tracer([&](Tracer& tracer) { result = tracer.launch(kernel, config, arguments, start); });
  } else if (result != cudaSuccess) {
    // A survey gives it time, as to a slow host function.
    const std::chrono::seconds patience(plan().survey ? plan().patience_seconds : 0);
    const bool is_out_of_turn = !emulator_catches_up(patience);
    with_tracer([&](Tracer& tracer) { tracer.refused(kernel, config, result, is_out_of_turn); });
  }
  return result;
}

cudaError launch_graph(Handle graph, Handle stream, const Tracer::Start& start) {
  if (plan().emulated) return start(nullptr);
  cudaError result = cudaSuccess;
  with_tracer([&](Tracer& tracer) { result = tracer.launch_graph(graph, stream, start); });
  return result;
}

cudaError allocated(cudaError result, void** address, std::size_t size, Buffer::Kind kind,
                    Handle stream) {
  if (result == cudaSuccess && !plan().emulated)
    with_tracer([&](Tracer& tracer) { tracer.allocated(*address, size, kind, stream); });
  return result;
}

void move_addresses() {
  static std::once_flag moved;
  if (!plan().unsettle) return;
  std::call_once(moved, [] {
    const Unheard unheard;
    allocate(std::size_t{1} << 20);
  });
}

void freeing(const void* address) {
  if (!plan().emulated) with_tracer([&](Tracer& tracer) { tracer.freeing(address); });
}

void ending_context(Handle context, std::optional<int> reset_device) {
  if (plan().emulated) emulator()->wait_until_idle();
  with_tracer([&](Tracer& tracer) {
    tracer.moving_pages();
    tracer.freeing_all([&](const Buffer& buffer) {
      if (plan().emulated && buffer.is_variable)
        return emulator()->ends_with(buffer.address, context);
      const Handle own = context_of(buffer.address);
      return own != Handle::none ? own == context
                                 : !plan().emulated && device_of(buffer.address) == reset_device;
    });
  });
}

}  // namespace samebrot::tracer
