#include "checks/task_order.hpp"

#include <span>

namespace samebrot::checks {

void TaskOrder::add(const device::QueueEvent& event) {
  if (event.task <= last_) return;
  Task task{1, event.within == 0 ? event.task : outermost(event.within)};
  for (const TaskId earlier : std::span(event.after, event.count)) {
    if (is_remembered(earlier)) task.past |= at(earlier).past << (event.task - earlier);
  }
  open_ <<= event.task - last_;
  open_[0] = event.within == 0;
  last_ = event.task;
  if (tasks_.size() <= last_ % remembered) tasks_.resize(last_ % remembered + 1);
  tasks_[last_ % remembered] = task;
}

TaskId TaskOrder::outermost(TaskId task) const {
  return is_remembered(task) ? at(task).outermost : 0;
}

bool TaskOrder::may_overlap(TaskId other, TaskId task) const {
  if (!is_open(other) || !is_open(task)) return false;
  return other < task ? !at(task).past[task - other] : !at(other).past[other - task];
}

bool TaskOrder::has_company(TaskId task) const {
  return is_open(task) && (open_ & ~(at(task).past << (last_ - task))).any();
}

void TaskOrder::close(TaskId task) {
  if (is_remembered(task)) open_ &= ~(at(task).past << (last_ - task));
}

void TaskOrder::close_before(TaskId task) {
  if (is_remembered(task)) open_ &= ~(at(task).past >> 1 << (last_ - task + 1));
}

void TaskOrder::close_up_to(TaskId last) { open_ &= ~(~Tasks() << (last_ - last)); }

}  // namespace samebrot::checks
