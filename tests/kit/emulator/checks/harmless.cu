// Correct code that looks like a hazard.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>

#include <cuda/atomic>

#include "scenario.cuh"

namespace {

namespace groups = cooperative_groups;

__global__ void store_one_value(int* flag, int* out, int value) {
  __shared__ int box;
  *static_cast<volatile int*>(&box) = value;
  *flag = value;
  __threadfence_block();
  out[rank_in_grid()] = box + *flag;
}

__global__ void return_with_a_store(int* out, int count) {
  __shared__ int tile[64];
  if (rank_in_block() >= count) {
    out[rank_in_block()] = 0;
    return;
  }
  tile[rank_in_block()] = rank_in_block();
  __syncthreads();
  out[rank_in_block()] = tile[count - 1 - rank_in_block()];
}

__global__ void add_beside_stores(unsigned char* bytes) {
  unsigned char& own = bytes[rank_in_block()];
  if (rank_in_block() % 2 == 0) {
    cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(own).fetch_add(1);
  } else {
    own = 2;
  }
}

__global__ void give_each_bit(unsigned* word) {
  const unsigned bit = 1U << rank_in_block();
  rank_in_block() < 3 ? atomicOr(word, bit) : atomicAnd(word, ~bit);
}

struct alignas(16) Padded {
  char letter;
  double number;
};

struct Bits {
  unsigned low : 3, high : 9;
};

__global__ void make_structs(Padded* structs, Bits* bits) {
  structs[rank_in_block()].letter = 'a';
  structs[rank_in_block()].number = rank_in_block();
  bits[rank_in_block()].low = 5;
}

__global__ void copy_structs(const Padded* from, Padded* to, const Bits* bits, int* out) {
  __shared__ uint4 tile[32];
  tile[rank_in_block()] = reinterpret_cast<const uint4*>(from)[rank_in_block()];
  __syncthreads();
  reinterpret_cast<uint4*>(to)[rank_in_block()] = tile[31 - rank_in_block()];
  if (to[rank_in_block()].letter == 'a' && bits[rank_in_block()].low == 5) atomicAdd(out, 1);
}

__global__ void drop_unwritten(int* out, int count) {
  __shared__ int tile[32];
  if (rank_in_block() < count) tile[rank_in_block()] = 1;
  __syncthreads();
  int sum = tile[rank_in_block()];
  for (int step = 1; step < 32; step *= 2) {
    const int before = __shfl_up_sync(whole_warp, sum, step);
    if (rank_in_block() >= step) sum += before;
  }
  if (rank_in_block() < count) out[rank_in_block()] = sum;
}

__global__ void return_early(int* out, int count) {
  __shared__ int tile[64];
  if (rank_in_block() >= count) return;
  tile[rank_in_block()] = rank_in_block();
  __syncthreads();
  out[rank_in_block()] = tile[count - 1 - rank_in_block()];
}

__global__ void add_by_swapping(int* total) {
  for (int seen = *total, assumed = ~seen; seen != assumed;) {
    assumed = seen;
    seen = atomicCAS(total, assumed, assumed + 1);
  }
}

__global__ void count_in_a_byte(unsigned char* bytes) {
  cuda::atomic_ref<unsigned char, cuda::thread_scope_device>(bytes[1]).fetch_add(1);
}

__global__ void count_under_lock(int* total, int* lock) {
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  __threadfence();
  *total += 1;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void wait_in_shared(int* out, int taker) {
  __shared__ int box, flag;
  if (rank_in_block() == 0) flag = 0;
  __syncthreads();
  if (rank_in_block() == 0) {
    box = 7;
    __threadfence_block();
    *static_cast<volatile int*>(&flag) = 1;
  } else if (rank_in_block() == taker) {
    while (*static_cast<volatile int*>(&flag) == 0) {
    }
    __threadfence_block();
    *out += box;
  }
}

// All threads fence, and one of them signals.
__global__ void meet_by_hand(int* values, int* arrived, int* out) {
  values[rank_in_grid()] = 1;
  __threadfence();
  __syncthreads();
  if (rank_in_block() == 0) {
    atomicAdd(arrived, 1);
    while (*static_cast<volatile int*>(arrived) < 4) {
    }
  }
  __syncthreads();
  __threadfence();
  atomicAdd(out, values[255 - rank_in_grid()]);
}

__global__ void work_in_groups(const int* from, int* out) {
  __shared__ int tile[128];
  __shared__ groups::block_tile_memory<128> room;
  const groups::thread_block block = groups::this_thread_block(room);
  groups::memcpy_async(block, tile, from, sizeof tile);
  groups::wait(block);
  const auto half = groups::tiled_partition<64>(block);
  const int sum = groups::reduce(half, tile[127 - rank_in_block()], groups::plus<int>());
  block.sync();
  const auto eighth = groups::tiled_partition<8>(block);
  tile[rank_in_block()] = sum;
  eighth.sync();
  out[rank_in_block()] = tile[rank_in_block() ^ 7];
}

__global__ void signal_host(int* result, int* flag) {
  *result = 7;
  __threadfence_system();
  *static_cast<volatile int*>(flag) = 1;
}

__global__ void count(int* total) { atomicAdd(total, 1); }

}  // namespace

HARMLESS(threads_store_one_value) {
  int* const out = unwritten(std::size_t{64} * 96);
  store_one_value<<<64, 96>>>(unwritten(1), out, 7);
  return value_at(out + 999) == 14;
}

HARMLESS(padding) {
  auto* const structs = unwritten<Padded>(32);
  auto* const bits = unwritten<Bits>(32);
  int* const out = zeros(1);
  make_structs<<<1, 32>>>(structs, bits);
  copy_structs<<<1, 32>>>(structs, unwritten<Padded>(32), bits, out);
  return value_at(out) == 32;
}

HARMLESS(dropped_result) {
  int* const out = unwritten(20);
  drop_unwritten<<<1, 32>>>(out, 20);
  return value_at(out + 19) == 20;
}

HARMLESS(early_return) {
  int* const out = unwritten(40);
  return_early<<<1, 96>>>(out, 40);
  return value_at(out) == 39;
}

HARMLESS(swap_loop) {
  int* const total = zeros(1);
  add_by_swapping<<<4, 40>>>(total);
  return value_at(total) == 160;
}

HARMLESS(atomic_byte) {
  auto* const bytes = unwritten<unsigned char>(4);
  cudaMemset(bytes + 1, 0, 1);
  count_in_a_byte<<<2, 40>>>(bytes);
  return value_at(bytes + 1) == 80;
}

HARMLESS(spin_lock) {
  int* const total = zeros(1);
  count_under_lock<<<5, 40>>>(total, zeros(1));
  return value_at(total) == 200;
}

HARMLESS(flag_in_shared_memory) {
  int* const out = zeros(1);
  for (const int taker : {1, 40}) wait_in_shared<<<1, 64>>>(out, taker);
  return value_at(out) == 14;
}

HARMLESS(grid_barrier_by_hand) {
  int* const out = zeros(1);
  meet_by_hand<<<4, 64>>>(unwritten(256), zeros(1), out);
  return value_at(out) == 256;
}

HARMLESS(groups) {
  int* const out = unwritten(128);
  work_in_groups<<<1, 128>>>(counting(128), out);
  return value_at(out + 127) == 63 * 32;
}

HARMLESS(flag_for_the_host) {
  int *result = nullptr, *flag = nullptr;
  cudaMallocHost(&result, sizeof(int));
  cudaMallocHost(&flag, sizeof(int));
  *flag = 0;
  signal_host<<<1, 1>>>(result, flag);
  while (*static_cast<volatile int*>(flag) == 0) {
  }
  return *static_cast<volatile int*>(result) == 7;
}

HARMLESS(atomics_in_streams) {
  int* const total = zeros(1);
  for (int turn = 0; turn < 3; ++turn) {
    cudaStream_t stream = nullptr;
    cudaStreamCreate(&stream);
    count<<<1, 32, 0, stream>>>(total);
  }
  return value_at(total) == 96;
}

HARMLESS(early_return_that_stores) {
  int* const out = unwritten(64);
  return_with_a_store<<<1, 64>>>(out, 40);
  return value_at(out) == 39;
}

HARMLESS(atomic_bytes) {
  auto* const bytes = zeros<unsigned char>(64);
  add_beside_stores<<<1, 64>>>(bytes);
  return value_at(bytes) == 1 && value_at(bytes + 1) == 2;
}

HARMLESS(bits_set_and_cleared) {
  auto* const word = unwritten<unsigned>(1);
  give_each_bit<<<1, 32>>>(word);
  return value_at(word) == 7;
}
