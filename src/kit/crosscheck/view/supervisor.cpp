#include "view/supervisor.hpp"

#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <set>

#include "base/child_posix.hpp"
#include "samebrot/error.hpp"
#include "view/redirect.hpp"

namespace samebrot::view {
namespace {

[[noreturn]] void fail_to_trace(const char* means, int error) {
  throw MachineError(std::string("cannot keep the program's files private, since ") + means +
                     " is refused (" + std::generic_category().message(error) +
                     "). Crosscheck cannot run under a debugger, strace, QEMU or itself, nor with "
                     "kernel.yama.ptrace_scope above 1");
}

// What the child sends if it cannot become the program.
struct Failure {
  bool is_of_filter = false;
  int error = 0;
};

pid_t start(const Invocation& invocation, const std::map<int, Descriptor>& descriptors,
            const std::string& folder, const Descriptor& failures) {
  const ExecLists lists(invocation);
  std::vector<sock_filter> filter = make_filter();
  const sock_fprog program{static_cast<unsigned short>(filter.size()), filter.data()};
  Pipe gate;
  const pid_t child = fork();
  check(child, "fork");
  if (child == 0) {
    // If we die before the child is traced, it must not go on.
    char go = 0;
    close(gate.writer.number());
    if (read(gate.reader.number(), &go, 1) != 1) _exit(1);
    // Ctrl-C is for us alone.
    setpgid(0, 0);
    for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
    for (const auto& [its, ours] : descriptors) dup2(ours.number(), its);
    Failure failure;
    if (chdir(folder.c_str()) == 0) {
      failure.is_of_filter = prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
                             prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0;
      // execvpe() would hand a file that is no program to the shell.
      const auto become = invocation.words[0].find('/') == std::string::npos ? execvpe : execve;
      if (!failure.is_of_filter) become(lists.program(), lists.arguments(), lists.environment());
    }
    failure.error = errno;
    _exit(write(failures.number(), &failure, sizeof failure) < 0 ? 2 : 1);
  }
  constexpr long options = PTRACE_O_EXITKILL | PTRACE_O_TRACESECCOMP | PTRACE_O_TRACESYSGOOD |
                           PTRACE_O_TRACEFORK | PTRACE_O_TRACEVFORK | PTRACE_O_TRACECLONE |
                           PTRACE_O_TRACEEXEC;
  if (ptrace(PTRACE_SEIZE, child, nullptr, options) != 0 ||
      write(gate.writer.number(), "", 1) != 1) {
    const int error = errno;
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    fail_to_trace("ptrace", error);
  }
  return child;
}

}  // namespace

// Follows all the threads of a run.
class Supervisor::Family {
 public:
  Family(Supervisor& supervisor, View& view)
      : supervisor_(supervisor), view_(view), threads_(supervisor.threads_) {}

  int follow() {
    int result = 0;
    for (;;) {
      int status = 0;
      // This thread's alone: a shell may have left us other children, such as that of <(...).
      const pid_t thread = waitpid(-1, &status, __WALL | __WNOTHREAD);
      if (thread < 0 && errno == EINTR) continue;
      if (thread < 0) break;
      const std::scoped_lock lock(supervisor_.mutex_);
      if (WIFSTOPPED(status)) {
        threads_.insert(thread);
        stopped(thread, status);
        continue;
      }
      forget(thread);
      if (thread == supervisor_.first_) {
        supervisor_.first_ = 0;
        result = status;
      }
    }
    if (problem_) std::rethrow_exception(problem_);
    return result;
  }

 private:
  void forget(pid_t thread) {
    threads_.erase(thread);
    in_call_.erase(thread);
  }

  void stopped(pid_t thread, int status) {
    try {
      if (!supervisor_.is_ending_) return resume(thread, status);
    } catch (...) {
      problem_ = std::current_exception();
      supervisor_.end();
    }
    ::kill(thread, SIGKILL);
  }

  static unsigned long message_of(pid_t thread) {
    unsigned long message = 0;
    ptrace(PTRACE_GETEVENTMSG, thread, nullptr, &message);
    return message;
  }

  void resume(pid_t thread, int status) {
    constexpr int system_call = SIGTRAP | 0x80;
    const int event = status >> 16, signal = WSTOPSIG(status);
    long delivered = 0;
    if (event == PTRACE_EVENT_SECCOMP) {
      enter_call(thread, message_of(thread));
    } else if (event == PTRACE_EVENT_EXEC) {
      // The thread that called exec has taken over the process's number.
      forget(static_cast<pid_t>(message_of(thread)));
      threads_.insert(thread);
      in_call_.erase(thread);
    } else if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
      ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);
      return;
    } else if (event == 0) {
      if (signal != system_call) delivered = signal;
      const auto call = in_call_.find(thread);
      if (call != in_call_.end() &&
          (delivered != 0 || call->second.tracee.restore(call->second.number))) {
        in_call_.erase(call);
      }
    }
    ptrace(in_call_.contains(thread) ? PTRACE_SYSCALL : PTRACE_CONT, thread, nullptr, delivered);
  }

  void enter_call(pid_t thread, std::size_t index) {
    if (index >= calls().size()) throw InputError("crosscheck cannot follow a 32-bit program");
    in_call_.erase(thread);
    Tracee tracee(thread);
    const Call& call = calls()[index];
    if (call.action == Action::set_timer) supervisor_.timers_.note(call.number, tracee);
    redirect(call, tracee, view_);
    if (tracee.apply()) in_call_.emplace(thread, ChangedCall{tracee, call.number});
  }

  struct ChangedCall {
    Tracee tracee;
    long number;
  };

  Supervisor& supervisor_;
  View& view_;
  std::set<pid_t>& threads_;
  std::map<pid_t, ChangedCall> in_call_;
  std::exception_ptr problem_;
};

Supervisor::Supervisor(const Invocation& invocation, const std::map<int, Descriptor>& descriptors,
                       View& view) {
  std::promise<void> started;
  const std::future<void> has_started = started.get_future();
  // Only the thread that attaches may use ptrace.
  status_ = std::async(std::launch::async, [&, promise = std::move(started)]() mutable {
    // Dropping the promise wakes the constructor, also after an exception.
    auto starting = std::make_unique<std::promise<void>>(std::move(promise));
    const std::string program = invocation.words[0];
    Pipe failures;
    first_ = start(invocation, descriptors, view.working_folder(), failures.writer);
    threads_.insert(first_);
    starting.reset();
    failures.writer = {};
    const int status = Family(*this, view).follow();
    Failure failure;
    if (read(failures.reader.number(), &failure, sizeof failure) <= 0) return status;
    if (failure.is_of_filter) fail_to_trace("seccomp", failure.error);
    throw InputError("cannot start " + program + ": " +
                     std::generic_category().message(failure.error));
  });
  has_started.wait();
}

Supervisor::~Supervisor() { kill_all(); }

bool Supervisor::has_ended(int milliseconds) const {
  return status_.wait_for(std::chrono::milliseconds(milliseconds)) == std::future_status::ready;
}

bool Supervisor::has_first_process() const {
  const std::scoped_lock lock(mutex_);
  return first_ != 0;
}

std::set<pid_t> Supervisor::threads() const {
  const std::scoped_lock lock(mutex_);
  return threads_;
}

bool Supervisor::may_act_within(double seconds) const {
  const std::scoped_lock lock(mutex_);
  return timers_.may_ring_within(seconds) || std::ranges::any_of(threads_, [&](pid_t thread) {
           return may_wake_within(thread, seconds);
         });
}

void Supervisor::kill(const std::set<pid_t>& threads) {
  const std::scoped_lock lock(mutex_);
  for (const pid_t thread : threads) {
    if (threads_.contains(thread)) ::kill(thread, SIGKILL);
  }
}

void Supervisor::kill_all() {
  const std::scoped_lock lock(mutex_);
  end();
}

// One that is being born is killed at its first stop.
void Supervisor::end() {
  is_ending_ = true;
  for (const pid_t thread : threads_) ::kill(thread, SIGKILL);
}

}  // namespace samebrot::view
