#include "tracer/listener.hpp"

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>

#include "tracer/host_threads.hpp"
#include "tracer/tracer.hpp"
#include "tracer/witness.hpp"

namespace samebrot::tracer {
namespace {

using device::KernelEvent, device::TaskId;

thread_local bool is_unheard = false;

Buffer::Kind kind_of(machine::Allocation::Kind kind) {
  using enum machine::Allocation::Kind;
  return kind == managed      ? Buffer::Kind::managed
         : kind == pinned     ? Buffer::Kind::pinned
         : kind == registered ? Buffer::Kind::registered
                              : Buffer::Kind::device;
}

Copy copy_of(const device::CopyEvent& event) {
  const auto rows_of = [](const device::Box& box) {
    return Rows{machine::pointer_to(box.start), box.pitch, box.slice_pitch};
  };
  return {rows_of(event.to),
          rows_of(event.from),
          event.size.width,
          event.size.height,
          event.size.depth,
          Handle::none,
          event.routine != nullptr && event.from.start == 0};
}

class DeviceListener final : public device::Listener {
  struct Running {
    Running(std::unique_ptr<TracedLaunch> begun, Buffers& buffers, const KernelEvent& event)
        : launch(std::move(begun)),
          witness(buffers, launch->symbol, event.may_signal_host),
          has_had_company(event.is_beside_host && event.may_signal_host) {}

    std::unique_ptr<TracedLaunch> launch;
    LaunchWitness witness;
    /// Whether the host has run since it started.
    bool has_had_company;
    Event* stall = nullptr;
  };

  void queued(const device::QueueEvent& event) override {
    if (event.task == event.within) return;
    const ThreadName name = event.within == 0 ? own_thread_name() : queuer_of(event.within);
    const std::scoped_lock lock(mutex_);
    if (queuers_.rbegin()->second != name) guarded([&] { queuers_[event.task] = name; });
  }

  void allocated(const device::MemoryEvent& event) override {
    if (is_unheard) return;
    on(event, [&](Tracer& tracer) {
      tracer.buffers().add(event.address, event.size, kind_of(event.kind), event.task != 0);
    });
  }

  void sharing(const device::MemoryEvent& event) override {
    on(event, [](Tracer& /*tracer*/) {
      record({Event::Kind::unfollowed, name("shares device memory with another process")});
    });
  }

  void freeing(const device::MemoryEvent& event) override {
    on(event, [&](Tracer& tracer) {
      for (const auto& [task, running] : running_) {
        if (running.launch->survey) running.launch->give_up();
      }
      tracer.freeing(machine::pointer_to(event.address));
    });
  }

  // Another thread's launch must not come between the two.
  void copying(const device::CopyEvent& event) override {
    the_tracer().mutex.lock();
    on(event, [&](Tracer& tracer) {
      if (event.is_from_variable) tracer.locate_variables(true);
      tracer.copying(copy_of(event));
    });
  }

  void copied(const device::CopyEvent& event) override {
    on(event, [&](Tracer& tracer) {
      // What a routine reads stays on the device.
      if (event.to.start != 0) tracer.copied(copy_of(event), true);
    });
    the_tracer().mutex.unlock();
  }

  void calling_library(const device::Occasion& occasion, const char* manner) override {
    on(occasion, [&](Tracer& /*tracer*/) {
      if (manners_.insert(manner).second) record({Event::Kind::routine, name(manner)});
    });
  }

  // The kernel's threads search the buffers, so the lock is held for as long as they run.
  machine::KernelListener* kernel_starts(const KernelEvent& event) override {
    the_tracer().mutex.lock();
    machine::KernelListener* listener = nullptr;
    on(event, [&](Tracer& tracer) {
      if (event.atomic_place != nullptr) choose_order(event);
      const std::span parameters(event.parameters, event.parameter_bytes);
      const auto extent = [](const auto& axes) { return api::dim3{axes[0], axes[1], axes[2]}; };
      std::vector<trace::Parameter> layout;
      for (const auto [offset, size] : std::span(event.layout, event.parameter_count))
        layout.push_back({offset, size});
      tracer.describe_kernel(event.host_function, event.symbol, std::move(layout));
      auto launch =
          tracer.begin_launch(event.host_function, extent(event.grid), extent(event.block),
                              [&](auto known) { return Arguments(known, parameters); });
      if (event.is_out_of_turn) note_out_of_turn(launch->event);
      std::ranges::copy(launch->arguments.bytes, parameters.begin());
      Running& running =
          running_.try_emplace(event.task, std::move(launch), tracer.buffers(), event)
              .first->second;
      listener = &running.witness;
      if (running.launch->survey) listener = &*running.launch->survey;
    });
    return listener;
  }

  void choose_order(const KernelEvent& event) {
    const std::size_t known = atomic_bits_.size();
    const auto [entry, is_new] =
        atomic_bits_.try_emplace(event.symbol, known < 64 ? std::uint64_t{1} << known : 0);
    const std::uint64_t bit = entry->second;
    if (is_new)
      record({Event::Kind::atomic,
              name(event.atomic_place),
              {event.may_round ? 1U : 0U, bit},
              name(event.symbol)});
    if (plan().order != 0)
      emulator()->set_order((plan().kept_in_order & bit) != 0 ? 0 : plan().order,
                            plan().other_schedule);
  }

  void kernel_pauses(const KernelEvent& event) override {
    on(event, [&](Tracer&) {
      Running& running = running_.at(event.task);
      if (!running.launch->survey) return running.witness.pause();
      // It stands if the program ends first.
      if (running.stall == nullptr) running.stall = &running.launch->record_stall();
    });
    the_tracer().mutex.unlock();
  }

  void kernel_resumes(const KernelEvent& event) override {
    the_tracer().mutex.lock();
    if (event.is_beside_host) running_.at(event.task).has_had_company = true;
  }

  void kernel_ends(const KernelEvent& event) override {
    on(event, [&](Tracer& tracer) {
      const auto ended = running_.extract(event.task);
      Running& running = ended.mapped();
      if (std::optional<Survey>& survey = running.launch->survey) {
        // The host may have read or cleared those results unseen.
        if (running.has_had_company && survey->has_written_shared_memory())
          running.launch->give_up();
        // The launch takes the place of the doubt, since its outputs must come straight after it.
        if (running.stall != nullptr) *running.stall = std::exchange(running.launch->event, {});
        survey->finish();
      }
      running.witness.finish(event);
      tracer.end_launch(*running.launch, static_cast<cudaError>(event.error));
    });
    the_tracer().mutex.unlock();
  }

  ThreadName queuer_of(TaskId task) {
    const std::scoped_lock lock(mutex_);
    return std::prev(queuers_.upper_bound(task))->second;
  }

  template <class Work>
  void on(const device::Occasion& occasion, const Work& work) {
    const InPlaceOf thread(occasion.task == 0 ? own_thread_name() : queuer_of(occasion.task),
                           occasion.is_beside_host);
    with_tracer([&](Tracer& tracer) {
      // A survey needs the device to itself.
      for (const auto& [task, running] : running_) {
        if (occasion.task != 0 && task != occasion.task && running.launch->survey)
          running.launch->give_up();
      }
      work(tracer);
    });
  }

  /// Not the tracer's, which a thread may hold while it waits for the device's.
  std::mutex mutex_;
  /// The thread that queued each task, up to the next.
  std::map<TaskId, ThreadName> queuers_{{0, {}}};
  std::map<TaskId, Running> running_;
  std::set<std::string> manners_;
  /// By the kernel's symbol.
  std::map<std::string, std::uint64_t> atomic_bits_;
};

}  // namespace

device::Listener& the_listener() {
  static auto& listener = *new DeviceListener;
  return listener;
}

Unheard::Unheard() { is_unheard = true; }
Unheard::~Unheard() { is_unheard = false; }

}  // namespace samebrot::tracer
