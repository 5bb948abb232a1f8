// What the emulator's device tells a listener in another library, and that a process has one.
#include <dlfcn.h>

#include <algorithm>
#include <atomic>
#include <map>
#include <mutex>
#include <random>
#include <set>
#include <string>
#include <thread>

#include "checks.hpp"
#include "device/events.hpp"

extern "C" int square_on_device(int value);

namespace {

namespace device = samebrot::device;
using device::TaskId;
using Lines = std::vector<std::string>;

class Diary final : public device::Listener {
 public:
  Diary() {
    using Find = device::Emulator* (*)();
    reinterpret_cast<Find>(dlsym(RTLD_DEFAULT, "__cudaSamebrotEmulator"))()->subscribe(*this);
  }

  Lines take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(lines_, {});
  }

  /// Whether the queue's events say that one task must end before the other starts.
  bool orders(TaskId earlier, TaskId later) {
    const std::scoped_lock lock(mutex_);
    std::set<TaskId> seen;
    for (std::vector open = after_[later]; !open.empty();) {
      const TaskId task = open.back();
      open.pop_back();
      if (seen.insert(task).second)
        open.insert(open.end(), after_[task].begin(), after_[task].end());
    }
    return seen.contains(earlier);
  }

  std::atomic<TaskId> last = 0;

 private:
  void note(const std::string& line) {
    const std::scoped_lock lock(mutex_);
    lines_.push_back(line);
  }

  void queued(const device::QueueEvent& event) override {
    const std::scoped_lock lock(mutex_);
    after_[last = event.task].assign(event.after, event.after + event.count);
  }
  void waited(TaskId /*task*/) override { note("waited"); }
  void waited_for_all(TaskId /*last*/) override { note("waited for all"); }
  void allocated(const device::MemoryEvent& event) override {
    note("allocated " + std::to_string(event.size));
  }
  void freeing(const device::MemoryEvent& event) override {
    note("freeing " + std::to_string(event.size));
  }
  void copied(const device::CopyEvent& event) override {
    note((event.from.start == 0 ? "set " : "copied ") + std::to_string(event.size.width));
  }
  void calling_host(TaskId /*task*/) override { note("calling the host"); }
  void kernel_ends(const device::KernelEvent& /*event*/) override { note("a kernel ended"); }

  std::mutex mutex_;
  Lines lines_;
  std::map<TaskId, std::vector<TaskId>> after_;
};

// A listener stays for good.
Diary& first = *new Diary;
Diary& second = *new Diary;

}  // namespace

TEST_CASE("each listener hears of memory, copies, kernels, host functions and waits") {
  first.take();
  second.take();
  char *values = zeros<char>(24), *scratch = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStream_t stream = cudaStreamPerThread;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cudaMallocAsync(&scratch, 8, stream));
  OK(cudaMemcpyAsync(scratch, values, 5, cudaMemcpyDefault, stream));
  OK(cudaFreeAsync(scratch, stream));
  OK(cudaLaunchHostFunc(stream, [](void*) {}, nullptr));
  OK(cudaStreamEndCapture(stream, &graph));
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  OK(cudaFree(values));
  const Lines lines = first.take();
  CHECK(lines == Lines{"allocated 24", "set 24", "allocated 8", "copied 5", "freeing 8",
                       "calling the host", "waited", "waited for all", "freeing 24"});
  CHECK(second.take() == lines);
  CHECK(square_on_device(3) == 9);
  CHECK(std::ranges::count(first.take(), "a kernel ended") == 1);
}

// Each stream's clock holds the commands that its next one must follow.
TEST_CASE("random streams and events give the documented order, and no more of it") {
  using Clock = std::set<std::size_t>;
  std::mt19937 random(19);
  char* values = zeros<char>(64);
  std::vector<cudaStream_t> streams{cudaStreamLegacy, cudaStreamPerThread, {}, {}, {}};
  constexpr std::size_t blocking = 3;
  for (std::size_t index = 2; index < streams.size(); ++index)
    OK(cudaStreamCreateWithFlags(&streams[index], index < blocking ? 0 : cudaStreamNonBlocking));
  std::vector<cudaEvent_t> events(2);
  for (cudaEvent_t& event : events) OK(cudaEventCreate(&event));

  for (int round = 0; round < 20; ++round) {
    static std::atomic<bool> is_open;
    is_open = false;
    const auto gate = [](void*) {
      while (!is_open) std::this_thread::yield();
    };
    std::vector<Clock> clocks(streams.size()), recorded(events.size()), follows;
    std::vector<TaskId> sets;
    first.take();
    for (int call = 0; call < 40; ++call) {
      const std::size_t stream = random() % streams.size(), event = random() % events.size();
      Clock& clock = clocks[stream];
      for (std::size_t other = 0; stream < blocking && other < (stream == 0 ? blocking : 1);
           ++other)
        clock.merge(Clock(clocks[other]));
      const auto choice = random() % 4;
      if (call == round) {
        OK(cudaLaunchHostFunc(streams[stream], gate, nullptr));
      } else if (choice == 0) {
        OK(cudaEventRecord(events[event], streams[stream]));
        recorded[event] = clock;
      } else if (choice == 1) {
        OK(cudaStreamWaitEvent(streams[stream], events[event]));
        clock.merge(Clock(recorded[event]));
      } else {
        OK(cudaMemsetAsync(values, 0, sets.size() + 1, streams[stream]));
        follows.push_back(clock);
        clock.insert(sets.size());
        sets.push_back(first.last);
      }
    }
    is_open = true;
    OK(cudaDeviceSynchronize());
    const Lines lines = first.take();
    const auto turn_of = [&](std::size_t set) {
      return std::ranges::find(lines, "set " + std::to_string(set + 1));
    };
    for (std::size_t later = 0; later < sets.size(); ++later) {
      REQUIRE(turn_of(later) != lines.end());
      for (std::size_t earlier = 0; earlier < later; ++earlier) {
        REQUIRE(first.orders(sets[earlier], sets[later]) == follows[later].contains(earlier));
        if (follows[later].contains(earlier)) REQUIRE(turn_of(earlier) < turn_of(later));
      }
    }
  }
}

TEST_CASE("the runtimes of CUDA 12 and 13 share the device") {
  void* other = dlopen(CUDART_VERSION >= 13000 ? "libcudart.so.12" : "libcudart.so.13", RTLD_NOW);
  REQUIRE(other != nullptr);
  const auto set = reinterpret_cast<decltype(&cudaMemset)>(dlsym(other, "cudaMemset"));
  char* values = zeros<char>(2);
  OK(set(values, 7, 2));
  CHECK(fetch(values, 2) == std::vector<char>{7, 7});
  CHECK(set(values, 7, 3) == cudaErrorInvalidValue);
  CHECK(cudaGetLastError() == cudaSuccess);
}
