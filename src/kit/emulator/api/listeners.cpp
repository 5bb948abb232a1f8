// The way in for listeners: the hazard checks, and those of other libraries, such as crosscheck's.
#include "api/call.hpp"
#include "checks/checks.hpp"

namespace samebrot::device::api {
namespace {

class ThisEmulator final : public Emulator {
  void subscribe(Listener& listener) override {
    const std::scoped_lock lock(device_.mutex);
    device_.listeners.push_back(&listener);
  }

  void set_order(std::uint32_t order, bool has_other_schedule) override {
    const std::scoped_lock lock(device_.mutex);
    device_.order = order;
    device_.has_other_schedule = has_other_schedule;
  }

  void set_patience(std::uint32_t seconds) override {
    const std::scoped_lock lock(device_.mutex);
    device_.queue.set_patience_of_commands(std::chrono::seconds(seconds));
  }

  bool is_behind() override {
    const std::scoped_lock lock(device_.mutex);
    return device_.queue.is_behind();
  }

  void wait_until_idle() override {
    if (is_forked_child() || Queue::is_in_host_function()) return;
    const std::scoped_lock lock(device_.mutex);
    device_.queue.wait_until_idle();
  }

  int failure() override {
    const std::scoped_lock lock(device_.mutex);
    return device_.unreported;
  }

  bool ends_with(Address variable, Handle context) override {
    const std::scoped_lock lock(device_.mutex);
    const auto found = device_.memory.find(variable);
    const auto ending = device_.contexts.all.find(context);
    return !found || (ending != device_.contexts.all.end() &&
                      std::ranges::any_of(device_.modules, [&](const auto& module) {
                        return module->loses(ending->second, *found);
                      }));
  }

  std::array<std::array<Address, 2>, 2> addresses() override { return device_.memory.spans(); }
  std::byte* bytes_at(Address address) override { return device_.memory.bytes_at(address); }

  Device& device_ = the_device();
};

// As this library is loaded, and so before any program can call it.
[[maybe_unused]] const bool has_started_checks = (checks::start(the_device()), true);

}  // namespace

void* __cudaSamebrotEmulator(Caller /*caller*/) {
  static ThisEmulator emulator;
  return static_cast<Emulator*>(&emulator);
}

}  // namespace samebrot::device::api
