#include "device/device.hpp"

#include <atomic>
#include <cstdio>
#include <new>

#include "device/executable.hpp"
#include "device/stop.hpp"
#include "samebrot/error.hpp"

namespace samebrot::device {
namespace {

/// The process that first used the device, or 0.
std::atomic<std::uint64_t> first_user = 0;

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

void Device::wait_for_all(Context& context) {
  const auto is_busy_too = [&](const auto& entry) {
    return &entry.second != &context && !entry.second.since_wait.empty();
  };
  const bool is_alone = std::ranges::none_of(contexts.all, is_busy_too);
  std::vector<TaskId> tasks;
  tasks.reserve(context.since_wait.size());
  for (const auto& [stream, task] : context.since_wait) tasks.push_back(task);
  if (is_alone) {
    wait_for_all();
  } else {
    for (const TaskId task : tasks) queue.wait(task);
    note_wait(tasks);
  }
  std::ranges::sort(tasks);
  std::erase_if(context.since_wait,
                [&](const auto& entry) { return std::ranges::binary_search(tasks, entry.second); });
}

void Device::reset(Context& context) {
  queue.wait_until_idle();
  announce([](Listener& listener) { listener.unloading(); });
  print_pending();
  // After a failed kernel, only a new process gets the device back.
  if (unreported != cudaSuccess) sticky = cudaErrorDevicesUnavailable;
  allocations.reset(*this, context);
  if (auto& heap = context.limits.heap) heap->release_all(memory);
  const auto is_its = [&](const auto& entry) { return entry.second.context == &context; };
  for (const auto& entry : texture_objects) {
    if (is_its(entry)) textures.remove(entry.first);
  }
  for (const auto& entry : std::map(loaded)) {
    if (is_its(entry)) unload(*entry.second.module);
  }
  std::erase_if(captures, [&](const auto& capture) {
    return streams.all.at(capture->origin).context == &context;
  });
  std::erase_if(texture_objects, is_its);
  std::erase_if(arrays, is_its);
  std::erase_if(events, is_its);
  std::erase_if(streams.all, is_its);
  static_cast<ContextState&>(context) = {};
  context.legacy.context = &context;
  context.has_been_reset = true;
  // Graphs belong to no one context.
  if (std::ranges::none_of(contexts.all,
                           [](const auto& entry) { return entry.second.is_active; })) {
    graph_memory.reset(*this);
    executables.clear();
    graphs.clear();
    conditions.clear();
  }
  for (const std::shared_ptr<Module>& module : modules) module->reset(context);
}

void Device::unload(const Module& module) {
  const auto is_its = [&](const auto& entry) { return entry.second.module.get() == &module; };
  for (const auto& entry : functions) {
    if (!is_its(entry) || functions.count(entry.first) > 1) continue;
    for (auto& [handle, context] : contexts.all) context.function_settings.erase(entry.first);
  }
  std::erase_if(functions, is_its);
  std::erase_if(variables, is_its);
  std::erase_if(loaded, is_its);
  modules.remove_if([&](const auto& other) { return other.get() == &module; });
}

Device& the_device() {
  static auto* const device = new Device;
  return *device;
}

void require_visible_device() {
  require(!visible_gpus().empty(), cudaErrorNoDevice);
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
