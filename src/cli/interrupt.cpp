// The thread that ends an interrupted process which is stuck.
#include "cli/interrupt.hpp"

#include <chrono>
#include <mutex>
#include <thread>

#include "cli/console.hpp"
#include "samebrot/error.hpp"
#include "support/partial_file.hpp"
#include "support/process.hpp"

namespace samebrot::cli {
namespace {

constexpr std::chrono::milliseconds tick{50};
/// Open MPI's launcher kills a rank one second after asking it to end.
constexpr int ticks_of_grace = 10;

void watch(const std::future<void>& finished) {
  // A signal's handler may not notify a condition variable.
  for (int ticks = 0; ticks < ticks_of_grace && interrupts_caught() < 2;) {
    if (interrupts_caught() == 1) ++ticks;
    if (finished.wait_for(tick) == std::future_status::ready) return;
  }
  PartialFile::remove_all_before_exit();
  // Standard error may be a full pipe too, so the last word gets only a moment.
  std::thread(end_interrupted).detach();
  std::this_thread::sleep_for(ticks_of_grace * tick);
  exit_interrupted();
}

}  // namespace

void end_interrupted() {
  static std::once_flag said;
  std::call_once(said, [] { print_notice(Cancelled().what()); });
  exit_interrupted();
}

InterruptWatch::InterruptWatch() : thread_(watch, finished_.get_future()) {}

InterruptWatch::~InterruptWatch() {
  finished_.set_value();
  thread_.join();
}

}  // namespace samebrot::cli
