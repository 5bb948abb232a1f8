// Which of the latest commands end before which, as streams, events and graphs have it.
//
// The host's threads count as one, since how they meet cannot be seen. Once it has waited for a
// command, that one is over for all that follow.
#pragma once

#include <bitset>
#include <cstddef>
#include <vector>

#include "device/events.hpp"

namespace samebrot::checks {

using device::TaskId;

class TaskOrder {
 public:
  /// A command counts as over once so many later ones have been queued. A GPU's queues hold fewer.
  static constexpr std::size_t remembered = 2048;

  void add(const device::QueueEvent& event);
  /// A conditional node stands for all that is within it.
  [[nodiscard]] TaskId outermost(TaskId task) const;

  /// Whether it may still be running, for all that the host knows.
  [[nodiscard]] bool is_open(TaskId task) const {
    return is_remembered(task) && open_[last_ - task];
  }
  [[nodiscard]] bool any_open() const { return open_.any(); }
  /// Whether `other` is open, and may run while `task` does.
  [[nodiscard]] bool may_overlap(TaskId other, TaskId task) const;
  [[nodiscard]] bool has_company(TaskId task) const;

  void close(TaskId task);
  void close_before(TaskId task);
  void close_up_to(TaskId last);
  void close_all() { open_.reset(); }
  /// Only itself, and none before it.
  void reopen(TaskId task) { open_[last_ - task] = true; }

 private:
  /// Bit n stands for the command that was queued n before.
  using Tasks = std::bitset<remembered>;

  struct Task {
    /// Itself, and all that must end before it starts.
    Tasks past;
    TaskId outermost = 0;
  };

  [[nodiscard]] bool is_remembered(TaskId task) const {
    return task != 0 && last_ - task < remembered;
  }
  [[nodiscard]] const Task& at(TaskId task) const { return tasks_[task % remembered]; }

  std::vector<Task> tasks_;
  TaskId last_ = 0;
  /// From the last.
  Tasks open_;
};

}  // namespace samebrot::checks
