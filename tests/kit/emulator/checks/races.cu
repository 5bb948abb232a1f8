// Races among the threads of one launch.
#include <cooperative_groups.h>

#include <cuda/atomic>

#include "scenario.cuh"

extern __shared__ int as_numbers[];
extern __shared__ unsigned as_bits[];

namespace {

template <bool fixed>
__global__ void reverse(int* out) {
  __shared__ int tile[64];
  tile[rank_in_block()] = rank_in_block();  // race: missing_barrier
  if (fixed) __syncthreads();
  out[rank_in_block()] = tile[63 - rank_in_block()];  // race: missing_barrier
}

template <bool fixed>
__global__ void reverse_through_alias(unsigned* out) {
  as_numbers[rank_in_block()] = rank_in_block();  // race: aliases
  if (fixed) __syncthreads();
  out[rank_in_block()] = as_bits[63 - rank_in_block()];  // race: aliases
}

template <bool fixed>
__global__ void update_texels(cudaTextureObject_t texture, int* texels, int* out) {
  const int rank = rank_in_block();
  texels[rank] = tex1Dfetch<int>(texture, rank) + 1;
  __syncthreads();
  out[rank] = fixed ? texels[63 - rank] : tex1Dfetch<int>(texture, 63 - rank);  // race: stale_texel
}

template <bool names_the_hazard>
__global__ void elect(int* winner) {
  // samebrot-allow(race): any thread will do
  if (names_the_hazard) winner[0] = rank_in_block();
  // samebrot-allow(mask)
  if (!names_the_hazard) winner[1] = rank_in_block() + 1;  // race: accepted
}

template <bool fixed>
__global__ void reuse(int* out, int rounds) {
  __shared__ int box;
  for (int round = 0; round < rounds; ++round) {
    if (rank_in_block() == 0) box = round;  // race: write_after_read
    __syncthreads();
    out[rank_in_block()] += box;  // race: write_after_read
    if (fixed) __syncthreads();
  }
}

template <bool fixed>
__global__ void sum_in_warp(int* out) {
  __shared__ int parts[64];
  volatile int* const part = parts;
  parts[rank_in_block()] = 1;
  __syncthreads();
  if (rank_in_block() >= 32) return;
  for (int step = 32; step > 0; step /= 2) {
    const int at = rank_in_block();
    if (at < step) part[at] = part[at] + part[at + step];  // race: volatile_lanes
    if (fixed) __syncwarp();
  }
  if (rank_in_block() == 0) *out = part[0];
}

template <bool fixed>
__global__ void swap_in_halves(int* out) {
  __shared__ int boxes[32];
  boxes[rank_in_block()] = rank_in_block();  // race: too_few_lanes
  __syncwarp(rank_in_block() < 16 ? 0xFFFF : 0xFFFF0000);
  out[rank_in_block()] = boxes[rank_in_block() ^ (fixed ? 8 : 16)];  // race: too_few_lanes
}

template <bool fixed>
__global__ void count_all(int* total) {
  if (fixed) {
    atomicAdd(total, 1);
  } else {
    *total += 1;  // race: lost_update
  }
}

template <bool fixed>
__global__ void keep_most(int* most) {
  if (fixed || *most < rank_in_grid()) {  // race: guarded_atomic
    atomicMax(most, rank_in_grid());      // race: guarded_atomic
  }
}

__global__ void shift(const int* from, int* to) {
  const int value = from[rank_in_grid() + 64];  // race: in_place
  to[rank_in_grid()] = value;                   // race: in_place
}

template <bool fixed>
__global__ void mark_bytes(unsigned char* bytes) {
  const int rank = rank_in_grid();
  bytes[fixed ? rank : rank % 63] = static_cast<unsigned char>(rank);  // race: bytes
}

template <bool fixed>
__global__ void set_flag(int* out) {
  __shared__ int found;
  if (rank_in_block() == 0) found = 0;
  __syncthreads();
  if (rank_in_block() % 3 == 0) found = 1;  // race: some_store_one_value
  if (fixed) __syncthreads();
  out[rank_in_block()] = *static_cast<volatile int*>(&found);  // race: some_store_one_value
}

enum class Fences { both, none_before, none_after, of_block };

template <Fences fences>
__global__ void pass(int* data, int* flag, int* out) {
  if (blockIdx.x == 0) {
    *data = 7;  // race: no_release, no_acquire, narrow_fence
    if (fences == Fences::of_block) __threadfence_block();
    if (fences == Fences::both || fences == Fences::none_after) __threadfence();
    atomicExch(flag, 1);
  } else {
    while (atomicAdd(flag, 0) == 0) {
    }
    if (fences != Fences::none_after) __threadfence();
    *out = __ldcg(data);  // race: no_release, no_acquire, narrow_fence
  }
}

template <Fences fences>
bool passes() {
  int* const out = zeros(1);
  pass<fences><<<2, 1>>>(zeros(1), zeros(1), out);
  return value_at(out) == 7;
}

template <bool fixed>
__global__ void count_in_scope(int* total) {
  fixed ? atomicAdd(total, 1) : atomicAdd_block(total, 1);  // race: narrow_atomic
}

// So many chains of locks cross that the checks give up following them all.
template <bool fixed>
__global__ void count_under_many_locks(int* counts, int* locks) {
  const unsigned place = rank_in_grid() * 2654435761U >> 24U;
  const bool fences = fixed || blockIdx.x + 10 < gridDim.x;
  while (atomicCAS(&locks[place], 0, 1) != 0) {
  }
  __threadfence();
  ++counts[place];  // race: one_of_many_locks
  if (fences) __threadfence();
  atomicExch(&locks[place], 0);
}

template <bool fixed>
__global__ void count_under_lock(int* total, int* word) {
  const cuda::atomic_ref<int, cuda::thread_scope_device> lock(*word);
  while (lock.exchange(1, cuda::memory_order_acquire) != 0) {
  }
  *total += 1;  // race: relaxed_unlock
  lock.store(0, fixed ? cuda::memory_order_release : cuda::memory_order_relaxed);
}

template <bool fixed>
__global__ void sum_in_last_block(int* parts, unsigned* done, int* out) {
  __shared__ bool is_last;
  if (rank_in_block() == 0) {
    parts[blockIdx.x] = 1;  // race: last_block
    if (fixed) __threadfence();
    is_last = atomicInc(done, gridDim.x) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  atomicAdd(out, parts[rank_in_block()]);  // race: last_block
  if (fixed && rank_in_block() == 0) *done = 0;
}

template <bool fixed>
__global__ void rotate(int* values) {
  const cooperative_groups::grid_group grid = cooperative_groups::this_grid();
  const int next = values[(rank_in_grid() + 32) % 128];  // race: grid_barrier
  fixed ? grid.sync() : __syncthreads();
  values[rank_in_grid()] = next;  // race: grid_barrier
}

// The first warp brings, the second takes, and the third has no part in the barrier.
template <bool fixed>
__global__ void hand_over(int* out, int value) {
  __shared__ int box;
  if (rank_in_block() == 0) box = value;  // race: named_barrier
  if (rank_in_block() < 32) asm volatile("bar.arrive 1, 64;" ::: "memory");
  if (rank_in_block() / 32 == 1) asm volatile("bar.sync 1, 64;" ::: "memory");
  if (rank_in_block() == (fixed ? 32 : 64)) *out = box;  // race: named_barrier
}

}  // namespace

TWINS(missing_barrier) {
  int* const out = unwritten(64);
  reverse<fixed><<<1, 64>>>(out);
  return value_at(out) == 63;
}

TWINS(aliases) {
  auto* const out = zeros<unsigned>(64);
  reverse_through_alias<fixed><<<1, 64, 64 * sizeof(int)>>>(out);
  return value_at(out) == 63;
}

TWINS(stale_texel) {
  int *const texels = counting(64), *const out = zeros(64);
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {texels, cudaCreateChannelDesc<int>(), 64 * sizeof(int)};
  const cudaTextureDesc sampling{};
  cudaTextureObject_t texture = 0;
  cudaCreateTextureObject(&texture, &resource, &sampling, nullptr);
  update_texels<fixed><<<1, 64>>>(texture, texels, out);
  return value_at(out) == 64;
}

TWINS(write_after_read) {
  int* const out = zeros(64);
  reuse<fixed><<<1, 64>>>(out, 4);
  return value_at(out + 63) == 6;
}

TWINS(volatile_lanes) {
  int* const out = unwritten(1);
  sum_in_warp<fixed><<<1, 64>>>(out);
  return value_at(out) == 64;
}

TWINS(too_few_lanes) {
  int* const out = unwritten(32);
  swap_in_halves<fixed><<<1, 32>>>(out);
  return value_at(out) == 8;
}

TWINS(lost_update) {
  int* const total = zeros(1);
  count_all<fixed><<<8, 1>>>(total);
  return value_at(total) == 8;
}

TWINS(guarded_atomic) {
  int* const most = zeros(1);
  keep_most<fixed><<<4, 64>>>(most);
  return value_at(most) == 255;
}

TWINS(in_place) {
  int *const from = counting(256), *const to = fixed ? unwritten(128) : from;
  shift<<<2, 64>>>(from, to);
  return value_at(to) == 64;
}

TWINS(bytes) {
  auto* const bytes = unwritten<unsigned char>(64);
  mark_bytes<fixed><<<2, 32>>>(bytes);
  return value_at(bytes + 63) == 63;
}

TWINS(some_store_one_value) {
  int* const out = unwritten(96);
  set_flag<fixed><<<1, 96>>>(out);
  return value_at(out + 95) == 1;
}

TWINS(no_release) { return passes<fixed ? Fences::both : Fences::none_before>(); }
TWINS(no_acquire) { return passes<fixed ? Fences::both : Fences::none_after>(); }
TWINS(narrow_fence) { return passes<fixed ? Fences::both : Fences::of_block>(); }

TWINS(narrow_atomic) {
  int* const total = zeros(1);
  count_in_scope<fixed><<<2, 32>>>(total);
  return value_at(total) == 64;
}

TWINS(one_of_many_locks) {
  constexpr int locks = 256;
  int* const counts = zeros(locks);
  count_under_many_locks<fixed><<<300, 64>>>(counts, zeros(locks));
  int total = 0;
  for (int place = 0; place < locks; ++place) total += value_at(counts + place);
  return total == 300 * 64;
}

TWINS(relaxed_unlock) {
  int* const total = zeros(1);
  count_under_lock<fixed><<<3, 40>>>(total, zeros(1));
  return value_at(total) == 120;
}

TWINS(last_block) {
  int* const out = zeros(1);
  sum_in_last_block<fixed><<<64, 64>>>(unwritten(64), zeros<unsigned>(1), out);
  return value_at(out) == 64;
}

TWINS(grid_barrier) {
  int* values = counting(128);
  void* arguments[] = {static_cast<void*>(&values)};
  cudaLaunchCooperativeKernel(reinterpret_cast<void*>(rotate<fixed>), 4, 32, arguments);
  return value_at(values + 96) == 0;
}

TWINS(named_barrier) {
  int* const out = unwritten(1);
  hand_over<fixed><<<1, 96>>>(out, 7);
  return value_at(out) == 7;
}

TWINS(accepted) {
  int* const winner = zeros(2);
  elect<fixed><<<1, 64>>>(winner);
  return value_at(winner) < 64;
}
