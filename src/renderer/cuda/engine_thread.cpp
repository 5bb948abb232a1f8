#include "cuda/engine_thread.hpp"

#include <condition_variable>
#include <future>
#include <mutex>
#include <thread>
#include <utility>

namespace samebrot::cuda {
namespace {

class EngineThread : public Engine {
 public:
  EngineThread() : thread_([this] { serve(); }) {}
  EngineThread(const EngineThread&) = delete;
  EngineThread& operator=(const EngineThread&) = delete;
  ~EngineThread() override {
    hand_over({});
    thread_.join();
  }

  void start(const std::function<std::unique_ptr<Engine>()>& make) {
    run({}, [&](const Monitor&) { engine_ = make(); });
  }

  [[nodiscard]] std::string device_name() const override { return engine_->device_name(); }
  [[nodiscard]] std::uint64_t band_samples() const override { return engine_->band_samples(); }

  void reserve(const Plan& plan, std::uint32_t rows, bool counts) override {
    run({}, [&](const Monitor&) { engine_->reserve(plan, rows, counts); });
  }

  Band render(const std::shared_ptr<const Plan>& plan, Rows rows, const Monitor& monitor,
              RenderReport& report) override {
    Band band;
    run(monitor, [&](const Monitor& relay) { band = engine_->render(plan, rows, relay, report); });
    return band;
  }

  RunResult render_run(const std::shared_ptr<const Plan>& plan, SampleRun samples,
                       const Monitor& monitor, RenderReport& report) override {
    RunResult result;
    run(monitor,
        [&](const Monitor& relay) { result = engine_->render_run(plan, samples, relay, report); });
    return result;
  }

 private:
  using Task = std::packaged_task<void()>;

  /// Returns, or throws, only once `job` has ended.
  void run(const Monitor& monitor, const std::function<void(const Monitor&)>& job) {
    std::atomic<bool> stop = false;
    std::atomic<double> fraction = 0;
    const Monitor relay{&stop, [&](double reached) { fraction = reached; }};
    Task task([&] { job(relay); });
    std::future<void> done = task.get_future();
    hand_over(std::move(task));
    try {
      monitor.watch(done, [&] { return fraction.load(); });
    } catch (...) {
      stop = true;
      done.wait();
      throw;
    }
    done.get();
  }

  /// An empty task ends the thread.
  void hand_over(Task task) {
    const std::lock_guard lock(mutex_);
    next_ = std::move(task);
    offered_ = true;
    wake_.notify_one();
  }

  Task take_over() {
    std::unique_lock lock(mutex_);
    wake_.wait(lock, [&] { return offered_; });
    offered_ = false;
    return std::move(next_);
  }

  void serve() {
    for (Task task = take_over(); task.valid(); task = take_over()) task();
    engine_.reset();
  }

  std::unique_ptr<Engine> engine_;
  std::mutex mutex_;
  std::condition_variable wake_;
  Task next_;
  bool offered_ = false;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<Engine> on_own_thread(const std::function<std::unique_ptr<Engine>()>& start) {
  auto engine = std::make_unique<EngineThread>();
  engine->start(start);
  return engine;
}

}  // namespace samebrot::cuda
