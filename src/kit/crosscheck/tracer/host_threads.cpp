#include "tracer/host_threads.hpp"

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <new>
#include <utility>

#include "tracer/hook.hpp"

namespace samebrot::tracer {
namespace {

// It has no destructor, since those of other objects may use CUDA.
struct Lineage {
  ThreadName numbers{};
  unsigned children = 0;
};

thread_local Lineage lineage;
thread_local bool runs_beside_host = false;
thread_local unsigned calls_into_runtime = 0;

std::atomic<unsigned> living_threads = 0;

// pthread_exit destroys it too.
struct Life {
  Life() = default;
  Life(const Life&) = delete;
  Life& operator=(const Life&) = delete;
  ~Life() { --living_threads; }
};

using Routine = void* (*)(void*);

struct Start {
  Routine routine;
  void* argument;
  Lineage lineage;
};

void* start_named(void* given) {
  const Start start = *static_cast<Start*>(given);
  delete static_cast<Start*>(given);
  lineage = start.lineage;
  thread_local const Life life;
  return start.routine(start.argument);
}

}  // namespace

std::string host_thread_name() {
  std::string text;
  for (const unsigned number : lineage.numbers) {
    if (number == 0) break;
    text += (text.empty() ? "thread " : ".") + std::to_string(number);
  }
  return text;
}

ThreadName own_thread_name() { return lineage.numbers; }

bool has_several_threads() { return living_threads != 0 || runs_beside_host; }

InPlaceOf::InPlaceOf(const ThreadName& name, bool is_beside_host)
    : own_(std::exchange(lineage.numbers, name)) {
  runs_beside_host = is_beside_host;
}

InPlaceOf::~InPlaceOf() {
  lineage.numbers = own_;
  runs_beside_host = false;
}

InsideRuntime::InsideRuntime() { ++calls_into_runtime; }
InsideRuntime::~InsideRuntime() { --calls_into_runtime; }

SAMEBROT_HOOK int hook_pthread_create(void* thread, const void* attributes, Routine routine,
                                      void* argument) __asm__("pthread_create");
int hook_pthread_create(void* thread, const void* attributes, Routine routine, void* argument) {
  static const auto real =
      reinterpret_cast<decltype(&hook_pthread_create)>(real_symbol("pthread_create"));
  if (calls_into_runtime != 0 || is_cudas(reinterpret_cast<void*>(routine)))
    return real(thread, attributes, routine, argument);
  auto* const start = new (std::nothrow) Start{routine, argument, {lineage.numbers}};
  if (start == nullptr) return EAGAIN;
  auto& numbers = start->lineage.numbers;
  if (auto* last = std::ranges::find(numbers, 0U); last != numbers.end())
    *last = ++lineage.children;
  ++living_threads;
  const int result = real(thread, attributes, start_named, start);
  if (result == 0) return 0;
  --living_threads;
  delete start;
  return result;
}

}  // namespace samebrot::tracer
