// Hazards between the blocks of a cluster. Older clangs lack CUDA's functions for these.
#include "scenario.cuh"

// The compilers give different lines to a statement that has several.
#define BULK_COPY(from, rest) \
  "cp.async.bulk.shared::cluster." from ".mbarrier::complete_tx::bytes" rest
#define MULTICAST BULK_COPY("global", ".multicast::cluster [%0], [%1], 256, [%2], 15;")
#define STORE "st.async.shared::cluster.mbarrier::complete_tx::bytes.b32 [%0], %1, [%2];"
#define ARRIVE "mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];"
#define LOAD BULK_COPY("global", " [%0], [%1], 256, [%2];")
#define SEND BULK_COPY("shared::cta", " [%0], [%1], 256, [%2];")

namespace {

constexpr int blocks = 8, threads = 64, cluster_blocks = 4;

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(Parameters...), Arguments... arguments) {
  cudaLaunchAttribute cluster{};
  cluster.id = cudaLaunchAttributeClusterDimension;
  cluster.val.clusterDim = {cluster_blocks, 1, 1};
  const cudaLaunchConfig_t config{blocks, threads, 0, nullptr, &cluster, 1};
  cudaLaunchKernelEx(&config, kernel, arguments...);
}

__device__ int rank_in_cluster() { return static_cast<int>(blockIdx.x % cluster_blocks); }
__device__ int next_rank() { return (rank_in_cluster() + 1) % cluster_blocks; }

template <class Value>
__device__ Value* in_rank(Value* own, int rank) {
  Value* other = nullptr;
  asm("mapa.u64 %0, %1, %2;" : "=l"(other) : "l"(own), "r"(rank));
  return other;
}

__device__ unsigned shared_address(const void* place) {
  unsigned address = 0;
  asm("{ .reg .u64 a; cvta.to.shared::cluster.u64 a, %1; cvt.u32.u64 %0, a; }"
      : "=r"(address)
      : "l"(place));
  return address;
}

__device__ void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

__device__ void sync_cluster_relaxed() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}

enum class Flaw : unsigned char { none, block_barrier, relaxed, early_exit, unwritten };

template <Flaw flaw>
__global__ void pass_round(int* out) {
  __shared__ int tile[threads];
  sync_cluster();
  if (flaw != Flaw::unwritten || blockIdx.x != 1)
    tile[rank_in_block()] = rank_in_grid();  // race: cluster_barrier, relaxed_arrival
  if (flaw == Flaw::block_barrier) {
    __syncthreads();
  } else {
    flaw == Flaw::relaxed ? sync_cluster_relaxed() : sync_cluster();
  }
  // race: cluster_barrier, relaxed_arrival, exit_of_block
  const int value = in_rank(tile, next_rank())[rank_in_block()];  // unwritten: others_unwritten
  out[rank_in_grid()] = value + 1;                                // unwritten: others_unwritten
  if (flaw != Flaw::early_exit) sync_cluster_relaxed();
}

template <Flaw flaw>
bool passes_round() {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(pass_round<flaw>, out);
  return value_at(out) == threads + 1;
}

template <bool fixed>
__global__ void push(int* out) {
  __shared__ int tile[threads];
  if (fixed) sync_cluster();
  in_rank(tile, next_rank())[rank_in_block()] = rank_in_grid();  // race: start_of_block
  sync_cluster();
  out[rank_in_grid()] = tile[rank_in_block()];
}

template <bool fixed>
__global__ void count_in_first(int* out) {
  __shared__ int count;
  if (rank_in_block() == 0) count = 0;
  sync_cluster();
  int* const first = in_rank(&count, 0);
  fixed ? atomicAdd(first, 1) : atomicAdd_block(first, 1);  // race: scope_in_cluster
  sync_cluster();
  if (rank_in_block() == 0) out[blockIdx.x] = count;
}

// The barrier orders global memory too, but only within its cluster.
template <bool fixed>
__global__ void swap_globally(int* values, int* out) {
  values[rank_in_grid()] = rank_in_grid();  // race: other_cluster
  sync_cluster();
  const int distance = fixed ? threads : threads * cluster_blocks;
  out[rank_in_grid()] = values[rank_in_grid() ^ distance];  // race: other_cluster
}

__device__ void initialise(unsigned gate, unsigned count) {
  // race: start_of_barrier
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(gate), "r"(count) : "memory");
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}

__device__ void arrive(unsigned gate) {
  // race: start_of_barrier, arrival_after_exit
  asm volatile(ARRIVE::"r"(gate) : "memory");
}

__device__ void open_gate(unsigned gate, unsigned bytes) {
  if (rank_in_block() == 0) {
    initialise(gate, 1);
    asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(gate), "r"(bytes)
                 : "memory");
  }
  sync_cluster();
}

__device__ bool is_open(unsigned gate) {
  int answer = 0;
  asm volatile(
      "{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared.b64 p, [%1], 0;"
      "selp.b32 %0, 1, 0, p; }"
      : "=r"(answer)
      : "r"(gate)
      : "memory");
  return answer != 0;
}

__device__ void pass_gate(unsigned gate) {
  while (!is_open(gate)) {
  }
}

template <bool fixed>
__global__ void broadcast(const int* from, int* out) {
  alignas(16) __shared__ int tile[threads];
  __shared__ long long barrier;
  const unsigned gate = shared_address(&barrier);
  open_gate(gate, sizeof tile);
  if (rank_in_block() == 0 && rank_in_cluster() == 1) {
    // race: multicast
    asm volatile(MULTICAST::"r"(shared_address(tile)), "l"(from), "r"(gate) : "memory");
  }
  fixed ? pass_gate(gate) : sync_cluster();
  out[rank_in_grid()] = tile[threads - 1 - rank_in_block()];  // race: multicast
  pass_gate(gate);
  sync_cluster();
}

template <bool fixed>
__global__ void send_tile(int* out) {
  alignas(16) __shared__ int own[threads];
  alignas(16) __shared__ int received[threads];
  __shared__ long long barrier;
  own[rank_in_block()] = rank_in_grid();
  asm volatile("fence.proxy.async;" ::: "memory");
  open_gate(shared_address(&barrier), sizeof own);
  if (rank_in_block() == 0) {
    const unsigned to = shared_address(in_rank(received, next_rank())), from = shared_address(own);
    const unsigned gate = shared_address(in_rank(&barrier, next_rank()));
    asm volatile(SEND::"r"(to), "r"(from), "r"(gate) : "memory");  // race: source_of_copy
  }
  pass_gate(shared_address(&barrier));
  // Meanwhile the next block passes its barrier, which orders nothing here.
  for (int round = 0; round < 3; ++round) __syncthreads();
  if (fixed) sync_cluster();
  own[rank_in_block()] = received[rank_in_block()] + 1;  // race: source_of_copy
  sync_cluster();
  out[rank_in_grid()] = own[threads - 1 - rank_in_block()];
}

template <bool fixed>
__global__ void push_after_own_barrier(int* out) {
  __shared__ int tile[threads];
  __shared__ long long barrier;
  const unsigned gate = shared_address(&barrier);
  if (rank_in_block() == 0) initialise(gate, threads);
  __syncthreads();
  arrive(gate);
  pass_gate(gate);
  if (fixed) sync_cluster();
  in_rank(tile, next_rank())[rank_in_block()] = 7;  // race: start_after_own_barrier
  sync_cluster();
  out[rank_in_grid()] = tile[rank_in_block()];
}

// Each block tells the next that it is there.
template <bool meets_first, bool waits>
__global__ void greet() {
  __shared__ long long barrier;
  const unsigned gate = shared_address(&barrier);
  if (rank_in_block() == 0) initialise(gate, threads);
  meets_first ? sync_cluster_relaxed() : __syncthreads();
  for (int round = 0; round < 3; ++round) __syncthreads();
  arrive(shared_address(in_rank(&barrier, next_rank())));
  if (waits) pass_gate(gate);
}

template <bool fixed>
__global__ void store_later(int* out) {
  __shared__ int tile[threads];
  __shared__ long long barrier;
  open_gate(shared_address(&barrier), sizeof tile);
  const unsigned to = shared_address(in_rank(tile + rank_in_block(), next_rank()));
  const unsigned gate = shared_address(in_rank(&barrier, next_rank()));
  asm volatile(STORE::"r"(to), "r"(7), "r"(gate) : "memory");  // race: asynchronous_store
  sync_cluster();
  if (fixed) pass_gate(shared_address(&barrier));
  out[rank_in_grid()] = tile[rank_in_block()];  // race: asynchronous_store
  pass_gate(shared_address(&barrier));
}

// The first thread to see a copy end passes on nothing of its own.
template <bool fixed>
__global__ void scale_tile(const int* from, int* out) {
  alignas(16) __shared__ int tile[threads];
  __shared__ int scale;
  __shared__ long long barrier;
  const unsigned gate = shared_address(&barrier);
  open_gate(gate, sizeof tile);
  if (rank_in_block() == 0) {
    asm volatile(LOAD::"r"(shared_address(tile)), "l"(from), "r"(gate) : "memory");
    scale = from[3];  // race: write_after_arrival
  }
  pass_gate(gate);
  if (fixed) __syncthreads();
  out[rank_in_grid()] = scale * tile[threads - 1 - rank_in_block()];  // race: write_after_arrival
}

// The first block runs until it has counted the others.
__global__ void gather(int* out) {
  __shared__ int parts[cluster_blocks];
  __shared__ int count;
  if (rank_in_block() == 0) count = 0;
  sync_cluster();
  if (rank_in_block() != 0) return;
  in_rank(parts, 0)[rank_in_cluster()] = rank_in_cluster();
  __threadfence();
  atomicAdd(in_rank(&count, 0), 1);
  if (rank_in_cluster() != 0) return;
  while (atomicAdd(&count, 0) != cluster_blocks) {
  }
  __threadfence();
  out[blockIdx.x] = parts[1] + parts[2] + parts[3];
}

}  // namespace

TWINS(start_after_own_barrier) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(push_after_own_barrier<fixed>, out);
  return value_at(out) == 7;
}

TWINS(start_of_barrier) { return launch(greet<fixed, true>), true; }
TWINS(arrival_after_exit) { return launch(greet<true, fixed>), true; }

TWINS(asynchronous_store) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(store_later<fixed>, out);
  return value_at(out) == 7;
}

TWINS(write_after_arrival) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(scale_tile<fixed>, counting(threads), out);
  return value_at(out) == 3 * (threads - 1);
}

HARMLESS(counter_in_cluster) {
  int* const out = unwritten(blocks);
  launch(gather, out);
  return value_at(out) == 6;
}

TWINS(cluster_barrier) { return passes_round<(fixed ? Flaw::none : Flaw::block_barrier)>(); }
TWINS(relaxed_arrival) { return passes_round<(fixed ? Flaw::none : Flaw::relaxed)>(); }
TWINS(exit_of_block) { return passes_round<(fixed ? Flaw::none : Flaw::early_exit)>(); }
TWINS(others_unwritten) { return passes_round<(fixed ? Flaw::none : Flaw::unwritten)>(); }

TWINS(start_of_block) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(push<fixed>, out);
  return value_at(out) == (cluster_blocks - 1) * threads;
}

TWINS(scope_in_cluster) {
  int* const out = unwritten(blocks);
  launch(count_in_first<fixed>, out);
  return value_at(out) == cluster_blocks * threads;
}

TWINS(other_cluster) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(swap_globally<fixed>, zeros(std::size_t{blocks} * threads), out);
  return value_at(out) == threads;
}

TWINS(multicast) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(broadcast<fixed>, counting(threads), out);
  return value_at(out) == threads - 1;
}

TWINS(source_of_copy) {
  int* const out = unwritten(std::size_t{blocks} * threads);
  launch(send_tile<fixed>, out);
  return value_at(out) == cluster_blocks * threads;
}
