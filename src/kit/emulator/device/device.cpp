#include "device/device.hpp"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <string_view>

#include "device/executable.hpp"
#include "device/stop.hpp"
#include "samebrot/error.hpp"

namespace samebrot::device {
namespace {

/// The process that first used the device, or 0.
std::atomic<std::uint64_t> first_user = 0;

/// The list ends at its first entry that names no device.
bool device_is_visible() {
  const char* setting = std::getenv("CUDA_VISIBLE_DEVICES");
  if (setting == nullptr) return true;
  const std::string_view list = setting;
  return list.starts_with('0') || list.starts_with("GPU-");
}

}  // namespace

void Device::print_pending() {
  if (unprinted.empty()) return;
  std::fwrite(unprinted.data(), 1, unprinted.size(), stdout);
  std::fflush(stdout);
  unprinted.clear();
}

void Device::note_wait(std::span<const TaskId> tasks) {
  announce([&](Listener& listener) {
    for (const TaskId task : tasks) {
      if (task != 0) listener.waited(task);
    }
  });
  print_pending();
  allocations.shrink_pools();
  sticky = unreported;
  require(sticky == cudaSuccess, sticky);
}

void Device::wait(TaskId task) {
  queue.wait(task);
  note_wait({&task, 1});
}

void Device::wait_for_all() {
  const TaskId last = queue.last();
  queue.wait_for_all();
  announce([&](Listener& listener) { listener.waited_for_all(last); });
  note_wait({});
}

void Device::reset() {
  queue.wait_until_idle();
  announce([](Listener& listener) { listener.unloading(); });
  print_pending();
  // After a failed kernel, only a new process gets the device back.
  if (unreported != cudaSuccess) sticky = cudaErrorDevicesUnavailable;
  allocations.reset(*this);
  graph_memory.reset(*this);
  if (auto& heap = context.limits.heap) heap->release_all(memory);
  context = {};
  has_been_reset = true;
  for (const std::shared_ptr<Module>& module : modules) module->reset();
}

Device& the_device() {
  static auto* const device = new Device;
  return *device;
}

void require_visible_device() {
  static const bool visible = device_is_visible();
  require(visible, cudaErrorNoDevice);
  if (first_user == 0) first_user = process_id();
  require(!is_forked_child(), cudaErrorInitializationError);
}

bool is_forked_child() { return first_user != 0 && first_user != process_id(); }

cudaError handle_exception() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.error;
  } catch (const InputError& error) {
    stop(Cause::bad_build, error.what());
  } catch (const std::bad_alloc&) {
    stop(Cause::unsupported, "the emulator is out of memory");
  } catch (const std::exception& error) {
    stop(Cause::unsupported, error.what());
  }
}

}  // namespace samebrot::device
