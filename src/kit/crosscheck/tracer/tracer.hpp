// Follows a program's use of the device, and records what the program can see of it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "tracer/buffers.hpp"
#include "tracer/copy.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"
#include "tracer/survey.hpp"
#include "tracer/waits.hpp"

namespace samebrot::tracer {

struct Variable {
  const void* module = nullptr;
  std::string symbol;
  std::size_t size = 0;
  /// For a managed one, where the runtime puts its address.
  void** managed_address = nullptr;
  std::uint64_t address = 0;
};

/// In the emulator, for a launch that has overtaken another command. It ends a survey, whose
/// launches must have the same numbers in every run.
void note_out_of_turn(Event& launch);

/// One that has begun.
struct TracedLaunch {
  /// A survey runs each launch by itself, which one that waits cannot do. It ends the run.
  [[noreturn]] void give_up() const;
  Event& record_stall() const;

  std::string symbol;
  Event& event;
  bool is_last = false;
  Arguments arguments;
  std::optional<Survey> survey{};
};

class Tracer {
 public:
  void add_kernel(const void* host_function, const char* symbol);
  void add_kernel_handle(const void* handle, const void* host_function);
  void add_variable(const void* host_variable, Variable variable);
  /// One whose address the program has asked a module for.
  void add_loaded_variable(const Variable& variable, Buffer::Kind kind);
  /// Before its launch. One that the runtime has registered keeps its symbol.
  void describe_kernel(const void* handle, const std::string& symbol,
                       std::vector<trace::Parameter> parameters);
  void remove_module(const void* module);
  /// All of them, or only the managed ones.
  void locate_variables(bool all);
  Buffers& buffers() { return buffers_; }
  /// Null if it is unknown.
  const std::byte* variable_address(const void* host_variable);

  /// How much to allocate for that many managed or pinned bytes.
  [[nodiscard]] std::size_t room_for(std::size_t size) const;
  /// On a GPU.
  void allocated(void* address, std::size_t size, Buffer::Kind kind, Handle stream = Handle::none);
  void freeing(const void* address);
  /// As before a context ends.
  void freeing_all(const std::function<bool(const Buffer&)>& is_chosen);
  /// For buffers whose context has ended with no warning.
  void lost(std::span<const std::uint64_t> addresses);

  using Pack = std::function<Arguments(std::span<const trace::Parameter> layout)>;
  std::unique_ptr<TracedLaunch> begin_launch(const void* kernel, api::dim3 grid, api::dim3 block,
                                             const Pack& pack);
  void end_launch(const TracedLaunch& launch, cudaError failure);
  /// In the emulator, whose device never hears of it.
  void refused(const void* kernel, const api::cudaLaunchConfig_t& config, cudaError error,
               bool is_out_of_turn);

  /// These three are for a GPU, where `start` makes the real call.
  using Start = std::function<cudaError(void** arguments)>;
  cudaError launch(const void* kernel, const api::cudaLaunchConfig_t& config, void** arguments,
                   const Start& start);
  void add_graph(Handle executable, Handle graph);
  cudaError launch_graph(Handle executable, Handle stream, const Start& start);

  void copying(const Copy& copy);
  void copied(const Copy& copy, bool has_waited);
  void not_following(const char* call);
  /// The program has waited for the device, so it may look at managed and pinned memory.
  void waited(cudaError result, const Wait& wait);
  /// The stream has been given a function of the program's, which may look too.
  void calling_back(Handle stream);
  /// Before a call that is not traced, and may take managed pages from the host.
  void moving_pages() { buffers_.note_looks(); }
  /// After all of the program's exit handlers.
  void exiting();

  std::recursive_mutex mutex;

 private:
  struct Kernel {
    std::string symbol;
    const void* host_function = nullptr;
    std::uint32_t name = 0;
    std::optional<std::vector<trace::Parameter>> parameters{};
    /// By the program itself, so that its handle may come to stand for another.
    bool is_loaded = false;
    bool reaches_unknown_memory = false;
    /// For the host or a later launch, so that it cannot be timed.
    bool waits = false;
  };

  std::uint64_t locate(const void* host_variable, Variable& variable);
  void add_buffer_of(const Variable& variable, Buffer::Kind kind, const std::string& symbol);
  void release(Buffer& buffer);
  void forget_lost_variables();
  /// Before a GPU's runtime ends. The program's later exit handlers may still read results.
  void leaving_gpu();
  void note_failure(cudaError result);
  Kernel& kernel_at(const void* handle);
  /// Ends the run if the plan's last launch is past.
  std::pair<Event&, bool> record_launch(Kernel& kernel, api::dim3 grid, api::dim3 block);
  cudaError measure(Kernel& kernel, Handle stream, const Start& start, void** arguments);
  /// On a GPU: which of the host's memory the launch may write.
  void note_reach(Kernel& kernel, const Arguments& arguments);
  void read_back(const Copy& copy, Buffer* from, bool may_queue);
  void carry_results(const Copy& copy, Buffer& to, Buffer* from, bool is_from_device);

  Buffers buffers_;
  Waits waits_{buffers_};
  std::map<Handle, GraphContents> graphs_;
  std::unordered_map<const void*, Kernel> kernels_;
  std::map<const void*, Variable> variables_;
  std::vector<Variable> loaded_variables_;
  std::map<std::string, unsigned> namesakes_;
  /// The one that has launched. Its forked children have a copy of this, but no device.
  int process_ = 0;
  bool has_failed_ = false, has_launched_loaded_kernel_ = false;
};

/// Calls work(tracer) under its lock.
void with_tracer(const std::function<void(Tracer&)>& work);
/// Never destroyed, since programs use CUDA in their exit handlers.
Tracer& the_tracer();

}  // namespace samebrot::tracer
