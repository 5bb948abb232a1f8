#include "device/execution.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "device/compiling.hpp"
#include "device/device.hpp"
#include "device/executable.hpp"
#include "device/moves.hpp"
#include "device/stop.hpp"
#include "launcher/variables.hpp"
#include "samebrot/error.hpp"

namespace samebrot::device {

struct RunningKernel {
  KernelEvent event;
  std::vector<machine::KernelListener*> listeners;
  std::optional<machine::Run> run;
};

namespace {

using machine::Pause;

// A loop may be waiting for the host too, so after this many turns it lets later commands go first.
constexpr std::uint64_t turns_of_a_long_loop = 1 << 14;

unsigned threads_asked_for() {
  const char* count = std::getenv(launcher::threads_variable);
  return count == nullptr ? 0 : static_cast<unsigned>(std::strtoul(count, nullptr, 10));
}

cudaError report(Device& device, const machine::Outcome& outcome) {
  using Kind = machine::Outcome::Kind;
  device.unprinted += outcome.printed;
  switch (outcome.kind) {
    case Kind::done:
      return cudaSuccess;
    case Kind::assertion_failed:
      std::fputs(outcome.message.c_str(), stderr);
      std::fflush(stderr);
      return cudaErrorAssert;
    case Kind::trapped:
      return cudaErrorLaunchFailure;
    case Kind::stack_overflow:
      print_notice(outcome.message);
      return cudaErrorIllegalAddress;
    case Kind::fault:
    case Kind::unsupported:
      break;
  }
  stop_at(device, outcome);
}

class Execution {
 public:
  Execution(Device& device, Task& task)
      : device_(device), task_(task), occasion_{task.id, !device.queue.is_attended()} {}

  Pause operator()(Launch& launch) {
    if (!device_.processor) device_.processor.emplace(threads_asked_for());
    launch.function.module->arithmetic().note_launch(*launch.function.kernel);
    if (task_.kernel) {
      task_.kernel->event.is_beside_host = !device_.queue.holds_all_up(task_);
      device_.announce([&](Listener& listener) { listener.kernel_resumes(task_.kernel->event); });
    } else {
      start(launch);
    }
    RunningKernel& kernel = *task_.kernel;
    const Pause pause = [&] {
      const Unlocked unlocked(device_);
      return device_.processor->resume(*kernel.run);
    }();
    if (pause != Pause::ended) {
      device_.announce([&](Listener& listener) { listener.kernel_pauses(kernel.event); });
      return pause;
    }
    const machine::Outcome outcome = kernel.run->finish();
    kernel.run.reset();
    kernel.event.printed = outcome.printed.c_str();
    kernel.event.error = device_.unreported = report(device_, outcome);
    device_.announce_end([&](Listener& listener) { listener.kernel_ends(kernel.event); });
    return pause;
  }

  Pause operator()(const RecordEvent& record) const {
    if (record.time) *record.time = std::chrono::steady_clock::now();
    return Pause::ended;
  }

  Pause operator()(const Allocate& allocate) {
    const Address address = allocate.place->address;
    if (!device_.memory.resize(address, allocate.size))
      throw MachineError("the host has too little memory for a graph's allocation");
    announce_memory(device_, &Listener::allocated, address, occasion_);
    return Pause::ended;
  }

  Pause operator()(const Free& free) {
    device_.allocations.release(device_, free, occasion_);
    return Pause::ended;
  }

  Pause operator()(const Conditional& conditional) {
    using Kind = Conditional::Kind;
    std::uint32_t value = 0;
    std::memcpy(&value, device_.memory.bytes_at(conditional.condition->address), sizeof value);
    const std::size_t chosen = conditional.kind == Kind::choice ? value : value == 0 ? 1 : 0;
    if (chosen < conditional.bodies.size() &&
        (conditional.kind == Kind::loop || task_.turns == 0)) {
      if (task_.turns >= turns_of_a_long_loop) task_.rank = device_.queue.last() + 1;
      const TaskId start = device_.queue.add_within(task_);
      device_.queue.repeat_after(
          task_, queue_graph(device_, *conditional.bodies[chosen], start, task_.rank));
    }
    return Pause::ended;
  }

  /// The rest move bytes, or only order other commands.
  template <class Other>
  Pause operator()([[maybe_unused]] const Other& other) const {
    if constexpr (std::is_invocable_v<Mover, const Other&>) Mover(device_, occasion_)(other);
    return Pause::ended;
  }

 private:
  void start(Launch& launch) {
    const machine::Kernel& code = *launch.function.kernel;
    RunningKernel& kernel = *(task_.kernel = std::make_shared<RunningKernel>());
    kernel.event = {occasion_,    launch.function.host_function, launch.grid,
                    launch.block, launch.parameters.data(),      launch.parameters.size()};
    kernel.event.launch = &launch;
    kernel.event.symbol = code.symbol.c_str();
    kernel.event.layout = code.parameters.data();
    kernel.event.parameter_count = code.parameters.size();
    kernel.event.may_signal_host = code.may_signal_host;
    kernel.event.is_out_of_turn = device_.queue.starts_out_of_turn(task_);
    kernel.event.schedule_place = code.schedule_place.c_str();
    if (code.ordered_atomic) {
      kernel.event.atomic_place = code.ordered_atomic->place.c_str();
      kernel.event.may_round = code.ordered_atomic->may_round;
    }
    device_.announce([&](Listener& listener) {
      if (auto* heard = listener.kernel_starts(kernel.event)) kernel.listeners.push_back(heard);
    });
    machine::Launch settled = settle(launch);
    settled.listeners = kernel.listeners;
    kernel.run.emplace(device_.memory, code, std::move(settled));
  }

  machine::Launch settle(const Launch& launch) {
    const Function& function = launch.function;
    Limits& limits = function.context->limits;
    machine::Launch settled{launch.grid, launch.block,
                            static_cast<std::uint32_t>(launch.dynamic_shared_bytes),
                            launch.parameters};
    if (limits.heap) settled.heap = &*limits.heap;
    settled.cooperative = launch.cooperative;
    settled.order = device_.order;
    settled.has_other_schedule = device_.has_other_schedule;
    settled.number = launch.number;
    settled.cluster = launch.cluster ? launch.cluster : function.required_cluster();
    settled.textures = &device_.textures;
    settled.compiler = kernel_compiler();
    settled.gpu = function.context->gpu;
    settled.peers = function.context->peers;
    if (function.kernel->may_overflow) {
      settled.frame_bytes = function.footprint().frame_bytes;
      settled.stack_bytes =
          static_cast<std::uint32_t>(limits.get(device_, *function.context, Limit::stack));
    }
    settled.blocks_per_multiprocessor = [&launch, &device = device_] {
      const std::scoped_lock lock(device.mutex);
      return launch.function.blocks_per_multiprocessor(threads_in_block(launch),
                                                       launch.dynamic_shared_bytes);
    };
    return settled;
  }

  Device& device_;
  Task& task_;
  Occasion occasion_;
};

}  // namespace

void stop_at(Device& device, const machine::Outcome& outcome) {
  const bool is_error = outcome.kind != machine::Outcome::Kind::unsupported;
  const StopEvent event{is_error ? outcome.message.c_str() : nullptr, outcome.position.file.c_str(),
                        outcome.position.line};
  device.announce([&](Listener& listener) { listener.stopping(event); });
  device.print_pending();
  stop(is_error ? Cause::fault : Cause::unsupported, outcome.message);
}

void call_host_function(Device& device, const Task& task) {
  device.print_pending();
  const cudaError state = device.unreported;
  const Unlocked unlocked(device);
  for (Listener* listener : device.listeners) listener->calling_host(task.id);
  if (const auto* callback = std::get_if<Callback>(&task.command)) {
    callback->function(callback->stream, state, callback->data);
  } else if (const auto& call = std::get<HostCall>(task.command); state == cudaSuccess) {
    call.function(call.data);
  }
}

Pause execute(Device& device, Task& task) {
  if (device.unreported != cudaSuccess) return Pause::ended;
  try {
    return std::visit(Execution(device, task), task.command);
  } catch (...) {
    device.unreported = handle_exception();
    return Pause::ended;
  }
}

void give_up(Device& device, Task& task) {
  const machine::Outcome outcome = task.kernel->run->finish();
  device.unprinted += outcome.printed;
  stop_at(device, outcome);
}

}  // namespace samebrot::device
