#include "checks/checks.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>

#include "base/system.hpp"
#include "checks/host_access.hpp"
#include "checks/host_races.hpp"
#include "checks/launch_checks.hpp"
#include "checks/stream_races.hpp"
#include "device/host.hpp"
#include "launcher/variables.hpp"

namespace samebrot::checks {
namespace {

const char* name_copy(const device::CopyEvent& event, const Buffer* to, const Buffer* from) {
  const auto is_devices = [](const Buffer* buffer) {
    return buffer != nullptr && (!buffer->is_hosts() || buffer->kind == Buffer::Kind::managed);
  };
  if (event.routine != nullptr) return event.routine;
  if (event.from.start == 0) return "a memset";
  if (is_devices(to) == is_devices(from)) return "a copy";
  return is_devices(to) ? "a copy to the device" : "a copy to the host";
}

class DeviceChecks final : public device::Listener {
 public:
  explicit DeviceChecks(const machine::Memory& memory) : buffers(memory), memory_(memory) {}

  Buffers buffers;

 private:
  struct Running {
    std::unique_ptr<LaunchChecks> checks;
    bool has_paused = false;
  };

  void queued(const device::QueueEvent& event) override {
    const std::scoped_lock lock(mutex_);
    order_.add(event);
  }

  template <class Close>
  void close(const Close& close_tasks) {
    const std::scoped_lock lock(mutex_);
    close_tasks();
    host_.look_at_closed();
    claims_.tidy();
    host_.resume();
  }

  void waited(TaskId task) override {
    close([&] { order_.close(task); });
  }
  void waited_for_all(TaskId last) override {
    close([&] { order_.close_up_to(last); });
  }
  // The function may tell any of the host's threads how far its stream has come.
  void calling_host(TaskId task) override { waited(task); }

  void returning() override {
    const std::scoped_lock lock(mutex_);
    host_.resume();
  }

  void unloading() override {
    close([&] { order_.close_all(); });
    const std::scoped_lock lock(mutex_);
    kernels_.clear();
    buffers.forget_variables();
  }

  void allocated(const device::MemoryEvent& event) override {
    constexpr std::size_t most_calls = 16;
    buffers.add(event.address,
                event.task == 0 ? device::return_addresses(most_calls) : std::vector<void*>());
  }

  void sharing(const device::MemoryEvent& event) override {
    buffers.find(event.address)->written.reset();
  }

  void freeing(const device::MemoryEvent& event) override {
    const std::scoped_lock lock(mutex_);
    host_.suspend(event.address, event.size);
    if (event.skips_wait) host_.check_free(event.address, event.size);
    std::vector<PageUse> uses;
    for (const Address page :
         event.task == 0 ? std::vector<Address>() : claims_.pages_in(event.address, event.size)) {
      const Address first = std::max(page, event.address);
      add_uses(uses, Touch::writes, {first},
               {std::min(page + page_bytes, event.address + event.size) - first});
    }
    if (event.task != 0) finish({order_.outermost(event.task), "cudaFreeAsync"}, std::move(uses));
    buffers.remove(event.address);
  }

  void copying(const device::CopyEvent& event) override {
    const std::scoped_lock lock(mutex_);
    const std::shared_ptr<Buffer> to = buffers.find(event.to.start),
                                  from = buffers.find(event.from.start);
    copy_uses_.clear();
    if (event.size.width * event.size.height * event.size.depth == 0) return;
    for (const auto& [buffer, box] : {std::pair(from.get(), event.from), {to.get(), event.to}}) {
      if (buffer != nullptr && buffer->is_hosts())
        host_.suspend(box.start, span_of(box, event.size));
    }
    ++host_.running;
    if (from) add_uses(copy_uses_, Touch::reads, event.from, event.size);
    if (to) add_uses(copy_uses_, Touch::writes, event.to, event.size);
    const TaskId task = order_.outermost(event.task);
    const bool has_company = order_.has_company(task);
    for (PageUse& use : copy_uses_) {
      if (has_company && use.touch == Touch::writes && streams_.is_contested(task, use.page))
        use.before = copy_page(memory_, use.page);
    }
    copy_name_ = name_copy(event, to.get(), from.get());
    if (to && to->written) carry_written(event, *to, from.get());
    if (event.routine != nullptr && from && from->written) check_written(event, *from);
  }

  // A routine is not followed, so all that it reads counts as used, unless it only moves it.
  static void check_written(const device::CopyEvent& event, const Buffer& from) {
    const std::string routine = event.routine;
    if (routine.find("copy") != routine.npos || routine.find("swap") != routine.npos) return;
    bool is_written = true;
    device::for_each_row(event.to, event.from, event.size, [&](Address, Address source) {
      is_written = is_written && from.written->are(true, source - from.address, event.size.width);
    });
    if (!is_written) {
      report({Hazard::unwritten,
              "use of unwritten " + from.description(),
              routine + " reads bytes that nothing has written",
              "write them first, or pass 0 as beta",
              {routine}});
    }
  }

  static void carry_written(const device::CopyEvent& event, Buffer& to, const Buffer* from) {
    device::for_each_row(event.to, event.from, event.size, [&](Address target, Address source) {
      if (from == nullptr || !from->written)
        return to.written->fill(true, target - to.address, event.size.width);
      to.written->copy(target - to.address, *from->written, source - from->address,
                       event.size.width);
    });
  }

  void copied(const device::CopyEvent& event) override {
    const std::scoped_lock lock(mutex_);
    if (event.size.width * event.size.height * event.size.depth == 0) return;
    finish({order_.outermost(event.task), copy_name_}, std::move(copy_uses_));
    --host_.running;
  }

  machine::KernelListener* kernel_starts(const device::KernelEvent& event) override {
    const std::scoped_lock lock(mutex_);
    const device::Launch& launch = *event.launch;
    std::shared_ptr<KernelSites>& sites = kernels_[launch.function.kernel->code.get()];
    if (!sites) sites = std::make_shared<KernelSites>(*launch.function.kernel);
    suspend_arguments(launch.parameters);
    ++host_.running;

    std::unique_ptr<LaunchChecks>& checks = running_[event.task].checks;
    checks = spare_ ? std::move(spare_) : std::make_unique<LaunchChecks>(memory_, buffers);
    const TaskId task = order_.outermost(event.task);
    checks->start(sites, launch, ++launches_);
    checks->footprint.start(memory_, contested_for(task));
    return checks.get();
  }

  Contested contested_for(TaskId task) {
    if (!order_.has_company(task)) return nullptr;
    return [this, task](Address page) {
      const std::scoped_lock lock(mutex_);
      return streams_.is_contested(task, page);
    };
  }

  // The kernel's own touches will hide the host's. It is likely to touch what follows a pointer.
  void suspend_arguments(std::span<const std::byte> parameters) {
    constexpr std::uint64_t farthest = std::uint64_t{16} << 20U;
    Address pointer = 0;
    for (std::size_t at = 0; host_.is_watching() && at + sizeof pointer <= parameters.size();
         at += sizeof pointer) {
      std::memcpy(&pointer, &parameters[at], sizeof pointer);
      if (const auto buffer = buffers.find(pointer); buffer && buffer->is_hosts())
        host_.suspend(pointer, std::min(buffer->address + buffer->size - pointer, farthest));
    }
  }

  // What it does between two pauses counts as a command of its own.
  void kernel_pauses(const device::KernelEvent& event) override {
    close([&] {
      Running& running = running_.at(event.task);
      running.has_paused = true;
      finish_stretch(event, running);
      --host_.running;
    });
  }

  void kernel_resumes(const device::KernelEvent& event) override {
    const std::scoped_lock lock(mutex_);
    const TaskId task = order_.outermost(event.task);
    // A flag has told others of what it had done, and of nothing that it does from now on.
    if (task != 0 && !order_.is_open(task)) {
      claims_.drop_closed();
      order_.reopen(task);
    }
    suspend_arguments(event.launch->parameters);
    ++host_.running;
    running_.at(event.task).checks->footprint.start(memory_, contested_for(task));
  }

  void kernel_ends(const device::KernelEvent& event) override {
    const std::scoped_lock lock(mutex_);
    Running running = std::move(running_.extract(event.task).mapped());
    finish_stretch(event, running);
    running.checks->end();
    if (launches_block_) order_.close(order_.outermost(event.task));
    --host_.running;
    host_.look_at_closed();
    // It may have ended while the host was in no call.
    if (running.has_paused) host_.resume();
    spare_ = std::move(running.checks);
  }

  void stopping(const device::StopEvent& event) override {
    const std::scoped_lock lock(mutex_);
    for (const auto& [task, running] : running_)
      std::ranges::for_each(running.checks->take_findings(), report);
    if (event.error != nullptr)
      report({Hazard::error, event.error, "", "", {event.error, event.file, event.line}});
  }

  void finish_stretch(const device::KernelEvent& event, const Running& running) {
    LaunchChecks& checks = *running.checks;
    std::ranges::for_each(checks.take_findings(), report);
    finish({order_.outermost(event.task), "", checks.sites, checks.number, running.has_paused},
           checks.take_uses());
  }

  void finish(Doer doer, std::vector<PageUse> uses) {
    bool signals_host = false;
    std::shared_ptr<Buffer> buffer;
    for (const PageUse& use : uses) {
      const Address first = use.page + first_common(use.bytes.get(), nullptr).value_or(0);
      if (!buffer || !buffer->holds(first)) buffer = buffers.find(first);
      if (!buffer || !buffer->is_hosts()) continue;
      host_.note_use(use.page);
      if (doer.kernel && is_write(use.touch))
        signals_host = signals_host || use.reaches_host() || doer.kernel->has_system_fence;
    }
    const TaskId task = doer.task;
    if (order_.is_open(task))
      streams_.check(std::make_shared<Doer>(std::move(doer)), std::move(uses));
    // The host may now know how far it has come.
    if (signals_host) order_.close(task);
  }

  const machine::Memory& memory_;
  const bool launches_block_ = environment_variable("CUDA_LAUNCH_BLOCKING") == "1";
  std::mutex mutex_;
  TaskOrder order_;
  Claims claims_{order_};
  StreamRaces streams_{memory_, buffers, order_, claims_};
  HostRaces host_{memory_, buffers, order_, claims_};
  std::map<const machine::KernelCode*, std::shared_ptr<KernelSites>> kernels_;
  std::map<TaskId, Running> running_;
  std::unique_ptr<LaunchChecks> spare_;
  std::uint64_t launches_ = 0;
  std::vector<PageUse> copy_uses_;
  const char* copy_name_ = "";
};

}  // namespace

void start(device::Device& device) {
  const bool hides =
      !environment_variable(launcher::hides_variable).empty() && device.memory.hide_device_memory();
  if (environment_variable(launcher::hazards_variable).empty()) return;
  device.memory.share_host_memory();
  auto* const checks = new DeviceChecks(device.memory);
  device.listeners.push_back(checks);
  if (hides) explain_host_accesses(device.memory, checks->buffers);
}

}  // namespace samebrot::checks
