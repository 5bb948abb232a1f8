// What rank 0 and the others say to each other. Unlike builds of one version understand it alike.
#pragma once

#include <optional>
#include <string>

#include "cluster/task.hpp"

namespace samebrot::cluster {

void send_task(unsigned rank, const Task& task);
void send_dismissal(unsigned rank);
/// From rank 0. Returns nothing for a dismissal.
std::optional<Task> receive_task();

/// To rank 0, one of these answers each task.
void send_outcome(const Outcome& outcome);
void send_failure(const std::string& message, bool bad_input);
/// Throws a failure as InputError or MachineError.
Outcome receive_outcome(unsigned rank);

}  // namespace samebrot::cluster
