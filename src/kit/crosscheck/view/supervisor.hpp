// Runs a program inside a view. A seccomp filter stops it at each system call that names a file,
// and ptrace turns that call to the view. Neither needs privileges, and both hold for all that the
// program starts.
#pragma once

#include <future>
#include <map>
#include <mutex>
#include <set>

#include "base/child.hpp"
#include "view/descriptor.hpp"
#include "view/timers.hpp"
#include "view/view.hpp"

namespace samebrot::view {

/// No process outlives it, nor us: the kernel kills them if we are killed.
class Supervisor {
 public:
  /// The program gets `descriptors` under those numbers.
  Supervisor(const Invocation& invocation, const std::map<int, Descriptor>& descriptors,
             View& view);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  /// Waits that long at most.
  [[nodiscard]] bool has_ended(int milliseconds) const;
  [[nodiscard]] bool has_first_process() const;
  [[nodiscard]] std::set<pid_t> threads() const;
  /// Whether a thread is running, or a timeout or a timer may wake one that soon.
  [[nodiscard]] bool may_act_within(double seconds) const;
  /// Ends the processes of those threads.
  void kill(const std::set<pid_t>& threads);
  void kill_all();
  /// Waits for all processes. Returns the status of the first as waitpid() does. Throws InputError
  /// if it could not be started.
  int wait() { return status_.get(); }

 private:
  class Family;

  /// With the mutex held.
  void end();

  mutable std::mutex mutex_;
  std::set<pid_t> threads_;
  Timers timers_;
  /// 0 once it has ended.
  pid_t first_ = 0;
  bool is_ending_ = false;
  std::future<int> status_;
};

}  // namespace samebrot::view
