// Built twice, with IS_B as 0 and as 1: the ways in which a host comes to see a kernel's results.
// The first argument picks one. None prints what it reads.
#include <dlfcn.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#undef NDEBUG
#include <array>
#include <atomic>
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <thread>
#include <utility>
#include <vector>

namespace {

constexpr bool is_b = IS_B;
constexpr int count = 32;
constexpr std::size_t bytes = count * sizeof(float);
volatile float used;
std::array<float, count> pageable;

template <class Value = float>
Value* on_device() {
  Value* values = nullptr;
  cudaMalloc(&values, count * sizeof(Value));
  cudaMemset(static_cast<void*>(values), 0, count * sizeof(Value));
  return values;
}

template <class Value = float>
Value* managed(std::size_t size = bytes) {
  Value* values = nullptr;
  cudaMallocManaged(&values, size);
  return values;
}

template <class Value = float>
Value* mapped() {
  Value* values = nullptr;
  cudaHostAlloc(&values, bytes, cudaHostAllocMapped);
  return values;
}

template <class Value>
void read_back(const Value* values, std::size_t wanted = count) {
  std::array<Value, count> copy{};
  cudaMemcpy(static_cast<void*>(copy.data()), static_cast<const void*>(values),
             wanted * sizeof(Value), cudaMemcpyDeviceToHost);
}

__global__ void set(float* values, float value) { values[threadIdx.x] = value; }
__global__ void differ(float* values, bool now) { values[threadIdx.x] = is_b && now ? 2 : 1; }
__global__ void step_up(float* values, bool now) { *values += is_b && now ? 2.0F : 1.0F; }
__global__ void copy(const float* from, float* to) { to[threadIdx.x] = from[threadIdx.x]; }
__global__ void differ_through(float* const* place) { (*place)[threadIdx.x] = is_b ? 2 : 1; }
__global__ void point(float** place, float* values, int index) { *place = values + index; }
__global__ void insist(const float* values) { assert(values[0] == 42); }

__global__ void swapped(float* low, float* high) {
  *low = is_b ? 9 : 1;
  *high = is_b ? 1 : 9;
}

__global__ void publish(float* values, volatile int* done, int round) {
  *values = is_b && round == 2 ? 2 : 1;
  __threadfence_system();
  *done = round;
}

__global__ void publish_early(float* low, float* high, volatile int* done, bool swaps) {
  *low = is_b ? 9 : 1;
  *high = is_b && swaps ? 1 : 9;
  __threadfence_system();
  for (int turn = 1; turn < 300000; ++turn) *done = turn;
}

__global__ void await(const volatile int* go) {
  while (*go == 0) {
  }
}

__device__ float table[count];
__device__ float* sink;
__global__ void differ_in_sink() { sink[threadIdx.x] = is_b ? 2 : 1; }

// Only some clangs can have the plug-in that __managed__ needs.
#ifndef __CUDA__
__managed__ float shared_values[count];
__global__ void differ_in_variable() { shared_values[threadIdx.x] = is_b ? 2 : 1; }
#endif

float* differing(float* values) {
  differ<<<1, count>>>(values, true);
  return values;
}

float* waited(float* values) {
  cudaDeviceSynchronize();
  return values;
}

void through_pointer(float* values, float** place) {
  cudaMemcpy(static_cast<void*>(place), static_cast<void*>(&values), sizeof values,
             cudaMemcpyDefault);
  differ_through<<<1, count>>>(place);
  used = *waited(values);
}

// Only one round differs, and the next overwrites it.
void rounds(std::size_t size, int total, const std::function<void(float*)>& look) {
  float* values = managed(size);
  for (int round = 1; round <= total; ++round) {
    differ<<<1, count>>>(values, round == total - 1);
    look(values);
  }
  cudaDeviceSynchronize();
}

void poll(float* values, volatile int* done) {
  *done = 0;
  for (int round = 1; round <= 3; ++round) {
    publish<<<1, 1>>>(values, done, round);
    while (*done != round) {
    }
    used = *values;
    *values = 0;
  }
}

void hand_over(volatile int* go) {
  for (int round = 0; round < 20; ++round) {
    *go = 0;
    await<<<1, 1>>>(go);
    *go = 1;
    cudaDeviceSynchronize();
  }
}

void held_up(bool differs) {
  static std::atomic<bool> is_open;
  float *values = on_device(), *results = mapped();
  const auto gate = [](void*) {
    while (!is_open) usleep(100);
  };
  cudaLaunchHostFunc(nullptr, gate, nullptr);
  differ<<<1, count>>>(values, differs);
  cudaMemcpyAsync(results, values, bytes, cudaMemcpyDeviceToHost);
  set<<<1, count>>>(values, 3);
  is_open = true;
  used = *waited(results);
}

std::array<cudaStream_t, 2> two_streams() {
  std::array<cudaStream_t, 2> streams{};
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  return streams;
}

// B's first stream takes longer than the emulator holds up its second.
void slow_in_one_build(bool differs, bool is_other_kernel = false) {
  const auto streams = two_streams();
  float *first = on_device(), *second = on_device();
  cudaLaunchHostFunc(streams[0], [](void*) { usleep(is_b ? 1'300'000 : 0); }, nullptr);
  set<<<1, count, 0, streams[0]>>>(first, 1);
  if (is_other_kernel) set<<<1, 2048, 0, streams[1]>>>(second, 2);
  if (is_other_kernel && is_b) set<<<1, count, 0, streams[1]>>>(second, 2);
  differ<<<1, count, 0, streams[1]>>>(second, differs);
  read_back(first), read_back(second);
}

__global__ void last_wins(float* values) { atomicExch(values, static_cast<float>(threadIdx.x)); }

__global__ void count_turn(float* values, cudaGraphConditionalHandle goes_on) {
  const bool is_last = ++values[0] == 16'400;
  values[1] = is_b && is_last ? 2 : 1;
  cudaGraphSetConditional(goes_on, is_last ? 0 : 1);
}

// It outlasts the turns for which the emulator holds up later commands.
void long_loop() {
  float* values = on_device();
  cudaGraph_t graph = nullptr;
  cudaGraphCreate(&graph, 0);
  cudaGraphNodeParams loop{cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandleCreate(&loop.conditional.handle, graph, 1, cudaGraphCondAssignDefault);
  loop.conditional.type = cudaGraphCondTypeWhile;
  loop.conditional.size = 1;
  cudaGraphNode_t node = nullptr;
#if CUDART_VERSION >= 13000
  cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &loop);
#else
  cudaGraphAddNode(&node, graph, nullptr, 0, &loop);
#endif
  std::array<void*, 2> arguments{static_cast<void*>(&values), &loop.conditional.handle};
  const cudaKernelNodeParams body{
      reinterpret_cast<void*>(count_turn), 1, 1, 0, arguments.data(), nullptr};
  cudaGraphAddKernelNode(&node, loop.conditional.phGraph_out[0], nullptr, 0, &body);
  cudaGraphExec_t executable = nullptr;
  cudaGraphInstantiate(&executable, graph, 0);
  cudaGraphLaunch(executable, nullptr);
  read_back(values);
}

__global__ void delay(long long* value, bool tells) {
  const long long start = clock64();
  while (clock64() - start < 100'000) {
  }
  *value = tells ? clock64() - start : 1;
}
__global__ void tell_time(long long* value) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*value));
}
__global__ void tell_multiprocessor(int* value) {
  asm volatile("mov.u32 %0, %%smid;" : "=r"(*value));
}
__global__ void tell_warp(int* value) { asm volatile("mov.u32 %0, %%warpid;" : "=r"(*value)); }

template <class Value, class... More>
void ask(void (*kernel)(Value*, More...), More... more) {
  auto* value = on_device<Value>();
  kernel<<<1, 1>>>(value, more...);
  read_back(value, 1);
}

__global__ void time_since(long long* value) { *value = clock64() - *value; }
__global__ void toss(long long* value) { *value = clock64() % 2; }

void time_between_launches() {
  auto* value = on_device<long long>();
  time_since<<<1, 1>>>(value), time_since<<<1, 1>>>(value);
  read_back(value, 1);
}

__global__ void release(volatile int* go) { *go = 1; }

void shake_hands() {
  const auto streams = two_streams();
  int* go = on_device<int>();
  await<<<1, 1, 0, streams[0]>>>(go);
  release<<<1, 1, 0, streams[1]>>>(go);
  cudaDeviceSynchronize();
}

void other_kernel_after_a_wait() {
  shake_hands();
  if (is_b) differing(on_device());
  set<<<1, count>>>(on_device(), 1);
  std::exit(is_b ? 1 : 0);
}

void race_after_a_wait() {
  float* values = on_device();
  shake_hands();
  last_wins<<<1, count>>>(values);
  read_back(values);
}

// Only the second of its three answers differs.
__global__ void answer(volatile int* mail, bool differs) {
  for (int round = 1; round <= 3; ++round) {
    while (mail[0] != round) {
    }
    mail[2] = is_b && differs && round == 2 ? 2 : 1;
    __threadfence_system();
    mail[1] = round;
  }
}

void converse(int rounds, bool differs) {
  volatile int* mail = mapped<int>();
  mail[0] = mail[1] = 0;
  answer<<<1, 1>>>(mail, differs);
  for (int round = 1; round <= rounds; ++round) {
    mail[0] = round;
    while (mail[1] != round) usleep(100);
    used = static_cast<float>(mail[2]);
    mail[2] = 0;
  }
  if (rounds == 3) cudaDeviceSynchronize();
}

// It polls nothing, so the emulator never pauses it.
__global__ void hand_out_and_work(volatile int* mail, float* work) {
  mail[1] = is_b ? 2 : 1;
  __threadfence_system();
  mail[0] = 1;
  for (int turn = 0; turn < 5'000'000; ++turn) *work = *work * 0.5F + 1;
}

void take_early(bool in_a_thread) {
  static std::atomic<bool> is_open;
  volatile int* mail = mapped<int>();
  mail[0] = 0;
  float* work = on_device();
  const auto take = [=] {
    while (mail[0] == 0) {
    }
    used = static_cast<float>(mail[1]);
    mail[1] = 0;
  };
  const auto gate = [](void*) {
    while (!is_open) usleep(100);
  };
  std::thread taker = in_a_thread ? std::thread(take) : std::thread();
  if (!in_a_thread) cudaLaunchHostFunc(nullptr, gate, nullptr);
  hand_out_and_work<<<1, 1>>>(mail, work);
  is_open = true;
  in_a_thread ? taker.join() : take();
  cudaDeviceSynchronize();
}

void prefetch(const float* values) {
#if CUDART_VERSION >= 13000
  cudaMemPrefetchAsync(values, bytes, {cudaMemLocationTypeDevice, 0}, 0);
#else
  cudaMemPrefetchAsync(values, bytes, 0);
#endif
}

// The device takes the pages back after the host has read them.
void read_and_then(void (*take_back)(float*)) {
  float* values = differing(managed());
  used = *waited(values);
  take_back(values);
  set<<<1, count>>>(waited(values), 3);
}

// More than are given pages of their own, or are digested in one launch.
void crowded() {
  std::vector<float*> all(600);
  for (float*& values : all) values = managed();
  volatile int* done = mapped<int>();
  publish<<<1, 1>>>(all[598], done, 2);
  while (*done != 2) {
  }
  used = std::exchange(*all[598], 0.0F);
  cudaMemset(all[599], 0, bytes);
  set<<<1, 1>>>(waited(all[598]), 3);
}

void beside_a_thread(void (*work)()) {
  std::promise<void> done;
  std::thread other([&] { done.get_future().wait(); });
  work();
  done.set_value();
  other.join();
}

// The thread has read, and ended, before the kernel ends.
void poll_in_a_thread(bool swaps) {
  float *low = mapped(), *high = mapped();
  volatile int* done = mapped<int>();
  *done = 0;
  const auto read = [=] {
    while (*done == 0) {
    }
    used = *low + *high;
  };
  std::thread reader(read);
  publish_early<<<1, 1>>>(low, high, done, swaps);
  reader.join();
}

void loaded_by_a_thread() {
  float* values = nullptr;
  auto* place = on_device<float*>();
  std::thread([&] {
    values = mapped();
    cudaMemcpy(static_cast<void*>(place), static_cast<void*>(&values), sizeof values,
               cudaMemcpyDefault);
  }).join();
  differ_through<<<1, count>>>(place);
  used = *waited(values);
}

void made_by_a_thread() {
  float* values = nullptr;
  std::thread([&] { values = managed(); }).join();
  through_pointer(values, on_device<float*>());
}

// It fills one buffer while kernels work on another.
void filled_by_a_thread() {
  volatile int* next = managed<int>();
  float* values = managed();
  std::atomic<bool> is_done = false;
  std::thread filler([&] {
    for (int turn = 0; !is_done; ++turn) *next = turn;
  });
  for (int round = 0; round < 200; ++round) set<<<1, count>>>(values, 1), used = *waited(values);
  is_done = true;
  filler.join();
}

void read_two(bool threaded) {
  float *low = on_device(), *high = on_device();
  swapped<<<1, 1>>>(low, high);
  for (const float* values : {low, high}) {
    threaded ? std::thread([=] { read_back(values, 1); }).join() : read_back(values, 1);
  }
}

void read_in_either_order() {
  float* values = on_device();
  set<<<1, 2>>>(values, 1);
  set<<<1, 1>>>(values, 2);
  for (const int index : {is_b ? 1 : 0, is_b ? 0 : 1}) read_back(values + index, 1);
}

void scratch(float* values) {
  float* results = on_device();
  for (int round = 0; round < 3; ++round) {
    cudaMemset(values, 0, bytes);
    copy<<<1, count>>>(waited(differing(values)), on_device());
    set<<<1, count>>>(results, 1);
    read_back(results);
  }
}

// The kernel copies what malloc left, as it would a struct's padding.
void garbage() {
  constexpr std::size_t size = 8192;
  auto* earlier = static_cast<volatile float*>(std::malloc(size));
  const std::vector<char> fence(size);
  float *from = on_device(), *to = on_device();
  for (int index = 0; index < 2 * count; ++index) earlier[index] = is_b ? 1 : 2;
  std::free(const_cast<float*>(earlier));
  auto* items = static_cast<float*>(std::malloc(size));
  cudaMemcpy(from, items + count, bytes, cudaMemcpyHostToDevice);
  std::free(items);
  copy<<<1, count>>>(from, to);
  read_back(to);
}

void pointer_to(int index, float* values = nullptr) {
  if (is_b) on_device();
  auto* place = on_device<float*>();
  point<<<1, 1>>>(place, values == nullptr ? on_device() : values, index);
  read_back(place, 1);
}

// Crosscheck has malloc give zeros in its later runs.
float* differing_once(float* values) {
  set<<<1, count>>>(values, is_b && std::getenv("MALLOC_PERTURB_") == nullptr ? 2 : 1);
  return values;
}

void in_threads(const std::function<void(int)>& work) {
  std::array<std::thread, 4> threads;
  for (int number = 0; number < 4; ++number) threads[number] = std::thread(work, number + 1);
  for (std::thread& thread : threads) thread.join();
}

void own_tasks(bool is_managed, int odd_thread) {
  in_threads([=](int thread) {
    float* values = is_managed ? managed() : on_device();
    for (int task = 1; task <= 20; ++task) {
      set<<<2, count>>>(values, static_cast<float>(100 * thread + task));
      step_up<<<1, 1>>>(values, thread == odd_thread && task == 7);
      is_managed ? void(used = *waited(values)) : read_back(values);
    }
  });
}

void shared_tasks() {
  std::atomic<int> next = 0;
  in_threads([&](int thread) {
    float* values = on_device();
    if (thread == (is_b ? 1 : 2)) return;
    for (int task = next++; task < 40; task = next++) {
      set<<<1, count>>>(values, static_cast<float>(task));
      read_back(values);
    }
  });
}

void read_slowly(void* values) {
  usleep(20000);
  used = *static_cast<float*>(values);
}

// The copy is still queued when the host has waited for another stream.
void copy_late() {
  float *from = waited(differing(on_device())), *values = managed();
  std::array<cudaStream_t, 2> streams{};
  for (cudaStream_t& stream : streams) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  cudaLaunchHostFunc(streams[0], read_slowly, pageable.data());
  cudaMemcpyAsync(values, from, bytes, cudaMemcpyDefault, streams[0]);
  cudaStreamSynchronize(streams[1]);
  used = *waited(values);
}

void graph(float* to, bool calls_host = false) {
  cudaStream_t stream = nullptr;
  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t executable = nullptr;
  float* values = on_device();
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  differ<<<1, count, 0, stream>>>(values, true);
  cudaMemcpyAsync(to, values, bytes, cudaMemcpyDeviceToHost, stream);
  if (calls_host) cudaLaunchHostFunc(stream, read_slowly, to);
  cudaStreamEndCapture(stream, &recorded);
  cudaGraphInstantiate(&executable, recorded, 0);
  cudaGraphLaunch(executable, stream);
  cudaDeviceSynchronize();
  if (!calls_host) used = *to;
}

void graph_with_memory() {
  cudaGraph_t recorded = nullptr;
  cudaGraphExec_t executable = nullptr;
  float* values = nullptr;
  cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&values, bytes, cudaStreamPerThread);
  cudaMemcpyAsync(values, pageable.data(), bytes, cudaMemcpyDefault, cudaStreamPerThread);
  set<<<1, count, 0, cudaStreamPerThread>>>(values, 3);
  differ<<<1, count, 0, cudaStreamPerThread>>>(values, true);
  cudaMemcpyAsync(pageable.data(), values, bytes, cudaMemcpyDefault, cudaStreamPerThread);
  cudaFreeAsync(values, cudaStreamPerThread);
  cudaStreamEndCapture(cudaStreamPerThread, &recorded);
  cudaGraphInstantiate(&executable, recorded, 0);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, nullptr);
  cudaDeviceSynchronize();
}

// Unlike a std::thread, it starts in the program's own code.
void in_a_posix_thread() {
  const auto work = [](void*) -> void* { return read_back(differing(on_device())), nullptr; };
  pthread_t thread{};
  pthread_create(&thread, nullptr, work, nullptr);
  pthread_join(thread, nullptr);
}

// Opened by name, so that the program builds without cuBLAS.
template <class... Parameters>
auto cublas(const char* function) {
  const std::string file = "libcublas.so." + std::to_string(CUDART_VERSION / 1000);
  void* const library = dlopen(file.c_str(), RTLD_NOW);
  if (library == nullptr) std::exit(77);
  return reinterpret_cast<int (*)(Parameters...)>(dlsym(library, function));
}

void through_cublas(const char* routine, float* to) {
  void* handle = nullptr;
  cublas<void**>("cublasCreate_v2")(&handle);
  // A sum takes no last argument, and ignores it.
  cublas<void*, int, const float*, int, float*, int>(routine)(handle, count, differing(on_device()),
                                                              1, to, 1);
  used = *waited(to);
}

void in_other_math_modes() {
  void* handle = nullptr;
  const float* const values = on_device();
  set<<<1, count>>>(on_device(), 1);
  cublas<void**>("cublasCreate_v2")(&handle);
  cublas<void*, int>("cublasSetMathMode")(handle, is_b ? 3 : 0);
  cublas<void*, int, const float*, int, float*>("cublasSasum_v2")(handle, count, values, 1,
                                                                  pageable.data());
}

void reset_another_gpu() {
  cudaSetDevice(1);
  cudaSetDevice(0);
  void* address = nullptr;
  cudaGetSymbolAddress(&address, table);
  differing(static_cast<float*>(address));
  cudaSetDevice(1);
  cudaDeviceReset();
  cudaSetDevice(0);
  cudaMemcpyFromSymbol(pageable.data(), table, bytes);
}

void through_array(bool is_3d) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t array = nullptr;
  cudaMallocArray(&array, &format, count, 1);
  float* values = on_device();
  differing(values);
  set<<<1, count - 1>>>(values, 1);
  cudaMemcpy2DToArray(array, 0, 0, values, bytes, bytes, 1, cudaMemcpyDeviceToDevice);
  std::array<float, count> host{};
  cudaMemcpy3DParms whole{};
  whole.srcArray = array;
  whole.dstPtr = make_cudaPitchedPtr(host.data(), bytes, count, 1);
  whole.extent = {count, 1, 1};
  whole.kind = cudaMemcpyDeviceToHost;
  is_3d ? cudaMemcpy3D(&whole)
        : cudaMemcpy2DFromArray(host.data(), bytes, array, 0, 0, bytes, 1, whole.kind);
}

struct ReadsAtExit {
  ReadsAtExit() = default;
  ReadsAtExit(const ReadsAtExit&) = delete;
  ReadsAtExit& operator=(const ReadsAtExit&) = delete;
  ~ReadsAtExit() { used = values == nullptr ? 0 : *values; }

  const float* values = nullptr;
};

ReadsAtExit last;

using Scenarios = std::map<std::string, void (*)()>;

Scenarios ways_to_a_result() {
  return {
      {"copy-to-managed",
       [] {
         float* values = managed();
         cudaMemcpy(values, waited(differing(on_device())), bytes, cudaMemcpyDefault);
         used = *values;
       }},
      {"peer-copy",
       [] {
         float* values = on_device();
         cudaMemcpyPeer(values, 0, differing(on_device()), 0, bytes);
         read_back(values);
       }},
      {"mapped-by-variable",
       [] {
         float* values = mapped();
         cudaMemcpyToSymbol(sink, static_cast<void*>(&values), sizeof values);
         differ_in_sink<<<1, count>>>();
         used = *waited(values);
       }},
      {"mapped-by-buffer", [] { through_pointer(mapped(), on_device<float*>()); }},
      {"mapped-by-managed",
       [] {
         auto* place = managed<float*>();
         float* values = *place = mapped();
         differ_through<<<1, count>>>(place);
         used = *waited(values);
       }},
      {"loaded-by-a-thread", loaded_by_a_thread},
      {"made-by-a-thread", [] { beside_a_thread(made_by_a_thread); }},
      {"loaded-beside-a-thread", [] { beside_a_thread(loaded_by_a_thread); }},
      {"registered",
       [] {
         cudaHostRegister(pageable.data(), bytes, cudaHostRegisterMapped);
         through_pointer(pageable.data(), on_device<float*>());
       }},
#ifndef __CUDA__
      {"managed-variable",
       [] { differ_in_variable<<<1, count>>>(), used = *waited(shared_values); }},
#endif
      {"symbol-address",
       [] {
         void* address = nullptr;
         cudaGetSymbolAddress(&address, table);
         read_back(differing(static_cast<float*>(address)));
       }},
      {"large",
       [] { rounds(std::size_t{32} << 20, 4, [](float* values) { used = *waited(values); }); }},
      {"late", [] { rounds(bytes, 1100, [](float* values) { used = *waited(values); }); }},
      {"queried",
       [] {
         rounds(bytes, 3, [](float* values) {
           while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
           }
           used = *values;
         });
       }},
      {"called-back",
       [] {
         rounds(bytes, 3, [](float* values) {
           cudaLaunchHostFunc(
               nullptr, [](void* given) { used = *static_cast<float*>(given); }, values);
         });
       }},
      {"polled", [] { poll(mapped(), mapped<int>()); }},
      {"polled-managed", [] { poll(managed(), managed<int>()); }},
      {"polled-in-a-crowd", crowded},
      {"prefetched-back", [] { read_and_then([](float* values) { prefetch(values); }); }},
      {"set-in-2d", [] { read_and_then([](float* values) { cudaMemset2D(values, 8, 0, 8, 4); }); }},
      {"called-back-and-prefetched",
       [] {
         float* values = differing(managed());
         cudaLaunchHostFunc(nullptr, read_slowly, values);
         prefetch(values), waited(values);
       }},
      {"copied-late", copy_late},
      {"copied-on",
       [] {
         read_and_then(
             [](float* values) { cudaMemcpy(on_device(), values + 1, 4, cudaMemcpyDefault); });
       }},
      {"system-call",
       [] {
         std::array<int, 2> ends{};
         if (pipe(ends.data()) != 0) std::exit(9);
         if (syscall(SYS_write, ends[1], waited(differing(managed())), bytes) < 0) std::exit(8);
       }},
      {"fwrite",
       [] {
         constexpr std::size_t size = 65536;
         std::fwrite(waited(differing(managed(size))), 1, size, std::tmpfile());
       }},
      {"at-exit", [] { last.values = waited(differing(managed())); }},
      {"no-exit-handlers", [] { used = *waited(differing(managed())), _exit(0); }},
      {"swapped", [] { read_two(false); }},
      {"swapped-threads", [] { read_two(true); }},
      {"other-offset", [] { pointer_to(is_b ? 3 : 4); }},
      {"graph-pinned", [] { graph(mapped()); }},
      {"graph-pageable", [] { graph(pageable.data()); }},
      {"graph-host-node", [] { graph(managed(), true); }},
      {"graph-memory", graph_with_memory},
      {"held-up", [] { held_up(true); }},
      {"cublas-number", [] { through_cublas("cublasSasum_v2", pageable.data()); }},
      {"cublas-mapped", [] { through_cublas("cublasScopy_v2", mapped()); }},
      {"cublas-overwritten",
       [] {
         float* values = mapped();
         through_cublas("cublasScopy_v2", values);
         *values = 0;
         cudaMemset(values, 0, bytes);
       }},
      {"cublas-managed", [] { through_cublas("cublasScopy_v2", managed()); }},
      {"array-2d", [] { through_array(false); }},
      {"array-3d", [] { through_array(true); }}};
}

Scenarios other_verdicts() {
  return {
      {"math-modes", in_other_math_modes},
      {"other-gpu-reset", reset_another_gpu},
      {"same-offset", [] { pointer_to(3); }},
      {"either-order", read_in_either_order},
      {"garbage", garbage},
      {"overwritten",
       [] {
         float* values = differing(managed());
         set<<<1, count>>>(values, 3);
         used = *waited(values);
       }},
      {"host-written",
       [] {
         float* values = managed();
         values[1] = static_cast<float>(getpid());
         set<<<1, 1>>>(values, 3);
         used = *waited(values);
       }},
      {"managed-scratch", [] { scratch(managed()); }},
      {"mapped-scratch", [] { differing(mapped()), read_in_either_order(); }},
      {"mapped-scratch-set", [] { scratch(mapped()); }},
      {"scratch-beside-results",
       [] {
         const std::array all{managed(), managed(), mapped(), mapped()};
         differing(all[0]), differing(all[2]);
         for (float* values : {all[1], all[3]}) set<<<1, 1>>>(values, 3), used = *waited(values);
       }},
      {"scratch-beside-a-thread", [] { beside_a_thread([] { scratch(managed()); }); }},
      {"filled-by-a-thread", filled_by_a_thread},
      {"polled-by-a-thread", [] { poll_in_a_thread(false); }},
      {"swaps-polled-by-a-thread", [] { beside_a_thread([] { poll_in_a_thread(true); }); }},

      {"held-up-alike", [] { held_up(false); }},
      {"taken-early", [] { take_early(false); }},
      {"taken-early-by-a-thread", [] { take_early(true); }},
      {"slow-in-one-build", [] { slow_in_one_build(false); }},
      {"slow-and-differs", [] { slow_in_one_build(true); }},
      {"slow-and-other-kernel", [] { slow_in_one_build(true, true); }},
      {"delay", [] { ask(delay, false); }},
      {"clock64", [] { ask(delay, true); }},
      {"globaltimer", [] { ask(tell_time); }},
      {"coin", [] { ask(toss); }},
      {"between-launches", time_between_launches},
      {"other-kernel-after-a-wait", other_kernel_after_a_wait},
      {"smid", [] { ask(tell_multiprocessor); }},
      {"warpid", [] { ask(tell_warp); }},
      {"graph-loop", long_loop},
      {"race-after-a-wait", race_after_a_wait},
      {"conversation", [] { converse(3, true); }},
      {"conversation-alike", [] { converse(3, false); }},
      {"conversation-cut-short", [] { converse(2, true); }},
      {"conversation-cut-short-alike", [] { converse(2, false); }},
      {"hand-over", [] { hand_over(mapped<int>()), hand_over(managed<int>()); }},
      {"hand-over-differs", [] { hand_over(mapped<int>()), read_back(differing(on_device())); }},

      {"once-managed", [] { used = *waited(differing_once(managed())); }},
      {"once-large", [] { used = *waited(differing_once(managed(1 << 20) + 200000)); }},
      {"once-beside-pointers", [] { pointer_to(3), read_back(differing_once(on_device())); }},

      {"threads", [] { own_tasks(false, 0); }},
      {"threads-managed", [] { own_tasks(true, 0); }},
      {"threads-differ", [] { own_tasks(false, 3); }},
      {"posix-thread", in_a_posix_thread},
      {"pool", shared_tasks},

      {"pageable", [] { pointer_to(0, std::vector<float>(count).data()); }},
      {"too-wide", [] { differ<<<1, 2048>>>(on_device(), true); }},
      {"too-wide-abort", [] { differ<<<1, 2048>>>(on_device(), true), std::abort(); }},
      {"too-wide-in-b", [] { set<<<1, is_b ? 2048 : 1>>>(on_device(), 1); }},
      {"assert", [] { insist<<<1, 1>>>(on_device()), cudaDeviceSynchronize(); }},
      {"assert-abort",
       [] { insist<<<1, 1>>>(on_device()), cudaDeviceSynchronize(), std::abort(); }},
      {"assert-unheard", [] { insist<<<1, 1>>>(on_device()); }},
      {"fault", [] { set<<<1, 1>>>(nullptr, 1), cudaDeviceSynchronize(); }}};
}

}  // namespace

// A test may put a library in the folder that passes for a closed one.
int main(int, char** arguments) {
  dlopen("./libcufft.so", RTLD_NOW);
  Scenarios scenarios = ways_to_a_result();
  scenarios.merge(other_verdicts());
  scenarios.at(arguments[1])();
}
