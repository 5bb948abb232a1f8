#include "view/timers.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <ctime>
#include <fstream>

#include "view/thread_status.hpp"

namespace samebrot::view {
namespace {

using Unit = TimedCall::Unit;

std::vector<TimedCall> list_timed_calls() {
  using enum Unit;
  constexpr int futex_command = 0xf;
  std::vector<TimedCall> all = older_timed_calls();
  all.insert(all.end(), {{SYS_nanosleep, timespec, 0},
                         {SYS_clock_nanosleep, timespec, 2, 1, TIMER_ABSTIME},
                         {SYS_futex, timespec, 3, 1, futex_command},
                         {SYS_ppoll, timespec, 2},
                         {SYS_pselect6, timespec, 4},
                         {SYS_epoll_pwait, milliseconds, 3},
                         {SYS_rt_sigtimedwait, timespec, 2},
                         {SYS_setitimer, timeval, 1},
                         {SYS_timer_settime, timespec, 2, 1, TIMER_ABSTIME},
                         {SYS_timerfd_settime, timespec, 2, 1, TIMER_ABSTIME}});
  for (const long untimed :
       {SYS_read, SYS_readv, SYS_write, SYS_splice, SYS_recvfrom, SYS_recvmsg, SYS_accept,
        SYS_accept4, SYS_openat, SYS_flock, SYS_wait4, SYS_waitid, SYS_rt_sigsuspend}) {
    all.push_back({untimed});
  }
  return all;
}

std::optional<TimedCall> timed_call(long number) {
  static const std::vector<TimedCall> all = list_timed_calls();
  const auto found = std::ranges::find(all, number, &TimedCall::number);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

// A timespec or a timeval.
using Time = std::array<long, 2>;

double seconds_in(const Time& time, Unit unit) {
  return static_cast<double>(time[0]) +
         static_cast<double>(time[1]) / (unit == Unit::timeval ? 1e6 : 1e9);
}

double now_by(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return seconds_in({now.tv_sec, now.tv_nsec}, Unit::timespec);
}

// A deadline's size tells its clock, since no machine has been up for thirty years.
double seconds_until(double deadline) {
  return deadline - now_by(deadline > 1e9 ? CLOCK_REALTIME : CLOCK_MONOTONIC);
}

double age_of(pid_t thread) { return now_by(CLOCK_BOOTTIME) - thread_status(thread).start_seconds; }

}  // namespace

bool may_wake_within(pid_t thread, double seconds) {
  const std::string folder = "/proc/" + std::to_string(thread);
  std::ifstream state(folder + "/syscall");
  long number = 0;
  std::array<Word, 6> arguments{};
  state >> number >> std::hex;
  for (Word& value : arguments) state >> value;
  const std::optional<TimedCall> call = state ? timed_call(number) : std::nullopt;
  if (!call) return true;
  if (call->time == none) return false;

  const Word given = arguments.at(static_cast<std::size_t>(call->time));
  double length = static_cast<int>(given) / 1e3;
  if (call->unit == Unit::milliseconds ? length < 0 : given == 0) return false;
  if (call->unit != Unit::milliseconds) {
    Time time{};
    std::ifstream memory(folder + "/mem", std::ios::binary);
    memory.seekg(static_cast<std::streamoff>(given));
    if (!memory.read(reinterpret_cast<char*>(time.data()), sizeof time)) return true;
    length = seconds_in(time, call->unit);
  }
  if (call->flags != none &&
      (arguments.at(static_cast<std::size_t>(call->flags)) & call->deadline_flags) != 0)
    return seconds_until(length) < seconds;
  // The kernel does not say when the wait began.
  return length - age_of(thread) < seconds;
}

void Timers::note(long number, Tracee& tracee) {
  const TimedCall call = timed_call(number).value_or(TimedCall{});
  const Word given = tracee.argument(call.time);
  double length = static_cast<unsigned>(given), interval = 0;
  if (call.unit != Unit::seconds) {
    std::array<Time, 2> times{};
    try {
      std::memcpy(times.data(), tracee.read(given, sizeof times).data(), sizeof times);
    } catch (const Refusal&) {
      return;
    }
    interval = seconds_in(times[0], call.unit);
    length = seconds_in(times[1], call.unit);
  }
  if (length == 0) return;
  if (call.flags != none && (tracee.argument(call.flags) & call.deadline_flags) != 0)
    length = seconds_until(length);
  const double now = now_by(CLOCK_MONOTONIC);
  // A watchdog sets its timer again and again, so too many count as one that always rings.
  constexpr std::size_t most = 1000;
  if (timers_.size() == most) timers_ = {{.due = now, .interval = 1e-3}};
  timers_.push_back({now + length, interval});
}

bool Timers::may_ring_within(double seconds) const {
  const double now = now_by(CLOCK_MONOTONIC);
  return std::ranges::any_of(timers_, [&](const Timer& timer) {
    if (timer.due >= now) return timer.due - now < seconds;
    return timer.interval > 0 &&
           timer.interval - std::fmod(now - timer.due, timer.interval) < seconds;
  });
}

}  // namespace samebrot::view
