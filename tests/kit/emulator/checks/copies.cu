// Hazards of asynchronous copies within a kernel.
#include <cuda_pipeline.h>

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

// The second read of the word must not give way to the first, which the warp has met since.
template <bool fixed, bool is_volatile>
__global__ void read_again(const int* from, int* out) {
  __shared__ int words[2048];
  const int at = rank_in_block();
  words[at] = at;
  __syncthreads();
  int sum = at == 0 ? words[0] : 0;
  __syncwarp();
  if (!is_volatile && at == 0) __pipeline_memcpy_async(&words[4], from, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  if (at == 0 && is_volatile) sum += *static_cast<volatile int*>(words);  // race: volatile_reread
  if (at == 0 && !is_volatile) sum += words[0];  // race: reread_beside_copy
  if (fixed) __syncwarp();
  asm volatile("" ::: "memory");
  if (at == 1) words[0] = 77;  // race: volatile_reread, reread_beside_copy
  out[at] = sum;
}

template <bool fixed, bool is_volatile>
bool reads_again() {
  int* const out = unwritten(32);
  read_again<fixed, is_volatile><<<1, 32>>>(counting(1), out);
  return value_at(out) == 0;
}

template <bool waits, bool meets>
bool stages() {
  int* const out = unwritten(64);
  stage<waits, meets><<<1, 64>>>(counting(64), out);
  return value_at(out) == 63;
}

template <bool waits>
__global__ void stage_in_bulk(const int* from, int* out) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(128) __shared__ int tile[64];
  alignas(Barrier) __shared__ char room[sizeof(Barrier)];
  auto* const barrier = reinterpret_cast<Barrier*>(room);
  if (rank_in_block() == 0) init(barrier, 64);
  __syncthreads();
  const cuda::aligned_size_t<16> size(sizeof tile);
  // race: bulk_copy, write_under_a_bulk_copy
  if (rank_in_block() == 0) cuda::memcpy_async(tile, from, size, *barrier);  // unwritten: bulk_gap
  __syncthreads();
  if (waits) barrier->arrive_and_wait();
  const int value = tile[63 - rank_in_block()];  // race: bulk_copy
  // unwritten: bulk_gap
  out[rank_in_grid()] = value + 1;  // race: write_under_a_bulk_copy
  if (!waits) barrier->arrive_and_wait();
}

template <int buffers>
__global__ void stage_twice(const int* from, int* out) {
  __shared__ int tiles[buffers];
#pragma unroll 1
  for (int stage = 0; stage < 2; ++stage) {
    __pipeline_memcpy_async(&tiles[stage % buffers], &from[stage], 4);  // race: one_stage_too_many
    __pipeline_commit();
  }
  __pipeline_wait_prior(0);
  *out = tiles[0] + 1;
}

__global__ void double_triples(int* values) {
  alignas(16) __shared__ int tile[64 * 4];
  const int first = rank_in_block() * 4;
  __pipeline_memcpy_async(&tile[first], &values[first], 16, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  for (int at = first; at < first + 3; ++at) values[at] = 2 * tile[at] + 1;
}

}  // namespace

TWINS(copy_without_wait) { return stages<fixed, true>(); }
TWINS(barrier_before_wait) { return stages<true, fixed>(); }

TWINS(one_stage_too_many) {
  int* const out = unwritten(1);
  stage_twice<fixed ? 2 : 1><<<1, 1>>>(zeros(2), out);
  return value_at(out) == 1;
}

HARMLESS(copy_of_three_words) {
  int* const values = counting(256);
  double_triples<<<1, 64>>>(values);
  return value_at(values + 6) == 13;
}

TWINS(bulk_copy) {
  int* const out = unwritten(64);
  stage_in_bulk<fixed><<<1, 64>>>(counting(64), out);
  return value_at(out) == 64;
}

TWINS(bulk_gap) {
  int *const values = unwritten(64), *const out = unwritten(64);
  cudaMemset(values, 0, (fixed ? 64 : 63) * sizeof(int));
  stage_in_bulk<true><<<1, 64>>>(values, out);
  return value_at(out) == 1;
}

// The first block writes the last word of what both copy.
TWINS(write_under_a_bulk_copy) {
  int* const values = counting(256);
  int* const out = values + (fixed ? 128 : 127);
  stage_in_bulk<true><<<2, 64>>>(values + 64, out);
  return value_at(out) == 128;
}

TWINS(reread_beside_copy) { return reads_again<fixed, false>(); }
TWINS(volatile_reread) { return reads_again<fixed, true>(); }
