// The process's GPUs, which share one memory and one queue. Every stand-in library works on it,
// under its lock.
#pragma once

#include <algorithm>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "device/allocations.hpp"
#include "device/context.hpp"
#include "device/graph.hpp"
#include "device/graph_memory.hpp"
#include "device/objects.hpp"
#include "device/queue.hpp"
#include "device/virtual_memory.hpp"

namespace samebrot::device {

struct Executable;

/// The name of a kernel or variable, and where it is.
struct Symbol {
  std::shared_ptr<Module> module;
  std::string name;
  /// Null unless only one context has it.
  Context* context = nullptr;
};

struct Device {
  std::mutex mutex;
  machine::Memory memory;
  std::optional<machine::Processor> processor;
  Queue queue{*this};
  Contexts contexts;
  Streams streams;
  std::map<Handle, Event> events;
  std::vector<std::shared_ptr<Capture>> captures;
  Allocations allocations;
  VirtualMemory virtual_memory;
  std::map<Handle, Array> arrays;
  machine::Textures textures;
  std::map<std::uint64_t, TextureObject> texture_objects;
  std::map<Handle, BlasHandle> blas_handles;

  GraphMemory graph_memory;
  /// Those that the program must destroy.
  std::map<Handle, std::shared_ptr<Graph>> graphs;
  std::map<Handle, std::shared_ptr<Executable>> executables;
  std::map<Handle, std::weak_ptr<Condition>> conditions;
  /// Every graph and node, whoever owns it.
  std::map<Handle, Graph*> all_graphs;
  std::map<Handle, Node*> all_nodes;
  std::map<Handle, UserObject> user_objects;

  std::list<std::shared_ptr<Module>> modules;
  /// By the host's address. Several modules may register one inline kernel or variable.
  std::multimap<const void*, Symbol> functions, variables;
  std::map<Handle, Loaded> loaded;
  std::map<Handle, Link> links;
  /// As on a GPU, kernels of one name give one address for it.
  std::set<std::string> told_names;
  /// That of the kernels which the emulator itself launches, once it has needed one.
  Handle own_library = Handle::none;

  std::vector<Listener*> listeners;
  std::uint32_t order = 0;
  bool has_other_schedule = false;

  /// The program learns of a kernel's output and failure as from a GPU: when it next waits.
  std::string unprinted;
  cudaError unreported = cudaSuccess;
  /// Once it has learnt of a failure, every call that needs the device fails too.
  cudaError sticky = cudaSuccess;

  Handle new_handle() { return Handle{last_handle += 0x10}; }
  void print_pending();
  /// Once a call knows that these have ended. These four throw Failure if a kernel has failed.
  void note_wait(std::span<const TaskId> tasks);
  void wait(TaskId task);
  void wait_for_all();
  void wait_for_all(Context& context);
  void reset(Context& context);
  /// Forgets a module, and the handles of its kernels and variables.
  void unload(const Module& module);
  /// Unlocks the device meanwhile, unless there is no listener.
  template <class Tell>
  void announce(const Tell& tell);
  /// The same from the last listener to the first, so that each one's work lies within the earlier
  /// ones'.
  template <class Tell>
  void announce_end(const Tell& tell);

  /// Whether the program has called cuInit, or the runtime.
  bool is_initialised = false;
  std::uintptr_t last_handle = 0x1000;
};

/// Never destroyed: exit handlers call CUDA, and Windows cannot join threads as it unloads a DLL.
Device& the_device();

class Unlocked {
 public:
  explicit Unlocked(Device& device) : mutex_(device.mutex) { mutex_.unlock(); }
  Unlocked(const Unlocked&) = delete;
  Unlocked& operator=(const Unlocked&) = delete;
  ~Unlocked() { mutex_.lock(); }

 private:
  std::mutex& mutex_;
};

template <class Tell>
void Device::announce(const Tell& tell) {
  if (listeners.empty()) return;
  const Unlocked unlocked(*this);
  for (Listener* listener : listeners) tell(*listener);
}

template <class Tell>
void Device::announce_end(const Tell& tell) {
  if (listeners.empty()) return;
  const Unlocked unlocked(*this);
  std::for_each(listeners.rbegin(), listeners.rend(), [&](Listener* listener) { tell(*listener); });
}

/// Throws Failure if the program is to see no device.
void require_visible_device();
/// It has neither the GPU's context nor the emulator's threads.
bool is_forked_child();

}  // namespace samebrot::device
