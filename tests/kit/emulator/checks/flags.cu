// Flags between streams, and between a kernel and the host.
#include "scenario.cuh"

namespace {

// A GPU loads a kernel when it is first used, and may wait for all others to end before it does.
template <class... Kernels>
void load(Kernels... kernels) {
  cudaFuncAttributes attributes{};
  (cudaFuncGetAttributes(&attributes, kernels), ...);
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

template <bool fences>
__global__ void give(volatile int* flag, int* values) {
  *values = 7;  // race: flag_with_no_fence_before, flag_with_no_fence_after
  if (fences) __threadfence();
  *flag = 1;
}

template <bool fences>
__global__ void receive(const volatile int* flag, int* values) {
  while (*flag == 0) {
  }
  if (fences) __threadfence();
  values[1] = values[0];  // race: flag_with_no_fence_before, flag_with_no_fence_after
}

template <bool giver_fences, bool receiver_fences>
bool hands_over() {
  int *const flag = zeros(1), *const values = zeros(2);
  load(give<giver_fences>);
  receive<receiver_fences><<<1, 1, 0, new_stream()>>>(flag, values);
  give<giver_fences><<<1, 1, 0, new_stream()>>>(flag, values);
  return value_at(values + 1) == 7;
}

__global__ void set_alone(volatile int* flag) { *flag = 1; }

__global__ void await_alone(const volatile int* flag) {
  while (*flag == 0) {
  }
}

__global__ void fill_and_append(int* count, int* list, int* values) {
  *values = 7;  // race: streams_share_a_counter
  list[atomicAdd(count, 1)] = 7;
}

__global__ void append(int* count, int* list, const int* values) {
  list[atomicAdd(count, 1)] = *values;  // race: streams_share_a_counter, counter_not_yet_zero
}

__global__ void add_by_swapping(int* sum) {
  for (int seen = *sum, guess = ~seen; seen != guess;) {
    guess = seen;
    seen = atomicCAS(sum, guess, guess + 7);
  }
}

__global__ void fill_volatile(volatile int* values) {
  values[rank_in_grid()] = 7;  // race: copy_of_volatile_data
}

__global__ void move_volatile(const volatile int* from, int* to) {
  to[rank_in_grid()] = from[rank_in_grid()];  // race: copy_to_volatile_data
}

__global__ void add_beside_flag(volatile int* flag, int* sum) {
  *flag = 1;
  atomicAdd(sum, 7);  // race: sum_beside_a_flag
}

__global__ void poll_and_take(int* flag, int* values) {
  while (atomicAdd(flag, 0) == 0) {
  }
  __threadfence();
  values[1] = values[0];
}

__global__ void fill_and_count(int* count, int* values) {
  values[blockIdx.x] = 7;
  __threadfence_system();
  atomicAdd(count, 1);
}

void copy(int* to, const int* from, std::size_t count, cudaStream_t stream) {
  cudaMemcpyAsync(to, from, count * sizeof(int), cudaMemcpyDefault, stream);
}

}  // namespace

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

TWINS(sum_beside_a_flag) {
  int* const sum = managed(1);
  *sum = 0;
  add_beside_flag<<<1, 1>>>(zeros(1), sum);
  if (fixed) cudaDeviceSynchronize();
  return look_at(sum) == 7;
}

TWINS(flag_with_no_fence_before) { return hands_over<fixed, true>(); }
TWINS(flag_with_no_fence_after) { return hands_over<true, fixed>(); }

// The end of a kernel does the work of a fence.
HARMLESS(flag_between_whole_kernels) {
  int *const flag = zeros(1), *const values = counting(8);
  cudaStream_t first = new_stream(), second = new_stream();
  load(take, set_alone);
  await_alone<<<1, 1, 0, first>>>(flag);
  take<<<1, 1, 0, first>>>(values, values + 1);
  cudaMemsetAsync(flag, 0, sizeof(int), first);
  take<<<1, 1, 0, second>>>(values + 7, values);
  set_alone<<<1, 1, 0, second>>>(flag);
  return value_at(values + 1) == 7;
}

TWINS(streams_share_a_counter) {
  int *const count = zeros(1), *const list = zeros(2), *const values = zeros(1);
  cudaStream_t first = new_stream();
  fill_and_append<<<1, 1, 0, first>>>(count, list, values);
  append<<<1, 1, 0, fixed ? first : new_stream()>>>(count, list, values);
  return value_at(list + 1) == 7;
}

HARMLESS(streams_swap_one_sum) {
  int* const sum = zeros(1);
  for (int turn = 0; turn < 3; ++turn) add_by_swapping<<<1, 4, 0, new_stream()>>>(sum);
  return value_at(sum) == 84;
}

TWINS(counter_not_yet_zero) {
  int *const count = counting(2) + 1, *const list = zeros(2), *const values = counting(8);
  cudaStream_t first = new_stream();
  cudaMemsetAsync(count, 0, sizeof(int), first);
  append<<<1, 1, 0, fixed ? first : new_stream()>>>(count, list, values + 7);
  return value_at(list) == 7;
}

TWINS(copy_of_volatile_data) {
  int *const values = zeros(256), *const copied = zeros(256);
  cudaStream_t first = new_stream();
  fill_volatile<<<1, 256, 0, first>>>(values);
  copy(copied, values, 256, fixed ? first : new_stream());
  return value_at(copied) == 7;
}

TWINS(copy_to_volatile_data) {
  int *const values = zeros(256), *const moved = zeros(256);
  cudaStream_t first = new_stream();
  copy(values, counting(256), 256, first);
  move_volatile<<<1, 256, 0, fixed ? first : new_stream()>>>(values, moved);
  return value_at(moved + 7) == 7;
}

HARMLESS(copy_ends_an_atomic_poll) {
  int* const seven = pinned(1);
  *seven = 7;
  const auto is_right = [&](bool polls_first) {
    int *const flag = zeros(1), *const values = zeros(2);
    cudaStream_t first = new_stream(), second = new_stream();
    if (polls_first) poll_and_take<<<1, 1, 0, first>>>(flag, values);
    copy(values, seven, 1, second);
    copy(flag, seven, 1, second);
    if (!polls_first) poll_and_take<<<1, 1, 0, first>>>(flag, values);
    return value_at(values + 1) == 7;
  };
  return is_right(true) && is_right(false);
}

HARMLESS(copies_watch_a_counter) {
  int *const count = zeros(1), *const values = zeros(4), *const seen = pinned(1);
  cudaStream_t watcher = new_stream();
  const auto fetch = [&](const int* from) {
    copy(seen, from, 1, watcher);
    cudaStreamSynchronize(watcher);
    return *seen;
  };
  fill_and_count<<<4, 1, 0, new_stream()>>>(count, values);
  while (fetch(count) != 4) {
  }
  return fetch(values + 3) == 7;
}

TWINS(read_while_a_kernel_waits) {  // race without a line: read_while_a_kernel_waits
  int *const flag = pinned(1), *const result = pinned(1), *const values = counting(8);
  cudaStream_t second = new_stream();
  *flag = 0;
  await<<<1, 1, 0, new_stream()>>>(flag);
  copy(result, values + 7, 1, second);
  if (fixed) cudaStreamSynchronize(second);
  const int seen = look_at(result);
  *static_cast<volatile int*>(flag) = 1;
  return cudaDeviceSynchronize() == cudaSuccess && seen == 7;
}
