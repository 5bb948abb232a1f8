// How the program ends after Ctrl-C or a request to terminate.
#pragma once

#include <future>
#include <thread>

namespace samebrot::cli {

/// Says so, and ends the process as the signal would have.
[[noreturn]] void end_interrupted();

/// Work stops by itself at catch_interrupts()'s flag, unless it waits on a pipe that nobody serves.
/// While this lives, a thread then removes the unfinished files and ends the process.
class InterruptWatch {
 public:
  InterruptWatch();
  /// Joins the thread: Wine writes to standard error if a process ends while a thread is starting.
  ~InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;

 private:
  std::promise<void> finished_;
  std::thread thread_;
};

}  // namespace samebrot::cli
