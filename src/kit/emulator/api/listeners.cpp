// The way in for listeners in other libraries, such as crosscheck's tracer.
#include "api/call.hpp"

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

  std::array<std::uint64_t, 2> addresses() override { return device_.memory.span(); }

  Device& device_ = the_device();
};

}  // namespace

void* __cudaSamebrotEmulator(Caller /*caller*/) {
  static ThisEmulator emulator;
  return static_cast<Emulator*>(&emulator);
}

}  // namespace samebrot::device::api
