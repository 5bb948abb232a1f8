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
  [[nodiscard]] std::size_t started() const { return threads_.size(); }

  void work_through(Schedule& schedule) {
    const auto wanted = schedule.threads();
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

struct Run::State {
  State(Memory& memory, const Kernel& kernel, Launch given)
      : launch(std::move(given)), grid{kernel, launch, memory} {}

  Launch launch;
  Grid grid;
  std::optional<Reporter> reporter;
  /// Made once the number of threads is known.
  std::optional<Schedule> schedule;
};

Run::Run(Memory& memory, const Kernel& kernel, Launch launch)
    : state_(std::make_unique<State>(memory, kernel, std::move(launch))) {
  Grid& grid = state_->grid;
  if (grid.launch.parameters.size() < kernel.parameter_bytes) {
    throw InputError("the launch of " + kernel.symbol + " has too few parameters");
  }
  constexpr std::uint64_t workspace_bytes = 64;
  if (grid.launch.cooperative)
    grid.workspace = memory.allocate(workspace_bytes, Allocation::Kind::variable);
  if (const auto& shape = grid.launch.cluster)
    grid.cluster_blocks = (*shape)[0] * (*shape)[1] * (*shape)[2];
  if (kernel.ordered_atomic) grid.order = Order(grid.launch.order);
  if (grid.launch.listeners.empty()) return;
  grid.reporter = &state_->reporter.emplace(grid.launch.listeners);
  grid.wants = grid.reporter->wants();
}

Run::~Run() {
  if (const Grid& grid = state_->grid; grid.workspace != 0) grid.memory.release(grid.workspace);
}

Outcome Run::finish() { return state_->schedule->finish(); }

Processor::Processor(unsigned threads)
    : workers_(std::make_unique<Workers>(
          threads != 0 ? threads : std::max(1U, std::thread::hardware_concurrency()))) {}

Processor::~Processor() = default;

Pause Processor::resume(Run& run) {
  const DefaultArithmetic arithmetic;
  Grid& grid = run.state_->grid;
  std::optional<Schedule>& schedule = run.state_->schedule;
  if (!schedule)
    grid.threads = schedule.emplace(grid, grid.wants.one_thread ? 1 : workers_->count()).threads();
  return schedule->resume([&] { workers_->work_through(*schedule); });
}

Outcome Processor::complete(Memory& memory, const Kernel& kernel, const Launch& launch) {
  Run run(memory, kernel, launch);
  Pause pause = resume(run);
  while (pause == Pause::polling) pause = resume(run);
  return run.finish();
}

std::size_t Processor::own_threads() const { return workers_->started(); }

}  // namespace samebrot::machine
