// Atomics that clang gets right only with the kit's help. nvcc's build shows what right is.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include "checks.hpp"

namespace {

// clang holds both pairs in one 64-bit register, which ptxas would miscompile.
template <class Pair>
__global__ void add_two_pairs(const float2* input, float* output) {
  __shared__ Pair sums[2];
  if (threadIdx.x < 2) sums[threadIdx.x] = Pair{0.0F, 0.0F};
  __syncthreads();
  const float2 loaded = input[threadIdx.x];
  const auto* pairs = reinterpret_cast<const Pair*>(&loaded);
  atomicAdd(&sums[0], pairs[0]);
  atomicAdd(&sums[1], pairs[1]);
  __syncthreads();
  if (threadIdx.x >= 2) return;
  output[2UL * threadIdx.x] = sums[threadIdx.x].x;
  output[2UL * threadIdx.x + 1] = sums[threadIdx.x].y;
}

template <class Pair>
std::vector<float> sums_of_pairs() {
  constexpr unsigned threads = 32;
  std::vector<Pair> pairs;
  for (unsigned thread = 0; thread < threads; ++thread) {
    pairs.insert(pairs.end(), {Pair{1.0F, 2.0F}, Pair{3.0F, 4.0F}});
  }
  auto* input = zeros<float2>(threads);
  auto* output = zeros<float>(4);
  OK(cudaMemcpy(input, pairs.data(), threads * sizeof(float2), cudaMemcpyHostToDevice));
  add_two_pairs<Pair><<<1, threads>>>(input, output);
  return fetch(output, 4);
}

TEST_CASE("pairs of halves add up in shared memory") {
  CHECK(sums_of_pairs<__half2>() == std::vector<float>{32, 64, 96, 128});
  CHECK(sums_of_pairs<__nv_bfloat162>() == std::vector<float>{32, 64, 96, 128});
}

#if CUDART_VERSION >= 12080
struct Cells {
  int sum, least, flags, tickets;
  unsigned most, mask;
  unsigned long long countdown;
  long long greatest;
  float real;
  double precise;
  signed char bytes[2];
  unsigned short turn;
};

__global__ void update_cells(Cells* cells) {
  const int n = static_cast<int>(threadIdx.x) - 4;
  const int before = __nv_atomic_fetch_add(&cells->sum, 1, __NV_ATOMIC_RELAXED);
  __nv_atomic_add(&cells->tickets, before, __NV_ATOMIC_ACQ_REL, __NV_THREAD_SCOPE_DEVICE);
  __nv_atomic_min(&cells->least, n, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK);
  __nv_atomic_max(&cells->most, static_cast<unsigned>(n), __NV_ATOMIC_SEQ_CST);
  __nv_atomic_max(&cells->greatest, 1LL * n, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER);
  __nv_atomic_or(&cells->flags, 1 << threadIdx.x, __NV_ATOMIC_RELAXED);
  __nv_atomic_xor(&cells->mask, 3U << threadIdx.x, __NV_ATOMIC_RELAXED);
  __nv_atomic_sub(&cells->countdown, 1ULL, __NV_ATOMIC_RELAXED);
  __nv_atomic_sub(&cells->real, 0.5F, __NV_ATOMIC_RELAXED);
  __nv_atomic_add(&cells->precise, 0.25, __NV_ATOMIC_RELAXED);
  unsigned short seen = 0;
  while (!__nv_atomic_compare_exchange_n(&cells->turn, &seen, static_cast<unsigned short>(seen + 3),
                                         false, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQUIRE)) {
  }
}

__global__ void move_cells(Cells* cells) {
  __nv_atomic_store_n(&cells->bytes[0], static_cast<signed char>(-3), __NV_ATOMIC_RELEASE);
  __nv_atomic_and(&cells->flags, 0x3c, __NV_ATOMIC_RELAXED);
  __nv_atomic_thread_fence(__NV_ATOMIC_SEQ_CST, __NV_THREAD_SCOPE_BLOCK);
  const signed char byte = __nv_atomic_load_n(&cells->bytes[0], __NV_ATOMIC_ACQUIRE);
  cells->bytes[1] = static_cast<signed char>(byte * 2);
  cells->tickets += __nv_atomic_exchange_n(&cells->sum, 99, __NV_ATOMIC_RELAXED);
  float real = 0;
  __nv_atomic_load(&cells->real, &real, __NV_ATOMIC_SEQ_CST);
  real *= 2;
  __nv_atomic_store(&cells->real, &real, __NV_ATOMIC_SEQ_CST);
}

TEST_CASE("the atomic builtins work for each size, order and scope") {
  auto* device = zeros<Cells>(1);
  update_cells<<<1, 8>>>(device);
  move_cells<<<1, 1>>>(device);
  const Cells cells = fetch(device, 1).front();
  using Numbers = std::vector<long long>;
  CHECK(Numbers{cells.sum, cells.tickets, cells.least, cells.greatest} == Numbers{99, 36, -4, 3});
  CHECK(Numbers{cells.most, cells.flags, cells.mask} == Numbers{0xffff'ffff, 0x3c, 0x101});
  CHECK(Numbers{cells.turn, cells.bytes[0], cells.bytes[1]} == Numbers{24, -3, -6});
  CHECK(cells.countdown == ~7ULL);
  CHECK(cells.real == -8);
  CHECK(cells.precise == 2);
}
#endif

}  // namespace
