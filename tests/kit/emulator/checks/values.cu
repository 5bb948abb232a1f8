// Unwritten memory, overruns, and the misuse of barriers and warps.
#include "scenario.cuh"

namespace {

__global__ void twice(const int* from, int* to) {
  const int value = from[rank_in_block()];  // unwritten: short_memset, through_a_copy
  to[rank_in_block()] = 2 * value;          // unwritten: short_memset, through_a_copy
}

__global__ void copy(const int* from, int* to) { to[rank_in_block()] = from[rank_in_block()]; }

__global__ void tally(int* bins) {
  atomicAdd(&bins[rank_in_block() % 4], 1);  // unwritten: uncleared_bins
}

__global__ void choose(const int* flags, int* out) {
  const int flag = flags[rank_in_block()];  // unwritten: branch
  if (flag == 0) atomicAdd(out, 1);         // unwritten: branch
}

__global__ void gather(const int* indices, const int* from, int* to) {
  const int index = indices[rank_in_block()];  // unwritten: index
  to[rank_in_block()] = from[index];           // unwritten: index
}

template <bool fixed>
__global__ void sum_short_tile(int* out, int count) {
  __shared__ int tile[32];
  if (fixed || rank_in_block() < count) tile[rank_in_block()] = rank_in_block() < count ? 1 : 0;
  __syncthreads();
  int sum = tile[rank_in_block()];  // unwritten: short_tile
  for (int step = 16; step > 0; step /= 2) sum += __shfl_down_sync(whole_warp, sum, step);
  if (rank_in_block() == 0) *out = sum;  // unwritten: short_tile
}

__device__ __attribute__((noinline)) int squared(int value) { return value * value; }

__global__ void use_local(int* out, int count, int index) {
  int own[16];
  for (int each = 0; each < count; ++each) own[each] = each;
  const int value = static_cast<volatile int*>(own)[index];  // unwritten: local_array
  *out = squared(value);                                     // unwritten: local_array
}

template <bool fixed>
__global__ void use_heap(int* out) {
  auto* const piece = static_cast<volatile int*>(malloc(sizeof(int)));
  if (fixed) *piece = 6;
  *out = *piece + 1;  // unwritten: heap
  free(const_cast<int*>(piece));
}

__global__ void overrun_shared(int* out, int index) {
  __shared__ int first[32], second[32], third[32];
  first[rank_in_block()] = second[rank_in_block()] = third[rank_in_block()] = 1;
  __syncthreads();
  if (rank_in_block() == 0) second[index] = 5;  // overrun: shared_array
  __syncthreads();
  *out = first[31] + second[31] + third[31];
}

__global__ void overrun_local(int* out, int index, int last) {
  int first[8], second[8], third[8];
  for (int each = 0; each <= last; ++each) first[each] = second[each] = third[each] = 1;
  second[index] = 5;  // overrun: local_neighbour
  *out = first[last] + second[last] + third[last];
}

template <bool fixed>
__global__ void skip_barrier(int* out, int count) {
  int value = 0;
  if (rank_in_block() < count) {
    value = out[rank_in_block()];
    if (!fixed) __syncthreads();  // barrier: conditional_barrier
  }
  if (fixed) __syncthreads();
  out[rank_in_block()] = value + 7;
}

template <bool fixed>
__global__ void part_ways(int* out) {
  if (rank_in_block() < 32) {
    atomicAdd(out, 1);
    if (!fixed) __syncthreads();  // barrier: two_barriers
    atomicAdd(out + 1, 1);
  } else {
    atomicMax(out + 2, 1);
    if (!fixed) __syncthreads();  // barrier: two_barriers
    atomicMin(out + 3, 1);
  }
}

template <bool fixed>
__global__ void count_lanes(int* out) {
  const unsigned below = (1U << rank_in_block()) - 1;
  const unsigned votes = __ballot_sync(fixed ? whole_warp : below, 1);  // mask: outside_own_mask
  out[rank_in_block()] = __popc(votes & below);
}

template <bool fixed>
__global__ void sum_some_lanes(int* out) {
  int sum = 1;
  for (int step = 16; step > 0; step /= 2) {
    const int other = __shfl_down_sync(0xFFFFF, sum, step);  // mask: absent_lane
    if (!fixed || rank_in_block() + step < 20) sum += other;
  }
  if (rank_in_block() == 0) *out = sum;  // mask: absent_lane
}

}  // namespace

TWINS(short_memset) {
  int *const values = unwritten(32), *const out = unwritten(32);
  cudaMemset(values, 0, fixed ? 32 * sizeof(int) : 32);
  twice<<<1, 32>>>(values, out);
  return value_at(out + 31) == 0;
}

TWINS(through_a_copy) {
  int *const first = unwritten(32), *const second = zeros(32), *const third = zeros(32);
  cudaMemset(first, 0, (fixed ? 32 : 31) * sizeof(int));
  copy<<<1, 32>>>(first, second);
  cudaMemcpy(third, second, 32 * sizeof(int), cudaMemcpyDeviceToDevice);
  twice<<<1, 32>>>(third, first);
  return value_at(first + 31) == 0;
}

TWINS(uncleared_bins) {
  int* const bins = fixed ? zeros(4) : unwritten(4);
  tally<<<1, 64>>>(bins);
  return value_at(bins) == 16;
}

TWINS(branch) {
  int* const out = zeros(1);
  choose<<<1, 32>>>(fixed ? zeros(32) : unwritten(32), out);
  return value_at(out) == 32;
}

TWINS(index) {
  int* const out = unwritten(32);
  gather<<<1, 32>>>(fixed ? counting(32) : unwritten(32), counting(32), out);
  return value_at(out + 7) == 7;
}

TWINS(short_tile) {
  int* const out = unwritten(1);
  sum_short_tile<fixed><<<1, 32>>>(out, 20);
  return value_at(out) == 20;
}

TWINS(local_array) {
  int* const out = unwritten(1);
  use_local<<<1, 1>>>(out, fixed ? 8 : 7, 7);
  return value_at(out) == 49;
}

TWINS(heap) {
  int* const out = unwritten(1);
  use_heap<fixed><<<1, 1>>>(out);
  return value_at(out) == 7;
}

TWINS(shared_array) {
  int* const out = unwritten(1);
  overrun_shared<<<1, 32>>>(out, fixed ? 31 : 32);
  return value_at(out) == 7;
}

TWINS(local_neighbour) {
  int* const out = unwritten(1);
  overrun_local<<<1, 1>>>(out, fixed ? 7 : 8, 7);
  return value_at(out) == 7;
}

TWINS(conditional_barrier) {
  int* const out = zeros(64);
  skip_barrier<fixed><<<1, 64>>>(out, 40);
  return value_at(out + 63) == 7;
}

TWINS(two_barriers) {
  int* const out = zeros(4);
  part_ways<fixed><<<1, 64>>>(out);
  return value_at(out) == 32;
}

TWINS(outside_own_mask) {
  int* const out = unwritten(32);
  count_lanes<fixed><<<1, 32>>>(out);
  return value_at(out + 7) == 7;
}

TWINS(absent_lane) {
  int* const out = unwritten(1);
  sum_some_lanes<fixed><<<1, 20>>>(out);
  return value_at(out) == 20;
}
