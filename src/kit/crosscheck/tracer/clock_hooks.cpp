// In an unsettled run the clocks jump, so that a line with a timing in it cannot come out the same
// by chance.
#include <dlfcn.h>
#include <sys/time.h>

#include <atomic>
#include <cstring>
#include <ctime>

#include "tracer/hook.hpp"
#include "tracer/recorder.hpp"

namespace samebrot::tracer {
namespace {

// Few and short, since a timed wait lasts longer by their sum.
constexpr long most_jumps = 64, jump_microseconds = 13'037, microseconds_a_second = 1'000'000;

std::atomic<long> jumps = 0;
bool unsettled = false;

// Not in the first hook that is called, which may be inside an allocator's start.
__attribute__((constructor)) void read_plan() {
  if (!folder().empty()) guarded([] { unsettled = plan().unsettle; });
}

// CUDA's own libraries would use up the jumps as they start.
long microseconds_ahead(const void* caller) {
  Dl_info library{};
  if (!unsettled ||
      (dladdr(caller, &library) != 0 && std::strstr(library.dli_fname, "libcuda") != nullptr))
    return 0;
  return (jumps < most_jumps ? ++jumps : most_jumps) * jump_microseconds;
}

}  // namespace

SAMEBROT_HOOK int hook_clock_gettime(clockid_t clock, timespec* time) __asm__("clock_gettime");
int hook_clock_gettime(clockid_t clock, timespec* time) {
  static const auto real =
      reinterpret_cast<decltype(&hook_clock_gettime)>(real_symbol("clock_gettime"));
  const int result = real(clock, time);
  if (result != 0) return result;
  const long nanoseconds = time->tv_nsec + 1000 * microseconds_ahead(__builtin_return_address(0));
  time->tv_sec += nanoseconds / (1000 * microseconds_a_second);
  time->tv_nsec = nanoseconds % (1000 * microseconds_a_second);
  return result;
}

SAMEBROT_HOOK int hook_gettimeofday(timeval* time, void* zone) __asm__("gettimeofday");
int hook_gettimeofday(timeval* time, void* zone) {
  static const auto real =
      reinterpret_cast<decltype(&hook_gettimeofday)>(real_symbol("gettimeofday"));
  const int result = real(time, zone);
  if (result != 0 || time == nullptr) return result;
  const long microseconds = time->tv_usec + microseconds_ahead(__builtin_return_address(0));
  time->tv_sec += microseconds / microseconds_a_second;
  time->tv_usec = microseconds % microseconds_a_second;
  return result;
}

SAMEBROT_HOOK clock_t hook_clock() __asm__("clock");
clock_t hook_clock() {
  static const auto real = reinterpret_cast<decltype(&hook_clock)>(real_symbol("clock"));
  return real() + microseconds_ahead(__builtin_return_address(0));
}

}  // namespace samebrot::tracer
