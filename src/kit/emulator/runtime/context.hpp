// The runtime's state, and the frame that every API call runs in.
#pragma once

#include <array>
#include <chrono>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>

#include "machine/launch.hpp"
#include "runtime/abi.hpp"
#include "runtime/device.hpp"
#include "runtime/module.hpp"

namespace samebrot::runtime {

/// Ends the API call, which returns `error`.
struct Failure {
  cudaError error;
};

inline void require(bool condition, cudaError error = cudaErrorInvalidValue) {
  if (!condition) throw Failure{error};
}

inline void require_device(int device) { require(device == 0, cudaErrorInvalidDevice); }

/// What a pointer argument points to.
template <typename Value>
Value& at(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

inline machine::Address address_of(const void* pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

template <typename Map>
auto& look_up(Map& map, const typename Map::key_type& key,
              cudaError error = cudaErrorInvalidResourceHandle) {
  const auto [entry, end] = map.equal_range(key);
  require(entry != end, error);
  return entry->second;
}

/// The name of a kernel or variable, and where it is.
struct Symbol {
  Module* module = nullptr;
  std::string name;
};

struct FunctionSettings {
  std::optional<int> most_dynamic_shared_bytes;
  int carveout = -1, cache_config = 0;
  bool allows_large_clusters = false;
};

struct Stream {
  unsigned flags = 0;
  int priority = 0;
  std::map<int, cudaLaunchAttributeValue> attributes{};
};

struct Event {
  unsigned flags = 0;
  std::optional<std::chrono::steady_clock::time_point> recorded{};
};

struct Pool {
  std::array<int, 3> reuse_policies{1, 1, 1};
  std::uint64_t release_threshold = 0, used = 0, most_used = 0, most_reserved = 0;
};

/// What the runtime knows of an allocation that the program made, beyond what Memory does.
struct Holding {
  unsigned host_flags = 0;
  Handle pool = Handle::none;
};

inline constexpr Handle default_pool{3};

/// All that cudaDeviceReset forgets.
struct Resources {
  std::map<machine::Address, Holding> holdings;
  std::map<Handle, Stream> streams{
      {Handle::none, {}}, {Handle::legacy_stream, {}}, {Handle::per_thread_stream, {}}};
  std::map<Handle, Event> events;
  std::map<Handle, Pool> pools{{default_pool, {}}};
  Handle current_pool = default_pool;
  std::map<const void*, FunctionSettings> function_settings;
  /// The kernels that may have raised the limit of the stack: see stack_limit().
  std::set<const void*> launched;
  std::set<cudaLimit> fixed_limits;
  std::map<cudaLimit, std::size_t> limits{
      {cudaLimitStackSize, 1024},           {cudaLimitPrintfFifoSize, 8650752},
      {cudaLimitMallocHeapSize, 8U << 20U}, {cudaLimitDevRuntimePendingLaunchCount, 2048},
      {cudaLimitMaxL2FetchGranularity, 64}, {cudaLimitPersistingL2CacheSize, 9830400}};
  std::optional<machine::Heap> heap;
  unsigned flags = 0;
  int cache_config = 0;
};

struct Context {
  std::mutex mutex;
  machine::Memory memory;
  std::optional<machine::Processor> processor;
  machine::Observer* observer = nullptr;
  machine::Witness* witness = nullptr;
  Resources resources;
  std::uintptr_t last_handle = 0x1000;

  std::list<Module> modules;
  /// By the host's address. Several modules may register one inline kernel or variable.
  std::multimap<const void*, Symbol> functions, variables;

  /// Work is done at the call, but the program learns of it as from a GPU: when it next waits.
  std::string unprinted;
  cudaError unreported = cudaSuccess;
  /// Once a kernel has failed, so does every call that needs the device.
  cudaError sticky = cudaSuccess;

  Handle new_handle() { return Handle{last_handle += 0x10}; }
  Stream& stream(Handle handle) { return look_up(resources.streams, handle); }
  void print_pending();
  /// What a call that waits for the device does. Throws Failure if a kernel has failed.
  void synchronize();
};

/// Never destroyed: exit handlers call CUDA, and Windows cannot join threads as it unloads a DLL.
Context& the_context();

/// Throws Failure if the program is to see no device.
void require_visible_device();
/// Of the calling thread.
cudaError& last_error();
/// For a catch block: the error to return, unless the program must stop.
cudaError handle_exception();

/// Runs an API call that works even after a kernel has failed.
template <typename Body>
cudaError query(Body body) {
  try {
    require_visible_device();
    body();
    return cudaSuccess;
  } catch (...) {
    return last_error() = handle_exception();
  }
}

/// Runs an API call that needs the device. One runs at a time.
template <typename Body>
cudaError call(Body body) {
  return query([&] {
    Context& context = the_context();
    const std::scoped_lock lock(context.mutex);
    require(context.sticky == cudaSuccess, context.sticky);
    body(context);
  });
}

/// What differs between the runtimes' versions: cuda12.cpp or cuda13.cpp.
extern const int runtime_version;
extern const cudaError bad_extent_error;

}  // namespace samebrot::runtime
