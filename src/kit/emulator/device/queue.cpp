#include "device/queue.hpp"

#include <algorithm>
#include <thread>

#include "device/device.hpp"
#include "device/execution.hpp"
#include "device/host.hpp"

namespace samebrot::device {
namespace {

constexpr std::chrono::microseconds least_patience{200}, between_polls{200};
// How long the program's other threads get to end a wait in which the whole device is stuck.
constexpr std::chrono::seconds patience_for_other_threads{10};

thread_local bool calls_host_functions = false;

bool host_can_write(const machine::Memory& memory) {
  using enum machine::Allocation::Kind;
  return memory.bytes_in_use(managed) != 0 || memory.bytes_in_use(pinned) != 0 ||
         memory.bytes_in_use(registered) != 0;
}

}  // namespace

bool Queue::is_in_host_function() { return calls_host_functions; }

Task& Queue::insert(Command command, std::span<const TaskId> after, TaskId rank) {
  const TaskId id = ++last_;
  const QueueEvent event{id, after.data(), after.size(), rank != 0 ? running_->id : 0};
  for (Listener* listener : device_.listeners) listener->queued(event);
  Task task{id, rank != 0 ? running_->outermost : id, rank != 0 ? rank : id, std::move(command)};
  return tasks_.emplace_hint(tasks_.end(), id, std::move(task))->second;
}

TaskId Queue::add(Command command, std::span<const TaskId> after, TaskId rank) {
  Task& task = insert(std::move(command), after, rank);
  for (const TaskId earlier : after) {
    if (Task* other = find(earlier)) {
      other->dependents.push_back(task.id);
      ++task.awaits;
    }
  }
  if (task.awaits == 0) ready_.emplace(task.rank, task.id);
  return task.id;
}

TaskId Queue::add_within(const Task& task) {
  const TaskId id = insert(Marker{}, {&task.id, 1}, task.rank).id;
  ready_.emplace(task.rank, id);
  return id;
}

void Queue::repeat_after(Task& task, TaskId other) {
  tasks_.at(other).dependents.push_back(task.id);
  ++task.awaits;
  for (Listener* listener : device_.listeners) listener->queued({task.id, &other, 1, task.id});
}

Task* Queue::find(TaskId id) {
  const auto found = tasks_.find(id);
  return found == tasks_.end() ? nullptr : &found->second;
}

bool Queue::starts_out_of_turn(const Task& task) {
  latest_started_ = std::max(latest_started_, task.outermost);
  return tasks_.begin()->first < task.outermost || task.outermost < latest_started_;
}

void Queue::advance() {
  attend_while(
      [this, last = last_] {
        if (holder_ != nullptr) return holds_calls_;
        return running_rank_ <= last || (!ready_.empty() && ready_.begin()->first <= last);
      },
      false);
}

void Queue::wait(TaskId id) {
  attend_while([&] { return !has_ended(id); }, true);
}

void Queue::wait_for_all() {
  attend_while([this, last = last_] { return !tasks_.empty() && tasks_.begin()->first <= last; },
               true);
}

void Queue::wait_until_idle() {
  attend_while([&] { return !tasks_.empty(); }, true);
}

void Queue::attend_while(const std::function<bool()>& has_reason, bool waits) {
  if (tasks_.empty()) return;
  ++attending_;
  waiting_ += waits ? 1 : 0;
  while (has_reason()) take_turn();
  waiting_ -= waits ? 1 : 0;
  --attending_;
  if (tasks_.empty()) return;
  if (!std::exchange(has_background_thread_, true)) start_thread(&Queue::serve_in_background);
  work_left_.notify_one();
  changed_.notify_all();
}

void Queue::take_turn() {
  const bool is_held_by_kernel = holder_ != nullptr && holder_->kernel != nullptr;
  if (running_ != nullptr || (holder_ == nullptr && ready_.empty() && paused_.empty())) {
    changed_.wait(device_.mutex);
  } else if (holder_ != nullptr && Clock::now() >= hold_ends_) {
    loosen_hold();
  } else if (is_held_by_kernel) {
    run(*holder_, false);
  } else if (holder_ != nullptr) {
    changed_.wait_until(device_.mutex, Clock::time_point(hold_ends_));
  } else if (!ready_.empty()) {
    run(tasks_.at(ready_.extract(ready_.begin()).value().second), false);
  } else {
    poll();
  }
}

void Queue::run(Task& task, bool is_poll) {
  if (is_one_of<HostCall, Callback>(task.command)) return call_host(task);
  running_ = &task;
  running_rank_ = is_poll ? UINT64_MAX : task.rank;
  const machine::Pause pause = execute(device_, task);
  ++task.turns;
  running_ = nullptr;
  running_rank_ = UINT64_MAX;
  if (pause != machine::Pause::ended) {
    note_pause(task, pause);
  } else if (task.awaits == 0) {
    end(task);
  }
  changed_.notify_all();
}

void Queue::note_pause(Task& task, machine::Pause pause) {
  task.is_stuck = pause == machine::Pause::stuck;
  if (pause == machine::Pause::waiting) idle_polls_ = 0;
  if (task.is_stuck) ++idle_polls_;
  if (pause == machine::Pause::polling && task.turns == 1) hold(task);
  if (pause != machine::Pause::polling && holder_ == &task) holder_ = nullptr;
  if (holder_ != &task) paused_.push_back(&task);
  if (is_all_stuck()) next_poll_ = Clock::now() + between_polls;
}

bool Queue::is_all_stuck() const { return std::ranges::all_of(paused_, &Task::is_stuck); }

void Queue::poll() {
  if (Clock::now() < next_poll_) {
    changed_.wait_until(device_.mutex, Clock::time_point(next_poll_));
    return;
  }
  if (is_deadlocked()) give_up(device_, **std::ranges::min_element(paused_, {}, &Task::id));
  Task& task = *paused_.front();
  paused_.pop_front();
  run(task, true);
}

bool Queue::is_deadlocked() {
  if (waiting_ == 0 || !host_functions_.empty() || expects_other_processes_) idle_polls_ = 0;
  // Each must have been stuck twice, since the first time may have begun before the last write.
  if (idle_polls_ < 2 * paused_.size()) idle_since_ = Clock::now();
  if (idle_polls_ < 2 * paused_.size() || !is_all_stuck()) return false;
  if (Clock::now() - idle_since_ >= patience_for_other_threads) return true;
  return !host_can_write(device_.memory) &&
         thread_count() == waiting_ + own_threads_ + device_.processor->own_threads();
}

void Queue::hold(Task& task) {
  holder_ = &task;
  holds_calls_ = true;
  hold_ends_ = Clock::now() + patience_of_calls_;
}

void Queue::loosen_hold() {
  Clock::duration& patience = holds_calls_ ? patience_of_calls_ : patience_of_commands_;
  patience = std::max<Clock::duration>(patience / 2, least_patience);
  if (std::exchange(holds_calls_, false)) {
    hold_ends_ = Clock::now() + patience_of_commands_;
  } else if (Task* held = std::exchange(holder_, nullptr); held->kernel != nullptr) {
    paused_.push_back(held);
  }
  changed_.notify_all();
}

void Queue::end(Task& task) {
  if (holder_ == &task) {
    holder_ = nullptr;
    if (holds_calls_)
      patience_of_calls_ =
          std::min<Clock::duration>(patience_of_calls_ * 2, most_patience_of_calls);
  }
  for (const TaskId id : task.dependents) {
    if (Task& dependent = tasks_.at(id); --dependent.awaits == 0)
      ready_.emplace(dependent.rank, id);
  }
  // It may have done what these wait for.
  for (const Task* paused : paused_) ready_.emplace(paused->rank, paused->id);
  paused_.clear();
  idle_polls_ = 0;
  tasks_.erase(TaskId{task.id});
}

void Queue::call_host(Task& task) {
  // Behind one that has outlasted its hold, there is nothing to be patient for.
  if (host_functions_.empty()) hold(task);
  host_functions_.emplace_back([this, &task] {
    call_host_function(device_, task);
    end(task);
    changed_.notify_all();
  });
  wake_host_thread();
}

void Queue::call_soon(HostCall call) {
  host_functions_.emplace_back([this, call] {
    const Unlocked unlocked(device_);
    call.function(call.data);
  });
  wake_host_thread();
}

void Queue::wake_host_thread() {
  if (!std::exchange(has_host_thread_, true)) start_thread(&Queue::serve_host_functions);
  host_called_.notify_one();
}

void Queue::start_thread(void (Queue::*serve)()) {
  ++own_threads_;
  std::thread([this, serve] {
    const std::scoped_lock lock(device_.mutex);
    (this->*serve)();
  }).detach();
}

void Queue::serve_host_functions() {
  calls_host_functions = true;
  while (true) {
    host_called_.wait(device_.mutex, [&] { return !host_functions_.empty(); });
    host_functions_.front()();
    host_functions_.pop_front();
  }
}

void Queue::serve_in_background() {
  while (true) {
    work_left_.wait(device_.mutex, [&] { return !tasks_.empty() && attending_ == 0; });
    take_turn();
  }
}

}  // namespace samebrot::device
