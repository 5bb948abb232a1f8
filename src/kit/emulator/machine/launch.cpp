#include "machine/launch.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <samebrot/error.hpp>
#include <thread>
#include <vector>

#include "machine/arithmetic_mode.hpp"
#include "machine/reporter.hpp"
#include "machine/schedule.hpp"

namespace samebrot::machine {

// The launching thread works too, and a short launch may end before any other has woken.
class Processor::Workers {
 public:
  explicit Workers(unsigned threads) : count_(threads) {}

  ~Workers() {
    {
      const std::lock_guard lock(mutex_);
      closing_ = true;
    }
    wake_.notify_all();
    for (std::thread& thread : threads_) thread.join();
  }

  [[nodiscard]] unsigned count() const { return count_; }

  void work_through(Schedule& schedule) {
    const auto wanted = static_cast<unsigned>(std::min<std::uint64_t>(count_, schedule.blocks()));
    if (wanted <= 1) return schedule.work(0);
    std::unique_lock lock(mutex_);
    while (threads_.size() + 1 < wanted) threads_.emplace_back([this] { serve(); });
    schedule_ = &schedule;
    places_ = wanted - 1;
    lock.unlock();
    wake_.notify_all();
    schedule.work(0);
    lock.lock();
    places_ = 0;
    done_.wait(lock, [&] { return busy_ == 0; });
  }

 private:
  void serve() {
    const DefaultArithmetic arithmetic;
    std::unique_lock lock(mutex_);
    while (true) {
      wake_.wait(lock, [&] { return closing_ || places_ != 0; });
      if (closing_) return;
      const unsigned thread = places_--;
      Schedule& schedule = *schedule_;
      ++busy_;
      lock.unlock();
      schedule.work(thread);
      lock.lock();
      if (--busy_ == 0) done_.notify_one();
    }
  }

  unsigned count_;
  std::mutex mutex_;
  std::condition_variable wake_, done_;
  Schedule* schedule_ = nullptr;
  unsigned places_ = 0, busy_ = 0;
  bool closing_ = false;
  std::vector<std::thread> threads_;
};

Processor::Processor(Memory& memory, unsigned threads)
    : memory_(memory),
      workers_(std::make_unique<Workers>(
          threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency()))) {}

Processor::~Processor() = default;

Outcome Processor::run(const Kernel& kernel, const Launch& launch) {
  if (launch.parameters.size() < kernel.parameter_bytes) {
    throw InputError("the launch of " + kernel.symbol + " has too few parameters");
  }
  const DefaultArithmetic arithmetic;
  constexpr std::uint64_t workspace_bytes = 64;
  const Address workspace =
      launch.cooperative ? memory_.allocate(workspace_bytes, Allocation::Kind::variable) : 0;
  std::optional<Reporter> reporter;
  if (launch.observer != nullptr) reporter.emplace(*launch.observer);
  Grid grid{kernel, launch, memory_, workspace, reporter ? &*reporter : nullptr};
  if (const auto& atomic = kernel.ordered_atomic; atomic && launch.witness != nullptr) {
    grid.order = Order(launch.witness->choose_order(atomic->place.c_str(), atomic->may_round));
  }
  Schedule schedule(grid, workers_->count());
  if (reporter) {
    schedule.work(0);
  } else {
    workers_->work_through(schedule);
  }
  Outcome outcome = schedule.finish();
  if (launch.witness != nullptr) launch.witness->printed(outcome.printed.c_str());
  if (workspace != 0) memory_.release(workspace);
  return outcome;
}

}  // namespace samebrot::machine
