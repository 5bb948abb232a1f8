// Follows a program's use of the device, and records what the program can see of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tracer/buffers.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {

/// One side of a copy: rows of `Copy::width` bytes, in slices.
struct Rows {
  const void* start = nullptr;
  std::size_t pitch = 0, slice_pitch = 0;
};

struct Copy {
  Rows to, from;
  std::size_t width = 0, height = 1, depth = 1;
  Handle stream = Handle::none;
};

struct Variable {
  const void* module = nullptr;
  std::string symbol;
  std::size_t size = 0;
  /// For a managed one, where the runtime puts its address.
  void** managed_address = nullptr;
  std::uint64_t address = 0;
};

class Tracer {
 public:
  void add_kernel(const void* host_function, const char* symbol);
  void add_kernel_handle(const void* handle, const void* host_function);
  void add_variable(const void* host_variable, Variable variable);
  void remove_module(const void* module);
  /// Null if it is unknown.
  const std::byte* variable_address(const void* host_variable);

  void allocated(void* address, std::size_t size, Buffer::Kind kind, Handle stream = Handle::none);
  void freeing(const void* address);
  /// Before a reset, and at the program's end.
  void freeing_all();

  /// `start` gets the arguments to launch with. A null kernel stands for a graph.
  cudaError launch(const void* kernel, const runtime::cudaLaunchConfig_t& config, void** arguments,
                   const std::function<cudaError(void**)>& start);
  void copying(const Copy& copy);
  void copied(const Copy& copy, bool has_waited);
  /// The program has waited for the device, so it may look at managed and pinned memory.
  void waited(cudaError result);
  /// Whether a tripwire explains this fault.
  bool tripped(std::uint64_t address);

  std::recursive_mutex mutex;

 private:
  struct Kernel {
    std::string symbol;
    const void* host_function = nullptr;
    std::uint32_t name = 0;
    std::optional<std::vector<trace::Parameter>> parameters{};
  };

  std::uint64_t locate(const void* host_variable, Variable& variable);
  [[nodiscard]] static bool has_tripwire(const Buffer& buffer);
  void arm_tripwires(bool armed);
  /// Records that the host has seen all of a managed or pinned buffer.
  void show(Buffer& buffer);
  void record_read_back(Buffer& buffer, std::uint64_t plain, std::uint64_t first,
                        std::uint64_t end);

  Buffers buffers_;
  std::unordered_map<const void*, Kernel> kernels_;
  std::map<const void*, Variable> variables_;
  std::map<std::string, unsigned> namesakes_;
  std::uint64_t launches_ = 0;
  bool has_failed_ = false;
};

/// Calls work(tracer) under its lock.
void with_tracer(const std::function<void(Tracer&)>& work);
/// Never destroyed, since programs use CUDA in their exit handlers.
Tracer& the_tracer();

}  // namespace samebrot::tracer
