// Streams, events and host functions: what waits for what.
#include <atomic>
#include <mutex>
#include <thread>

#include "ask.hpp"
#include "kernels.hpp"

namespace {

using enum Kernel;

/// Holds a stream up until it is opened.
class Gate {
 public:
  enum class Kind : unsigned char { host_function, kernel, busy_kernel };

  explicit Gate(Kind kind) : kind_(kind) {}

  void close(cudaStream_t stream) {
    std::atomic_ref<int>{*flag_}.store(0);
    if (kind_ != Kind::host_function) {
      OK(launch(kind_ == Kind::kernel ? await : await_busily, flag_, 1, stream));
      return;
    }
    const auto wait = [](void* flag) {
      while (std::atomic_ref(*static_cast<int*>(flag)) == 0) std::this_thread::yield();
    };
    OK(cudaLaunchHostFunc(stream, wait, flag_));
  }

  void open() { std::atomic_ref<int>{*flag_}.store(1); }

 private:
  Kind kind_;
  int* flag_ = pinned();
};

void ask_behind(Gate gate) {
  int *digits = on_device(), *other = on_device(), *back = pinned();
  cudaStream_t held = new_stream(), follower = new_stream(), blocking = new_stream();
  cudaStream_t apart = new_stream(cudaStreamNonBlocking);
  cudaEvent_t before = new_event(), after = new_event();
  float time = 0;
  int pageable = 4;

  OK(cudaEventRecord(before, held));
  OK(cudaStreamSynchronize(held));
  gate.close(held);
  OK(cudaMemcpyAsync(digits, &pageable, sizeof(int), cudaMemcpyHostToDevice, held));
  pageable = 9;
  OK(launch(append, digits, 1, held));
  OK(cudaEventRecord(after, held));
  OK(cudaStreamWaitEvent(follower, after));
  OK(launch(append, digits, 2, follower));
  ASK(cudaStreamQuery(held));
  cudaStreamQuery(held);
  ASK(cudaGetLastError());
  ASK(cudaStreamQuery(follower));
  ASK(cudaStreamQuery(blocking));
  ASK(cudaStreamQuery(nullptr));
  ASK(cudaEventQuery(before));
  ASK(cudaEventQuery(after));
  cudaEventElapsedTime(&time, before, after);
  ASK(cudaGetLastError());
  ASK(cudaEventElapsedTime(&time, before, after));

  OK(launch(append, other, 5, blocking));
  ASK(cudaStreamSynchronize(blocking));
  // A later record does not change what a stream already waits for.
  OK(cudaEventRecord(after, blocking));
  ASK(cudaEventSynchronize(after));
  ASK(cudaStreamQuery(follower));
  OK(cudaEventDestroy(after));
  OK(cudaStreamDestroy(follower));

  OK(launch(append, digits, 3));
  OK(cudaMemcpyAsync(back, digits, sizeof(int), cudaMemcpyDeviceToHost, blocking));
  OK(launch(append, other, 6, apart));
  ASK(cudaStreamSynchronize(apart));
  ASK(cudaStreamQuery(blocking));
  ASK(peek(digits));
  ASK(peek(other));
  ASK(*back);
  gate.open();
  ASK_FOR(*back, cudaStreamSynchronize(blocking));
}

}  // namespace

TOPIC("behind a host function") { ask_behind(Gate(Gate::Kind::host_function)); }
TOPIC("behind a kernel that waits for the host") { ask_behind(Gate(Gate::Kind::kernel)); }
TOPIC("behind a kernel that counts while it waits") { ask_behind(Gate(Gate::Kind::busy_kernel)); }

TOPIC("a kernel waits for another stream, or talks with the host") {
  int *flags = on_device(), *digits = on_device(), *mail = pinned();
  cudaStream_t first = new_stream(), second = new_stream();
  OK(launch(await, flags, 1, first));
  OK(launch(append, digits, 2, first));
  OK(launch(append, digits, 1, second));
  OK(launch(publish, flags, 1, second));
  ASK_FOR(peek(digits), cudaDeviceSynchronize());

  OK(launch(await, flags, 0x02020202, first));
  OK(cudaMemsetAsync(flags, 2, sizeof(int), second));
  ASK(cudaStreamSynchronize(first));

  for (int turn = 1; turn <= 3; ++turn) {
    OK(launch(await, mail, turn, first));
    OK(launch(publish, mail + 1, turn, first));
  }
  for (int turn = 1; turn <= 3; ++turn) {
    std::atomic_ref<int>{mail[0]}.store(turn);
    while (std::atomic_ref(mail[1]) != turn) std::this_thread::yield();
  }
  ASK(cudaStreamSynchronize(first));

  OK(launch(await, flags, 7, first));
  std::thread late([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    launch(publish, flags, 7, second);
  });
  ASK(cudaStreamSynchronize(first));
  late.join();
}

TOPIC("each thread has a default stream") {
  Gate gate(Gate::Kind::kernel);
  int *digits = on_device(), *other = on_device(), seen = 0;
  unsigned long long mine = 0, theirs = 0;
  gate.close(cudaStreamPerThread);
  OK(append_per_thread(digits, 1));
  OK(cudaStreamGetId(cudaStreamPerThread, &mine));
  std::thread([&] {
    append_per_thread(other, 2);
    copy_per_thread(&seen, other, sizeof seen);
    cudaStreamGetId(cudaStreamPerThread, &theirs);
  }).join();
  ASK(seen);
  ASK(mine == theirs);
  ASK(peek(digits));
  OK(launch(append, digits, 3, cudaStreamLegacy));
  ASK(cudaStreamQuery(cudaStreamLegacy));
  gate.open();
  ASK_FOR(seen, copy_per_thread(&seen, digits, sizeof seen));
}

TOPIC("host functions") {
  struct Seen {
    std::thread::id thread;
    cudaError_t allocation = cudaSuccess, count = cudaSuccess, query = cudaSuccess;
    cudaStream_t stream = nullptr;
    std::mutex mutex;
    int turns = 0;
  } seen;
  cudaStream_t stream = new_stream();
  const auto look_around = [](void* given) {
    Seen& notes = *static_cast<Seen*>(given);
    void* memory = nullptr;
    int count = 0;
    notes.thread = std::this_thread::get_id();
    notes.allocation = cudaMalloc(&memory, 4);
    notes.count = cudaGetDeviceCount(&count);
    notes.query = cudaStreamQuery(nullptr);
  };
  OK(cudaLaunchHostFunc(stream, look_around, &seen));
  OK(cudaStreamSynchronize(stream));
  ASK(seen.thread == std::this_thread::get_id());
  ASK(seen.allocation);
  ASK(seen.count);
  ASK(seen.query);

  const auto take_lock = [](void* given) {
    const std::scoped_lock lock(static_cast<Seen*>(given)->mutex);
    ++static_cast<Seen*>(given)->turns;
  };
  for (int turn = 0; turn < 200; ++turn) {
    const std::scoped_lock lock(seen.mutex);
    OK(cudaLaunchHostFunc(stream, take_lock, &seen));
  }
  ASK_FOR(seen.turns, cudaDeviceSynchronize());

  const auto note_stream = [](cudaStream_t given, cudaError_t, void* notes) {
    static_cast<Seen*>(notes)->stream = given;
  };
  OK(cudaStreamAddCallback(stream, note_stream, &seen, 0));
  ASK_FOR(seen.stream == stream, cudaStreamSynchronize(stream));
  ASK(cudaStreamAddCallback(stream, note_stream, &seen, 1));
  ASK(cudaLaunchHostFunc(stream, nullptr, nullptr));
}

TOPIC("calls that wait, and calls that do not") {
  Gate gate(Gate::Kind::kernel);
  int *digits = on_device(), *copy = on_device(), *spare = on_device(), pageable = 0;
  int *host = pinned(), *movable = managed();
  const auto has_waited = [&](auto call) {
    std::atomic<bool> has_returned = false;
    bool returned_early = false;
    gate.close(nullptr);
    std::thread opener([&] {
      returned_early = soon([&] { return has_returned.load(); }, "0");
      gate.open();
    });
    const cudaError_t result = call();
    has_returned = true;
    opener.join();
    OK(result);
    OK(cudaDeviceSynchronize());
    return !returned_early;
  };
#define ASK_WHETHER_IT_WAITS(...) \
  answer(#__VA_ARGS__, text_of(has_waited([&] { return __VA_ARGS__; })))
  ASK_WHETHER_IT_WAITS(cudaMemcpy(copy, digits, 4, cudaMemcpyDeviceToDevice));
  ASK_WHETHER_IT_WAITS(cudaMemcpy(digits, host, 4, cudaMemcpyHostToDevice));
  ASK_WHETHER_IT_WAITS(cudaMemcpy(host, digits, 4, cudaMemcpyDeviceToHost));
  ASK_WHETHER_IT_WAITS(cudaMemcpyAsync(&pageable, digits, 4, cudaMemcpyDeviceToHost));
  ASK_WHETHER_IT_WAITS(cudaMemcpyAsync(host, digits, 4, cudaMemcpyDeviceToHost));
  ASK_WHETHER_IT_WAITS(cudaMemcpyAsync(&pageable, host, 4, cudaMemcpyHostToHost));
  ASK_WHETHER_IT_WAITS(cudaMemcpyAsync(host + 1, host, 4, cudaMemcpyHostToHost));
  ASK_WHETHER_IT_WAITS(cudaMemset(digits, 0, 4));
  ASK_WHETHER_IT_WAITS(cudaMemset(host, 0, 4));
  ASK_WHETHER_IT_WAITS(cudaMemset(movable, 0, 4));
  ASK_WHETHER_IT_WAITS(cudaMemcpy(movable, digits, 4, cudaMemcpyDefault));
  ASK_WHETHER_IT_WAITS(cudaMemcpy(digits, movable, 4, cudaMemcpyDefault));
  ASK_WHETHER_IT_WAITS(cudaMemcpy(digits, &pageable, 4, cudaMemcpyDefault));
  ASK_WHETHER_IT_WAITS(cudaMemcpyAsync(digits, &pageable, 4, cudaMemcpyDefault));
  ASK_WHETHER_IT_WAITS(cudaFree(spare));
  OK(cudaMallocAsync(&spare, 4, nullptr));
  ASK_WHETHER_IT_WAITS(cudaFreeAsync(spare, nullptr));
  OK(cudaMallocAsync(&spare, 4, nullptr));
  OK(cudaDeviceSynchronize());
  ASK_WHETHER_IT_WAITS(cudaFree(spare));
}

TOPIC("a wait for the device is not for what other threads queue later") {
  Gate first(Gate::Kind::kernel), second(Gate::Kind::kernel);
  cudaStream_t early = new_stream(), late = new_stream();
  std::atomic<bool> has_returned = false;
  bool returned_early = false;
  first.close(early);
  std::thread other([&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(300));
    second.close(late);
    first.open();
    returned_early = soon([&] { return has_returned.load(); }, "1");
    second.open();
  });
  OK(cudaDeviceSynchronize());
  has_returned = true;
  other.join();
  ASK(returned_early);
}

TOPIC("memory that a stream has yet to free can be allocated again") {
  Gate gate(Gate::Kind::kernel);
  cudaStream_t stream = new_stream();
  cudaError_t result = cudaSuccess;
  void* memory = nullptr;
  OK(cudaMallocAsync(&memory, std::size_t{1} << 30, stream));
  gate.close(stream);
  for (int round = 0; round < 200 && result == cudaSuccess; ++round) {
    OK(cudaFreeAsync(memory, stream));
    result = cudaMallocAsync(&memory, std::size_t{1} << 30, stream);
  }
  gate.open();
  ASK(result);
  ASK(cudaFreeAsync(memory, stream));
  ASK(cudaStreamSynchronize(stream));
}

TOPIC("the flags and attributes of streams and events") {
  cudaStream_t stream = nullptr, plain = new_stream();
  cudaEvent_t event = new_event(), made = nullptr;
  cudaStreamAttrValue value{};
  int priority = 1;
  OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, -100));
  ASK_FOR(value.priority, cudaStreamGetAttribute(stream, cudaStreamAttributePriority, &value));
  value.priority = -2;
  ASK(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  ASK_FOR(priority, cudaStreamGetPriority(stream, &priority));
  ASK(cudaStreamCopyAttributes(plain, stream));
  ASK_FOR(priority, cudaStreamGetPriority(plain, &priority));
  ASK_FOR(int{value.syncPolicy == cudaSyncPolicyAuto},
          cudaStreamGetAttribute(stream, cudaStreamAttributeSynchronizationPolicy, &value));
  for (int id = 0; id <= 12; ++id) {
    ASK_FOR(id, cudaStreamGetAttribute(stream, static_cast<cudaStreamAttrID>(id), &value));
  }
  ASK(cudaStreamSetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  ASK(cudaStreamWaitEvent(stream, event, 4));
  ASK(cudaStreamWaitEvent(stream, event, cudaEventWaitExternal));
  ASK(cudaEventRecordWithFlags(event, stream, 4));
  ASK(cudaEventRecordWithFlags(event, stream, cudaEventRecordExternal));
  ASK(cudaEventCreateWithFlags(&made, cudaEventInterprocess));
  ASK(cudaEventCreateWithFlags(&made, cudaEventInterprocess | cudaEventDisableTiming));
}

// No reset brings the device back after this, so it runs in a process of its own.
TEST_CASE("after a kernel has failed" * doctest::test_suite("fatal")) {
  const Topic topic("after a kernel has failed");
  Gate gate(Gate::Kind::kernel);
  int* host = pinned();
  cudaError_t state = cudaSuccess;
  cudaPointerAttributes attributes{};
  cudaStream_t stream = new_stream();
  gate.close(stream);
  OK(launch(trap, nullptr, 0, stream));
  OK(launch(publish, host, 1, stream));
  const auto note_state = [](cudaStream_t, cudaError_t given, void* place) {
    std::atomic_ref<cudaError_t>{*static_cast<cudaError_t*>(place)}.store(given);
  };
  OK(cudaStreamAddCallback(stream, note_state, &state, 0));
  gate.open();
  ASK(cudaStreamSynchronize(stream));
  soon([&] { return std::atomic_ref(state) != cudaSuccess; }, "cudaErrorLaunchFailure");
  ASK(state);
  ASK(*host);
  ASK(cudaStreamQuery(nullptr));
  ASK_FOR(int{attributes.type}, cudaPointerGetAttributes(&attributes, &state));
  ASK(launch(publish, host, 1));
}
