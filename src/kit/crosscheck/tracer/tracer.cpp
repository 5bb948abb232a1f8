#include "tracer/tracer.hpp"

#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "ptx/symbol.hpp"
#include "tracer/host_threads.hpp"
#include "tracer/mappings.hpp"
#include "tracer/survey.hpp"
#include "tracer/tripwire.hpp"

namespace samebrot::tracer {
namespace {

using device::cudaSuccess;

std::uint64_t pack(api::dim3 extent) {
  return std::uint64_t{extent.x} << 32 | extent.y << 16 | extent.z;
}

// Those after which the device does nothing more.
bool is_fatal(cudaError error) {
  return error == 700 || error == 702 ||
         (error >= 710 && error <= 719 && error != 712 && error != 713);
}

__attribute__((constructor)) void choose_garbage() {
  constexpr int fill = 0x5A;
  if (folder().empty()) return;
  guarded([] {
    if (plan().refill) mallopt(M_PERTURB, fill);
  });
}

// A thread of the program's may be stuck in a launch, and hold the lock.
__attribute__((destructor)) void end_trace() {
  const std::unique_lock lock(the_tracer().mutex, std::try_to_lock);
  if (lock) guarded([] { the_tracer().exiting(); });
}

}  // namespace

Tracer& the_tracer() {
  static Tracer& tracer = *new Tracer;
  return tracer;
}

void with_tracer(const std::function<void(Tracer&)>& work) {
  const std::scoped_lock lock(the_tracer().mutex);
  const InsideRuntime inside;
  guarded([&] { work(the_tracer()); });
}

void Tracer::add_kernel(const void* host_function, const char* symbol) {
  if (kernels_.empty()) record({Event::Kind::linked});
  kernels_[host_function] = {symbol, host_function};
}

void Tracer::add_kernel_handle(const void* handle, const void* host_function) {
  if (kernels_.contains(host_function)) kernels_[handle] = Kernel(kernels_[host_function]);
}

void Tracer::add_variable(const void* host_variable, Variable variable) {
  // The compilers mangle static variables differently, and two files may use one name.
  variable.symbol = ptx::readable_name(variable.symbol);
  if (const unsigned count = ++namesakes_[variable.symbol]; count > 1)
    variable.symbol += " (" + std::to_string(count) + ")";
  variables_[host_variable] = std::move(variable);
}

void Tracer::add_loaded_variable(const Variable& variable, Buffer::Kind kind) {
  if (buffers_.find(variable.address) != nullptr) return;
  loaded_variables_.push_back(variable);
  add_buffer_of(variable, kind, ptx::readable_name(variable.symbol));
  // An earlier launch may have written it unseen.
  if (!has_launched_loaded_kernel_) return;
  if (plan().survey) buffers_.find(variable.address)->written.add(0, variable.size);
  if (kind == Buffer::Kind::managed) {
    record({Event::Kind::unfollowed,
            name("looks up the managed variable " + ptx::readable_name(variable.symbol) +
                 " only after a launch")});
  }
}

void Tracer::add_buffer_of(const Variable& variable, Buffer::Kind kind, const std::string& symbol) {
  Buffer& buffer = buffers_.add_variable(variable.address, variable.size, kind, symbol);
  if (plan().survey && !plan().emulated) take_changes(buffer);
}

void Tracer::describe_kernel(const void* handle, const std::string& symbol,
                             std::vector<trace::Parameter> parameters) {
  if (kernels_.empty()) record({Event::Kind::linked});
  const auto known = kernels_.find(handle);
  if (known == kernels_.end() || (known->second.is_loaded && known->second.symbol != symbol))
    kernels_[handle] = {.symbol = symbol, .is_loaded = true};
  kernels_[handle].parameters = std::move(parameters);
}

void Tracer::remove_module(const void* module) {
  const auto remove = [&](const Variable& variable) {
    if (variable.module != module) return false;
    if (Buffer* buffer = buffers_.find(variable.address)) buffers_.remove(*buffer);
    return true;
  };
  std::erase_if(variables_, [&](const auto& entry) { return remove(entry.second); });
  std::erase_if(loaded_variables_, remove);
}

std::uint64_t Tracer::locate(const void* host_variable, Variable& variable) {
  if (variable.address != 0) return variable.address;
  const bool managed = variable.managed_address != nullptr;
  if (managed) load_managed_variables(variable.module);
  variable.address =
      managed ? address_of(*variable.managed_address) : address_of_variable(host_variable);
  if (variable.address != 0) {
    const auto kind = managed ? Buffer::Kind::managed : Buffer::Kind::device;
    add_buffer_of(variable, kind, variable.symbol);
  }
  return variable.address;
}

const std::byte* Tracer::variable_address(const void* host_variable) {
  const auto entry = variables_.find(host_variable);
  if (entry == variables_.end()) return nullptr;
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const std::byte*>(locate(host_variable, entry->second));
}

// A touch of one buffer would look like a touch of its neighbours too.
std::size_t Tracer::room_for(std::size_t size) const {
  constexpr std::size_t most_set_apart = 512;
  const bool sets_apart =
      plan().survey && !is_stand_in() && buffers_.shared().size() < most_set_apart;
  return sets_apart && size != 0 ? std::max(size, page_block_bytes) : size;
}

void Tracer::allocated(void* address, std::size_t size, Buffer::Kind kind, Handle stream) {
  if (address == nullptr || is_capturing(stream)) return;
  buffers_.add(address_of(address), size, kind, false);
  // What an earlier allocation left there would differ between builds.
  if (kind == Buffer::Kind::device) zero(address, size, stream);
}

void Tracer::freeing(const void* address) {
  Buffer* buffer = buffers_.find(address_of(address));
  if (buffer == nullptr || buffer->address != address_of(address) || buffer->is_variable) return;
  release(*buffer);
}

void Tracer::freeing_all(const std::function<bool(const Buffer&)>& is_chosen) {
  if (process_ != 0 && process_ != getpid()) return;
  for (Buffer* buffer : std::set(buffers_.shared())) {
    if (is_chosen(*buffer)) release(*buffer);
  }
  for (auto next = buffers_.all().begin(); next != buffers_.all().end();) {
    if (Buffer& buffer = (next++)->second; is_chosen(buffer)) release(buffer);
  }
  forget_lost_variables();
  waits_.resetting();
  if (process_ != 0) note_failure(device_failure());
}

void Tracer::lost(std::span<const std::uint64_t> addresses) {
  for (const std::uint64_t address : addresses) {
    Buffer* const buffer = buffers_.find(address);
    if (buffer == nullptr) continue;
    if (buffer->kind != Buffer::Kind::device)
      record({Event::Kind::unfollowed,
              name("ends a context that still has managed or pinned memory")});
    buffers_.forget(*buffer);
  }
  forget_lost_variables();
  waits_.resetting();
}

void Tracer::forget_lost_variables() {
  for (auto& [host_variable, variable] : variables_) {
    if (buffers_.find(variable.address) == nullptr) variable.address = 0;
  }
  std::erase_if(loaded_variables_, [&](const Variable& variable) {
    return buffers_.find(variable.address) == nullptr;
  });
}

void Tracer::release(Buffer& buffer) {
  if (!plan().emulated) waits_.ending(buffer);
  buffers_.remove(buffer);
}

void Tracer::leaving_gpu() {
  if (process_ != getpid()) return;
  for (Buffer* buffer : buffers_.shared()) waits_.ending(*buffer);
  buffers_.note_looks();
  note_failure(device_failure());
}

void Tracer::exiting() {
  if (process_ != getpid()) return;
  while (buffers_.any_shared()) buffers_.remove(**buffers_.shared().begin());
  if (plan().emulated) note_failure(device_failure());
}

Event& TracedLaunch::record_stall() const {
  return record({Event::Kind::stalled,
                 name(ptx::readable_name(symbol) + " waits for the host or for a later launch")});
}

void TracedLaunch::give_up() const {
  record_stall();
  std::_Exit(0);
}

void note_out_of_turn(Event& launch) {
  launch.detail = 1;
  if (!plan().survey) return;
  launch = {};
  record(
      {Event::Kind::stalled, name("a launch overtakes earlier work that is slow or waits for it")});
  std::_Exit(0);
}

void Tracer::locate_variables(bool all) {
  for (auto& [host_variable, variable] : variables_) {
    if (all || variable.managed_address != nullptr) locate(host_variable, variable);
  }
}

Tracer::Kernel& Tracer::kernel_at(const void* handle) {
  return kernels_
      .try_emplace(handle, Kernel{.symbol = handle == &graphs_ ? "a graph" : "a kernel",
                                  .is_loaded = handle != &graphs_})
      .first->second;
}

std::pair<Event&, bool> Tracer::record_launch(Kernel& kernel, api::dim3 grid, api::dim3 block) {
  if (kernel.name == 0) {
    kernel.name = name(kernel.symbol);
    // dladdr would wait for a thread that is loading a library, and so perhaps for our own lock.
    const auto code = mapping_of(mappings(), address_of(kernel.host_function));
    if (code && !code->file.empty()) record({Event::Kind::origin, name(code->file)});
  }
  const std::optional<std::uint64_t> number = number_launch();
  if (plan().last_launch != 0 && number > plan().last_launch) {
    freeing_all([](const Buffer&) { return true; });
    std::_Exit(0);
  }
  Event& event = record({Event::Kind::launch, kernel.name, {pack(grid), pack(block)}});
  // By now a GPU's runtime has set its own exit handler, so this one runs first.
  if (std::exchange(process_, event.process) == 0 && !plan().emulated)
    std::atexit([] { with_tracer([](Tracer& tracer) { tracer.leaving_gpu(); }); });
  return {event, number == plan().last_launch};
}

std::unique_ptr<TracedLaunch> Tracer::begin_launch(const void* kernel, api::dim3 grid,
                                                   api::dim3 block, const Pack& pack) {
  Kernel& known = kernel_at(kernel);
  const auto [event, is_last] = record_launch(known, grid, block);
  if (known.host_function == nullptr) has_launched_loaded_kernel_ = true;
  locate_variables(plan().survey);
  waits_.launching();
  if (!known.parameters && known.host_function != nullptr)
    known.parameters = parameters_of(known.host_function, false);
  auto launch = std::make_unique<TracedLaunch>(TracedLaunch{
      known.symbol, event, is_last,
      pack(known.parameters ? *known.parameters : std::span<const trace::Parameter>())});
  if (!plan().emulated) note_reach(known, launch->arguments);
  if (plan().survey) launch->survey.emplace(buffers_, is_last, launch->arguments);
  return launch;
}

void Tracer::end_launch(const TracedLaunch& launch, cudaError failure) {
  if (launch.is_last && (plan().focus || plan().watch || plan().follow)) std::_Exit(0);
  note_failure(failure);
}

void Tracer::refused(const void* kernel, const api::cudaLaunchConfig_t& config, cudaError error,
                     bool is_out_of_turn) {
  Event& event = record_launch(kernel_at(kernel), config.gridDim, config.blockDim).first;
  event.values[2] = name(error_name(error));
  if (is_out_of_turn) note_out_of_turn(event);
}

cudaError Tracer::launch(const void* kernel, const api::cudaLaunchConfig_t& config,
                         void** arguments, const Start& start) {
  if (is_capturing(config.stream)) return start(arguments);
  if (kernel != &graphs_ && (!kernels_.contains(kernel) || kernels_.at(kernel).is_loaded)) {
    if (const std::string symbol = symbol_of(kernel); !symbol.empty())
      describe_kernel(kernel, symbol, parameters_of(kernel, true));
  }
  const auto launch = begin_launch(kernel, config.gridDim, config.blockDim,
                                   [&](auto layout) { return Arguments(layout, arguments); });
  std::vector<void*> repacked;
  for (const trace::Parameter& parameter : launch->arguments.layout)
    repacked.push_back(&launch->arguments.bytes[parameter.offset]);
  if (launch->survey && !repacked.empty()) arguments = repacked.data();
  const cudaError result = plan().measure
                               ? measure(kernel_at(kernel), config.stream, start, arguments)
                               : start(arguments);
  if (launch->survey) {
    if (!wait_for(config.stream, std::chrono::seconds(plan().patience_seconds))) launch->give_up();
    launch->survey->finish();
  }
  end_launch(*launch, result);
  if (result != cudaSuccess) {
    launch->event.values[2] = name(error_name(result));
  } else if (!launch->survey && buffers_.any_shared()) {
    waits_.launched(config.stream, launch->arguments.targets(buffers_));
  }
  return result;
}

cudaError Tracer::measure(Kernel& kernel, Handle stream, const Start& start, void** arguments) {
  if (kernel.waits) return start(arguments);
  cudaError result = cudaSuccess;
  const auto time =
      time_on(stream, kernel.host_function, std::chrono::seconds(plan().patience_seconds),
              [&] { return (result = start(arguments)) == cudaSuccess; });
  if (time) record({Event::Kind::cost, kernel.name, {static_cast<std::uint64_t>(time->count())}});
  kernel.waits = !time && result == cudaSuccess;
  return result;
}

void Tracer::note_reach(Kernel& kernel, const Arguments& arguments) {
  buffers_.note_pointers_in(arguments.bytes, Buffers::Source::arguments);
  // Those of a graph are not known.
  if (!kernel.parameters) {
    for (Buffer* buffer : buffers_.shared()) buffer->is_pointed_at = true;
  }
  // Some systems let a kernel write any of the host's memory.
  for (const auto [offset, size] : arguments.layout) {
    std::uint64_t word = 0;
    if (size != sizeof word || kernel.reaches_unknown_memory) continue;
    std::memcpy(&word, &arguments.bytes[offset], size);
    if (buffers_.find(word) != nullptr || buffers_.find(word - 1) != nullptr ||
        !is_hosts_memory(word))
      continue;
    kernel.reaches_unknown_memory = true;
    record({Event::Kind::unfollowed, name("gives " + ptx::readable_name(kernel.symbol) +
                                          " host memory that CUDA's runtime has not pinned")});
  }
}

void Tracer::add_graph(Handle executable, Handle graph) {
  if (plan().emulated) return;
  GraphContents& contents = graphs_[executable] = contents_of(graph);
  std::erase_if(contents.copies, [](const Copy& copy) { return is_device_memory(copy.to.start); });
}

cudaError Tracer::launch_graph(Handle executable, Handle stream, const Start& start) {
  if (is_capturing(stream)) return start(nullptr);
  const cudaError result = launch(&graphs_, {{}, {}, 0, stream}, nullptr, start);
  if (result != cudaSuccess) return result;
  const GraphContents& graph = graphs_[executable];
  for (Copy copy : graph.copies) {
    // What a graph allocates did not count as device memory before it ran.
    if (!is_readable(copy.to.start)) continue;
    copy.stream = stream;
    // What it copies to pinned memory counts as written by the graph.
    if (Buffer* to = buffers_.find(address_of(copy.to.start))) {
      if (plan().survey) to->exposure.show();
    } else {
      read_back(copy, nullptr, false);
    }
  }
  // A touch during a launch leaves no sign.
  if (graph.calls_host && plan().survey) buffers_.assume_looks();
  return result;
}

void Tracer::not_following(const char* call) {
  // The emulator tells of every copy.
  if (plan().emulated) return;
  // The call may have moved them.
  graphs_.clear();
  record({Event::Kind::unfollowed, name(std::string("calls ") + call)});
}

void Tracer::note_failure(cudaError result) {
  if (is_fatal(result) && !std::exchange(has_failed_, true))
    record({Event::Kind::failure, name(error_name(result))});
}

void Tracer::waited(cudaError result, const Wait& wait) {
  note_failure(result);
  if (result == cudaSuccess && !plan().emulated) waits_.waited(wait);
}

// Later work could take the pages back before their touch is noted.
void Tracer::calling_back(Handle stream) {
  const auto is_pending = [](const Buffer* buffer) { return buffer->exposure.is_pending(); };
  if (plan().emulated || std::ranges::none_of(buffers_.shared(), is_pending) ||
      is_capturing(stream))
    return;
  // It may wait for this thread, and look at any time after.
  if (!wait_for(stream, std::chrono::seconds(plan().patience_seconds))) buffers_.assume_looks();
}

}  // namespace samebrot::tracer
