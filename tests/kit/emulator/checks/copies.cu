// Races with asynchronous copies, with other streams, and with the host.
#include <cuda_pipeline.h>

#include <cstdio>
#include <cuda/barrier>

#include "scenario.cuh"

namespace {

template <bool waits, bool meets>
__global__ void stage(const int* from, int* out) {
  __shared__ int tile[64];
  const int at = rank_in_block();
  __pipeline_memcpy_async(&tile[at], &from[at], 4);  // race: copy_without_wait, barrier_before_wait
  __pipeline_commit();
  if (!meets) __syncthreads();
  __pipeline_wait_prior(waits ? 0 : 1);
  if (meets) __syncthreads();
  out[at] = tile[63 - at];  // race: copy_without_wait, barrier_before_wait
}

template <bool waits, bool meets>
bool stages() {
  int* const out = unwritten(64);
  stage<waits, meets><<<1, 64>>>(counting(64), out);
  return value_at(out) == 63;
}

template <bool fixed>
__global__ void stage_in_bulk(const int* from, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(16) __shared__ int tile[64];
  alignas(Barrier) __shared__ char room[sizeof(Barrier)];
  auto* const barrier = reinterpret_cast<Barrier*>(room);
  if (rank_in_block() == 0) init(barrier, 64);
  __syncthreads();
  const cuda::aligned_size_t<16> size(sizeof tile);
  if (rank_in_block() == 0) cuda::memcpy_async(tile, from, size, *barrier);  // race: bulk_copy
  __syncthreads();
  if (fixed) barrier->arrive_and_wait();
  out[rank_in_block()] = tile[63 - rank_in_block()];  // race: bulk_copy
  if (!fixed) barrier->arrive_and_wait();
}

__global__ void double_triples(int* values) {
  alignas(16) __shared__ int tile[64 * 4];
  const int first = rank_in_block() * 4;
  __pipeline_memcpy_async(&tile[first], &values[first], 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  for (int at = first; at < first + 3; ++at) values[at] = 2 * tile[at] + 1;
}

__global__ void fill(int* values, int value) {
  // race: two_streams, copy_beside_kernel, free_beside_kernel, graph_branches, read_of_managed
  values[rank_in_grid()] = value;
}

__global__ void add_to(const int* from, int* to) {
  // race: two_streams, graph_branches, write_of_managed
  to[rank_in_grid()] += from[rank_in_grid()];
}

__global__ void take(const int* from, int* to) {
  *to = *from;  // race: write_after_a_wait, write_before_a_wait, write_after_an_answer
}

__device__ void set(volatile int* flag) {
  __threadfence();
  *flag = 1;
}

__device__ void wait_for(const volatile int* flag) {
  while (*flag == 0) {
  }
  __threadfence();
}

__global__ void set_flag(int* flag) { set(flag); }
__global__ void await(const int* flag) { wait_for(flag); }

__global__ void await_and_fill(const int* flag, int* values) {
  wait_for(flag);
  *values = 7;  // race: write_after_a_wait
}

__global__ void fill_and_answer(int* flags, int* values) {
  *values = 7;  // race: write_before_a_wait
  set(flags + 1);
  wait_for(flags);
}

__global__ void answer_and_fill(int* flags, int* values) {
  set(flags + 1);
  wait_for(flags);
  *values = 7;  // race: write_after_an_answer
}

__global__ void fill_beside_flag(volatile int* flag, int* values) {
  *flag = 1;
  *values = 7;  // race: managed_beside_a_flag
}

__device__ int variable;

cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

void follow(cudaStream_t later, cudaStream_t earlier) {
  cudaEvent_t event = nullptr;
  cudaEventCreate(&event);
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
}

int* pinned(std::size_t count) {
  int* values = nullptr;
  cudaMallocHost(&values, count * sizeof(int));
  return values;
}

int* managed(std::size_t count) {
  int* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  return values;
}

// A GPU loads a kernel when it is first used, and may wait for all others to end before it does.
template <class... Kernels>
void load(Kernels... kernels) {
  cudaFuncAttributes attributes{};
  (cudaFuncGetAttributes(&attributes, kernels), ...);
}

int look_at(const int* value) { return *static_cast<const volatile int*>(value); }

}  // namespace

TWINS(copy_without_wait) { return stages<fixed, true>(); }
TWINS(barrier_before_wait) { return stages<true, fixed>(); }

HARMLESS(copy_of_three_words) {
  int* const values = counting(256);
  double_triples<<<1, 64>>>(values);
  return value_at(values + 6) == 13;
}

TWINS(bulk_copy) {
  int* const out = unwritten(64);
  stage_in_bulk<fixed><<<1, 64>>>(counting(64), out);
  return value_at(out) == 63;
}

TWINS(two_streams) {
  int *const values = zeros(64), *const sums = zeros(64);
  cudaStream_t first = new_stream(), second = new_stream();
  fill<<<1, 64, 0, first>>>(values, 7);
  if (fixed) follow(second, first);
  add_to<<<1, 64, 0, second>>>(values, sums);
  return value_at(sums) == 7;
}

TWINS(copy_beside_kernel) {
  int *const values = zeros(64), result = 0;
  fill<<<1, 64, 0, fixed ? nullptr : new_stream()>>>(values, 7);
  cudaMemcpy(&result, values, sizeof result, cudaMemcpyDeviceToHost);
  return result == 7;
}

TWINS(free_beside_kernel) {
  cudaStream_t first = new_stream(), second = new_stream();
  int* values = nullptr;
  cudaMallocAsync(&values, 64 * sizeof(int), first);
  fill<<<1, 64, 0, first>>>(values, 7);
  return cudaFreeAsync(values, fixed ? first : second) == cudaSuccess;
}

TWINS(graph_branches) {
  int *const values = zeros(64), *const sums = zeros(64);
  cudaStream_t first = new_stream(), second = new_stream();
  cudaStreamBeginCapture(first, cudaStreamCaptureModeGlobal);
  if (!fixed) follow(second, first);
  fill<<<1, 64, 0, first>>>(values, 7);
  if (fixed) follow(second, first);
  add_to<<<1, 64, 0, second>>>(values, sums);
  follow(first, second);
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  cudaStreamEndCapture(first, &graph);
  cudaGraphInstantiate(&executable, graph);
  cudaGraphLaunch(executable, first);
  return value_at(sums) == 7;
}

TWINS(write_after_a_wait) {
  int *const flag = pinned(1), *const values = zeros(2);
  cudaStream_t first = new_stream();
  *flag = 0;
  await_and_fill<<<1, 1, 0, first>>>(flag, values);
  *static_cast<volatile int*>(flag) = 1;
  take<<<1, 1, 0, fixed ? first : new_stream()>>>(values, values + 1);
  return value_at(values + 1) == 7;
}

TWINS(write_before_a_wait) {
  int *const flags = zeros(2), *const values = zeros(2);
  cudaStream_t first = new_stream(), second = new_stream();
  load(await, take, set_flag);
  fill_and_answer<<<1, 1, 0, first>>>(flags, values);
  if (fixed) await<<<1, 1, 0, second>>>(flags + 1);
  take<<<1, 1, 0, second>>>(values, values + 1);
  cudaStreamSynchronize(second);
  set_flag<<<1, 1, 0, second>>>(flags);
  return value_at(values + 1) == 7;
}

// The flag that the other stream has seen says nothing of a later write.
TWINS(write_after_an_answer) {
  int *const flags = zeros(2), *const values = zeros(2);
  cudaStream_t first = new_stream(), second = new_stream();
  load(await, take, set_flag);
  answer_and_fill<<<1, 1, 0, first>>>(flags, values);
  await<<<1, 1, 0, second>>>(flags + 1);
  set_flag<<<1, 1, 0, second>>>(flags);
  take<<<1, 1, 0, fixed ? first : second>>>(values, values + 1);
  return value_at(values + 1) == 7;
}

TWINS(managed_beside_a_flag) {
  int* const values = managed(1);
  fill_beside_flag<<<1, 1>>>(zeros(1), values);
  if (fixed) cudaDeviceSynchronize();
  return look_at(values) == 7;
}

TWINS(read_of_managed) {
  int* const values = managed(4096);
  fill<<<16, 256>>>(values, 7);
  if (fixed) cudaDeviceSynchronize();
  return look_at(values + 2000) == 7;
}

TWINS(write_of_managed) {
  int *const values = managed(64), *const sums = zeros(64);
  values[5] = 7;
  add_to<<<1, 64>>>(values, sums);
  if (fixed) cudaStreamSynchronize(nullptr);
  values[5] = 8;
  return value_at(sums + 5) == 7;
}

TWINS(read_of_pinned) {  // race without a line: read_of_pinned
  int* const result = pinned(1);
  cudaMemcpyAsync(result, counting(8) + 7, sizeof(int), cudaMemcpyDeviceToHost, new_stream());
  if (fixed) cudaDeviceSynchronize();
  return look_at(result) == 7;
}

TWINS(system_call_on_pinned) {  // race without a line: system_call_on_pinned
  constexpr std::size_t count = 1 << 14;
  int* const values = pinned(count);
  std::FILE* const file = std::tmpfile();
  std::setvbuf(file, nullptr, _IONBF, 0);
  cudaMemcpyAsync(values, counting(count), count * sizeof(int), cudaMemcpyDeviceToHost);
  if (fixed) cudaDeviceSynchronize();
  const bool is_written = std::fwrite(values, sizeof(int), count, file) == count;
  if (!is_written) std::puts("the write has failed");
  return std::fclose(file) == 0 && is_written;
}

TWINS(source_filled_again) {  // race without a line: source_filled_again
  int *const source = pinned(1), *const values = unwritten(2);
  for (const int turn : {0, 1}) {
    *source = turn + 6;
    cudaMemcpyAsync(values + turn, source, sizeof(int), cudaMemcpyHostToDevice);
    if (fixed) cudaStreamSynchronize(nullptr);
  }
  return value_at(values) == 6;
}

TWINS(device_pointer) {
  int* const values = fixed ? managed(1) : unwritten(1);
  cudaMemset(values, 0, sizeof(int));
  cudaDeviceSynchronize();
  return *static_cast<volatile int*>(values) == 0;  // host-access: device_pointer
}

TWINS(address_of_variable) {
  void* address = nullptr;
  cudaGetSymbolAddress(&address, variable);
  if (fixed) return value_at(static_cast<int*>(address)) == 0;
  return *static_cast<volatile int*>(address) == 0;  // host-access: address_of_variable
}

// The chunks share pages, and the host works on each while the others are under way.
HARMLESS(chunks_in_streams) {
  constexpr int chunks = 4, each = 1500;
  int *const host = pinned(std::size_t{chunks} * each), *const values =
                                                            zeros(std::size_t{chunks} * each);
  std::FILE* const file = std::tmpfile();
  std::setvbuf(file, nullptr, _IONBF, 0);
  cudaStream_t streams[chunks];
  for (std::ptrdiff_t chunk = 0; chunk < chunks; ++chunk) {
    int *const on_host = host + chunk * each, *const on_device = values + chunk * each;
    for (int index = 0; index < each; ++index) on_host[index] = index;
    streams[chunk] = new_stream();
    cudaMemcpyAsync(on_device, on_host, each * sizeof(int), cudaMemcpyDefault, streams[chunk]);
    add_to<<<3, each / 3, 0, streams[chunk]>>>(on_device, on_device);
    cudaMemcpyAsync(on_host, on_device, each * sizeof(int), cudaMemcpyDefault, streams[chunk]);
  }
  bool is_right = true;
  for (std::ptrdiff_t chunk = 0; chunk < chunks; ++chunk) {
    cudaStreamSynchronize(streams[chunk]);
    is_right = is_right && std::fwrite(host + chunk * each, sizeof(int), each, file) == each;
    for (int index = 0; index < each; ++index)
      is_right = is_right && host[chunk * each + index]++ == 2 * index;
  }
  return std::fclose(file) == 0 && is_right;
}

HARMLESS(host_reads_an_input) {
  int *const values = managed(2048), *const sums = zeros(2048);
  values[9] = 7;
  add_to<<<8, 256>>>(values, sums);
  return look_at(values + 9) == value_at(sums + 9);
}

HARMLESS(host_function) {
  int* const result = pinned(1);
  cudaMemcpyAsync(result, counting(8) + 6, sizeof(int), cudaMemcpyDeviceToHost);
  cudaLaunchHostFunc(nullptr, [](void* value) { ++*static_cast<int*>(value); }, result);
  return value_at(result) == 7;
}

HARMLESS(streams_store_one_value) {
  int *const values = zeros(64), *const sums = zeros(192);
  for (const int offset : {0, 64, 128}) {
    cudaStream_t stream = new_stream();
    fill<<<1, 64, 0, stream>>>(values, 7);
    add_to<<<1, 64, 0, stream>>>(values, sums + offset);
  }
  return value_at(sums + 128) == 7;
}

HARMLESS(wait_for_an_elapsed_time) {
  int* const values = managed(4096);
  cudaEvent_t end = nullptr;
  cudaEventCreate(&end);
  fill<<<16, 256>>>(values, 7);
  cudaEventRecord(end);
  for (float time = 0; cudaEventElapsedTime(&time, end, end) == cudaErrorNotReady;) {
  }
  return look_at(values) == 7;
}
