// In an unsettled run the clocks jump, so that a timing cannot come out the same by chance.
#include <pthread.h>
#include <semaphore.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>

#include "trace/jumps.hpp"
#include "tracer/hook.hpp"
#include "tracer/real.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

constexpr long microseconds_a_second = 1'000'000;

trace::Jumps* jumps = nullptr;

// Not in the first hook that is called, which may be inside an allocator's start.
__attribute__((constructor)) void find_jumps() {
  if (folder().empty()) return;
  guarded([] {
    static const auto* const file = new trace::MappedFile(folder() / trace::Jumps::file, true);
    if (!file->bytes().empty()) jumps = reinterpret_cast<trace::Jumps*>(file->bytes().data());
  });
}

// CUDA's own libraries keep the true time.
long microseconds_ahead(const void* caller, bool jumps_now = true) {
  if (jumps == nullptr) return 0;
  // The search is slow enough to bring a tight loop to its time limit.
  thread_local const void* last_other = nullptr;
  if (caller != last_other && is_cudas(caller)) return 0;
  last_other = caller;
  return std::min(jumps_now ? ++jumps->made : jumps->made.load(), jumps->most) *
         jumps->microseconds;
}

void advance(timeval& time, long microseconds) {
  microseconds += time.tv_usec;
  time = {time.tv_sec + microseconds / microseconds_a_second, microseconds % microseconds_a_second};
}

void advance(timespec& time, long microseconds) {
  constexpr long second = 1000 * microseconds_a_second;
  const long nanoseconds = time.tv_nsec + 1000 * (microseconds % microseconds_a_second) + second;
  time = {time.tv_sec + microseconds / microseconds_a_second + nanoseconds / second - 1,
          nanoseconds % second};
}

// The kernel's clock has not jumped.
timespec true_deadline(timespec deadline, const void* caller) {
  if (const long ahead = microseconds_ahead(caller, false)) advance(deadline, -ahead);
  return deadline.tv_sec < 0 && jumps != nullptr ? timespec{} : deadline;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
SAMEBROT_HOOK cudaError cudaEventElapsedTime(float* milliseconds, Handle start, Handle end) {
  const cudaError result = SAMEBROT_REAL(cudaEventElapsedTime)(milliseconds, start, end);
  if (result == device::cudaSuccess && jumps != nullptr && jumps->microseconds != 0)
    *milliseconds = *milliseconds * 1.5F + 1113 + static_cast<float>(jumps->microseconds) / 1000;
  return result;
}

// The C library's headers give these functions attributes, so each hook has a name of its own here,
// and the real one only in the assembly.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_HOOK_CLOCK(Result, function, parameters)             \
  SAMEBROT_HOOK Result hook_##function parameters __asm__(#function); \
  static auto real_##function() {                                     \
    static void* const real = real_symbol(#function);                 \
    return reinterpret_cast<decltype(&hook_##function)>(real);        \
  }                                                                   \
  Result hook_##function parameters
// NOLINTEND(bugprone-macro-parentheses)
#define SAMEBROT_CALLER __builtin_return_address(0)

SAMEBROT_HOOK_CLOCK(int, clock_gettime, (clockid_t clock, timespec* time)) {
  const int result = real_clock_gettime()(clock, time);
  if (result == 0) advance(*time, microseconds_ahead(SAMEBROT_CALLER));
  return result;
}

SAMEBROT_HOOK_CLOCK(int, timespec_get, (timespec * time, int base)) {
  const int result = real_timespec_get()(time, base);
  if (result != 0) advance(*time, microseconds_ahead(SAMEBROT_CALLER));
  return result;
}

SAMEBROT_HOOK_CLOCK(int, gettimeofday, (timeval * time, void* zone)) {
  const int result = real_gettimeofday()(time, zone);
  if (result == 0 && time != nullptr) advance(*time, microseconds_ahead(SAMEBROT_CALLER));
  return result;
}

SAMEBROT_HOOK_CLOCK(time_t, time, (time_t* copy)) {
  const time_t now =
      real_time()(nullptr) + microseconds_ahead(SAMEBROT_CALLER) / microseconds_a_second;
  if (copy != nullptr) *copy = now;
  return now;
}

SAMEBROT_HOOK_CLOCK(clock_t, clock, ()) {
  return real_clock()() + microseconds_ahead(SAMEBROT_CALLER);
}

SAMEBROT_HOOK_CLOCK(clock_t, times, (tms * used)) {
  const clock_t result = real_times()(used);
  const long ticks =
      microseconds_ahead(SAMEBROT_CALLER) / (microseconds_a_second / sysconf(_SC_CLK_TCK));
  if (used != nullptr) used->tms_utime += ticks, used->tms_stime += ticks;
  return result + ticks;
}

SAMEBROT_HOOK_CLOCK(int, getrusage, (int whose, rusage* used)) {
  const int result = real_getrusage()(whose, used);
  if (result != 0) return result;
  const long ahead = microseconds_ahead(SAMEBROT_CALLER);
  advance(used->ru_utime, ahead);
  advance(used->ru_stime, ahead);
  return result;
}

SAMEBROT_HOOK_CLOCK(int, clock_nanosleep,
                    (clockid_t clock, int flags, const timespec* time, timespec* rest)) {
  const timespec until =
      (flags & TIMER_ABSTIME) != 0 ? true_deadline(*time, SAMEBROT_CALLER) : *time;
  return real_clock_nanosleep()(clock, flags, &until, rest);
}

SAMEBROT_HOOK_CLOCK(int, pthread_cond_clockwait,
                    (pthread_cond_t * condition, pthread_mutex_t* mutex, clockid_t clock,
                     const timespec* time)) {
  const timespec until = true_deadline(*time, SAMEBROT_CALLER);
  return real_pthread_cond_clockwait()(condition, mutex, clock, &until);
}

SAMEBROT_HOOK_CLOCK(int, sem_clockwait,
                    (sem_t * semaphore, clockid_t clock, const timespec* time)) {
  const timespec until = true_deadline(*time, SAMEBROT_CALLER);
  return real_sem_clockwait()(semaphore, clock, &until);
}

}  // namespace samebrot::tracer
