// A context: one GPU, as a part of the program has it. The runtime uses each GPU's primary one.
#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "device/limits.hpp"
#include "device/streams.hpp"

namespace samebrot::device {

inline constexpr unsigned most_gpus = 16;

/// All that a reset forgets.
struct ContextState {
  Stream legacy;
  /// The last command of each blocking stream that has had one since the legacy stream's last, and
  /// that of every stream since the program last waited for them all.
  std::map<Handle, TaskId> since_legacy, since_wait;
  /// For each thread, its own default stream.
  std::map<Handle, Handle> own_streams;
  std::map<const void*, FunctionSettings> function_settings;
  Limits limits;
  std::uint64_t last_launch_number = 0;
  /// The GPUs whose plain allocations its kernels may touch, a bit each.
  std::uint32_t peers = 0;
  unsigned flags = 0;
  int cache_config = 0;
  /// Whether any call has needed it, and whether the runtime's has.
  bool is_active = false, has_runtime = false;
};

/// It lasts as long as the process, so that a stale handle is caught.
struct Context : ContextState {
  Handle handle = Handle::none;
  unsigned gpu = 0;
  bool is_primary = false, is_destroyed = false, has_been_reset = false;
  /// Of a primary one, by the driver's calls.
  unsigned retains = 0;
};

class Contexts {
 public:
  Context& create(Device& device, unsigned gpu);
  Context& primary(Device& device, unsigned gpu);
  /// Throws Failure unless it is one, and has not been destroyed.
  Context& find(Handle handle);

  /// The calling thread's, or null.
  static Context* current();
  /// In place of the current one.
  static void make_current(Context& context);
  static void push(Context& context);
  /// Null if there was none.
  static Context* pop();

  std::map<Handle, Context> all;
};

/// For each GPU that the program sees, its place in the machine.
const std::vector<unsigned>& visible_gpus();

}  // namespace samebrot::device
