// The frame that an API call runs in.
//
// Each function of this folder whose name starts with "cu" or "__cuda" is exported: see
// write_exports.cmake. Its first parameter says what it needs.
//   Call&   the device, in working order. It fails by throwing Failure, and its commands then run.
//   Query&  the same, but it also works after a kernel has failed, and in a host function.
//   Caller  nothing. It returns what it likes, and takes the lock if it must.
#pragma once

#include <mutex>
#include <utility>

#include "api/abi.hpp"
#include "api/caller.hpp"
#include "device/device.hpp"

namespace samebrot::device::api {

struct Query {
  /// The thread's current one. The runtime makes a primary one current if there is none.
  [[nodiscard]] Context& bound_context() const;
  /// The same, in working order.
  [[nodiscard]] Context& context() const;

  Device& device;
  Caller caller;
};

struct Call : Query {
  /// Gives the default stream its name.
  [[nodiscard]] Handle named(Handle stream) const {
    if (stream != Handle::none) return stream;
    return caller.has_own_stream ? Handle::per_thread_stream : Handle::legacy_stream;
  }
  /// To ask after it, or to change its settings.
  [[nodiscard]] Stream& stream(Handle handle) const {
    if (handle > Handle::per_thread_stream) return look_up(device.streams.all, handle);
    return device.streams.find_default(device, context(), named(handle));
  }
  /// A module's function has its own.
  [[nodiscard]] Context& context_of(const void* function) const {
    const auto found = device.functions.find(function);
    return found != device.functions.end() && found->second.context != nullptr
               ? *found->second.context
               : context();
  }
  /// To give it work.
  [[nodiscard]] Stream& use(Handle handle) const { return use_stream(device, stream(handle)); }
  /// To give it work that no graph can keep.
  [[nodiscard]] Stream& use_uncaptured(Handle handle) const {
    return use_uncaptured_stream(device, stream(handle));
  }
};

inline unsigned require_device(int device) {
  require(device >= 0 && std::cmp_less(device, visible_gpus().size()), cudaErrorInvalidDevice);
  return static_cast<unsigned>(device);
}

/// What a pointer argument points to.
template <typename Value>
Value& at(Value* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

/// The same, for an array.
template <typename Value>
std::span<Value> at(Value* pointer, std::size_t count) {
  require(pointer != nullptr || count == 0);
  return {pointer, count};
}

/// For a result that the program need not ask for.
template <typename Value, typename Given>
void give(Value* pointer, Given value) {
  if (pointer != nullptr) *pointer = value;
}

inline Address address_of(const void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

/// Of the calling thread.
cudaError& last_error(Caller caller);
/// What the caller's library returns for it. The runtime keeps it as its last error too.
cudaError report_error(Caller caller, cudaError error);
/// The body of each exported function that has none.
[[noreturn]] void refuse_call(const char* name);

template <typename Work>
cudaError guarded(Caller caller, const Work& work) {
  try {
    work();
    return cudaSuccess;
  } catch (...) {
    return report_error(caller, handle_exception());
  }
}

/// Unlike a std::function, it adds little code to each of some hundreds of calls.
template <class Frame>
class Body {
 public:
  template <class Work>
  Body(const Work& work)
      : work_(&work),
        run_([](const void* given, Frame& frame) { (*static_cast<const Work*>(given))(frame); }) {}

  void operator()(Frame& frame) const { run_(work_, frame); }

 private:
  const void* work_;
  void (*run_)(const void*, Frame&);
};

cudaError run_query(Caller caller, Body<Query> body);
cudaError run_call(Caller caller, Body<Call> body);

}  // namespace samebrot::device::api
