// The commands that have yet to end, and the threads that run them.
//
// They run one at a time, in the order in which they were queued, and the call that queues one
// waits for it. So a program gets one result, and pays for no change of thread. But a host function
// or a polling kernel may be waiting for that very caller, so after a short while the call returns.
// It may also be waiting for a later command, so after a long while whatever does not depend on it
// goes ahead. Both happen at once for a kernel that is known to wait.
#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <utility>
#include <vector>

#include "device/commands.hpp"
#include "machine/launch.hpp"

namespace samebrot::device {

struct RunningKernel;

struct Task {
  TaskId id = 0;
  /// Itself, or the conditional node that holds it and is in no other.
  TaskId outermost = 0;
  /// Of those that could run, the lowest goes first.
  TaskId rank = 0;
  Command command;
  /// How many others must end first.
  std::size_t awaits = 0;
  std::vector<TaskId> dependents{};
  /// How often it has been run, and has paused or queued more.
  std::uint64_t turns = 0;
  std::shared_ptr<RunningKernel> kernel{};
  /// Whether that was so at its last pause.
  bool is_stuck = false;
};

/// Every function is called with the device locked. Those that run or wait unlock it meanwhile.
class Queue {
 public:
  explicit Queue(Device& device) : device_(device) {}

  /// It takes its place at the back. Only the running task gives a `rank`, to what is within it.
  TaskId add(Command command, std::span<const TaskId> after, TaskId rank = 0);
  /// A Marker that can run at once, though to listeners it follows the task, which is running.
  TaskId add_within(const Task& task);
  /// Has that task run again once `other` has ended.
  void repeat_after(Task& task, TaskId other);
  /// For a function that no stream orders and nothing waits for.
  void call_soon(HostCall call);

  [[nodiscard]] TaskId last() const { return last_; }
  /// Null once it has ended.
  Task* find(TaskId id);
  [[nodiscard]] bool has_ended(TaskId id) const { return !tasks_.contains(id); }
  /// Whether a thread of the program's is in advance(), or waits.
  [[nodiscard]] bool is_attended() const { return attending_ != 0; }
  [[nodiscard]] bool is_behind() const { return !tasks_.empty() && !is_attended(); }
  /// Whether the call that queued it is still waiting for it, though it has paused.
  [[nodiscard]] bool holds_all_up(const Task& task) const {
    return holder_ == &task && holds_calls_;
  }

  /// For each launch as it starts: whether it overtakes another command, or has been overtaken.
  bool starts_out_of_turn(const Task& task);
  void set_patience_of_commands(std::chrono::seconds patience) { patience_of_commands_ = patience; }
  /// They may end any kernel's wait, however late.
  void expect_other_processes() { expects_other_processes_ = true; }

  /// Runs all that has been queued, as far as it can run without help.
  void advance();
  void wait(TaskId id);
  /// For all that has been queued so far.
  void wait_for_all();
  /// Also for what other threads queue meanwhile.
  void wait_until_idle();

  /// Whether this thread is the one that calls the program's functions.
  static bool is_in_host_function();

 private:
  using Clock = std::chrono::steady_clock;

  Task& insert(Command command, std::span<const TaskId> after, TaskId rank);
  void attend_while(const std::function<bool()>& has_reason, bool waits);
  /// Runs one task, or waits until that may be possible.
  void take_turn();
  void run(Task& task, bool is_poll);
  void note_pause(Task& task, machine::Pause pause);
  [[nodiscard]] bool is_all_stuck() const;
  void poll();
  [[nodiscard]] bool is_deadlocked();
  void call_host(Task& task);
  void end(Task& task);
  void hold(Task& task);
  void loosen_hold();
  void wake_host_thread();
  void serve_host_functions();
  void serve_in_background();
  void start_thread(void (Queue::*serve)());

  Device& device_;
  std::map<TaskId, Task> tasks_;
  TaskId last_ = 0, latest_started_ = 0;
  /// By rank and id.
  std::set<std::pair<TaskId, TaskId>> ready_;
  std::condition_variable_any changed_, work_left_, host_called_;
  const Task* running_ = nullptr;
  /// That of the running task; the highest of all if there is none, or it is only being polled.
  TaskId running_rank_ = UINT64_MAX;
  unsigned attending_ = 0, waiting_ = 0, own_threads_ = 0;

  /// Nothing overtakes this one. Until `hold_ends_` for the first time, no call returns either.
  Task* holder_ = nullptr;
  bool holds_calls_ = false;
  Clock::time_point hold_ends_;
  /// Each is halved when it runs out, as the program is then likely to do the same again.
  Clock::duration patience_of_calls_ = most_patience_of_calls;
  Clock::duration patience_of_commands_ = std::chrono::seconds(1);
  static constexpr std::chrono::milliseconds most_patience_of_calls{100};

  std::deque<Task*> paused_;
  /// How often a kernel has been stuck since anything last moved, and since when all have.
  std::size_t idle_polls_ = 0;
  Clock::time_point idle_since_, next_poll_;

  /// The first is running.
  std::deque<std::function<void()>> host_functions_;
  bool has_host_thread_ = false, has_background_thread_ = false, expects_other_processes_ = false;
};

}  // namespace samebrot::device
