// A thread that takes one short task at a time, for work that is handed over every microsecond.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>

namespace samebrot {

/// It spins, since waking it would take longer than the task. Keep it only while there is work.
class SecondThread {
 public:
  /// `task` must not throw.
  explicit SecondThread(std::function<void()> task)
      : task_(std::move(task)), thread_([this] { serve(); }) {}
  SecondThread(const SecondThread&) = delete;
  SecondThread& operator=(const SecondThread&) = delete;
  ~SecondThread() {
    phase_ = Phase::closed;
    thread_.join();
  }

  /// Runs the task and `own_task`, side by side unless the system has left the thread asleep.
  template <class Task>
  void run_beside(const Task& own_task) {
    phase_.store(Phase::offered, std::memory_order_release);
    own_task();
    run_if_offered();
    spin_until([&] { return phase_.load(std::memory_order_acquire) == Phase::idle; });
  }

 private:
  enum class Phase : std::uint8_t { idle, offered, running, closed };

  template <class Condition>
  static void spin_until(const Condition& condition) {
    constexpr unsigned spins_before_yield = 4096;
    for (unsigned spins = 1; !condition(); ++spins) {
      if (spins % spins_before_yield == 0) std::this_thread::yield();
    }
  }

  void run_if_offered() {
    Phase expected = Phase::offered;
    if (phase_.load(std::memory_order_relaxed) == expected &&
        phase_.compare_exchange_strong(expected, Phase::running, std::memory_order_acquire)) {
      task_();
      phase_.store(Phase::idle, std::memory_order_release);
    }
  }

  void serve() {
    spin_until([&] {
      run_if_offered();
      return phase_.load(std::memory_order_relaxed) == Phase::closed;
    });
  }

  std::function<void()> task_;
  std::atomic<Phase> phase_ = Phase::idle;
  std::thread thread_;
};

}  // namespace samebrot
