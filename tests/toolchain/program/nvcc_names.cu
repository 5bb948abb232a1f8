// Uses the names that nvcc declares by itself, and exits with 0 if each does its job.
// An argument adds the 128-bit atomics, which need a real GPU.
#include <algorithm>

namespace {

struct alignas(16) Pair {
  long long first, second;
};

struct Memory {
  signed char bytes[2] = {-3, 5};
  float4 quad = {1, 2, 3, 4};
  unsigned long wide = ~0UL;
  Pair pair = {1, 2};
  int passed = 0;
};

__global__ void use_intrinsics(Memory* memory) {
  __stcg(&memory->bytes[0], __ldca(&memory->bytes[0]) - 1);  // NOLINT(*-narrowing-conversions)
  float4 quad = __ldlu(&memory->quad);
  quad.w += quad.x;
  __stcs(&memory->quad, quad);
  __stwb(&memory->wide, __ldcg(&memory->wide) - 1);
  memory->passed = memory->bytes[0] == -4 && memory->bytes[1] == 5 && memory->quad.w == 5 &&
                   memory->wide == ~1UL && __reduce_add_sync(1, -2) < 0 && isnan(nan("")) &&
                   __nv_bswap32(static_cast<unsigned>(memory->quad.x)) == 1U << 24;
}

__global__ void use_wide_atomics(Memory* memory) {
  const Pair before = atomicCAS(&memory->pair, Pair{1, 2}, Pair{3, 4});
  const Pair after = atomicExch(&memory->pair, Pair{5, 6});
  memory->passed &= before.second == 2 && after.second == 4 && memory->pair.first == 5;
  Pair seen = {5, 0};
  Pair other = {7, 8};
  const bool is_swapped = __nv_atomic_compare_exchange(&memory->pair, &seen, &other, false,
                                                       __NV_ATOMIC_SEQ_CST, __NV_ATOMIC_RELAXED);
  memory->passed &= !is_swapped && seen.second == 6;
  __nv_atomic_store(&memory->pair, &other, __NV_ATOMIC_RELEASE);
  __nv_atomic_exchange(&memory->pair, &seen, &other, __NV_ATOMIC_RELAXED);
  __nv_atomic_load(&memory->pair, &seen, __NV_ATOMIC_ACQUIRE);
  memory->passed &= other.second == 8 && seen.second == 6;
}

}  // namespace

// A project's own functions of these names still compile.
#ifdef __CUDA__
inline unsigned umin(unsigned a, unsigned b) { return a < b ? a : b; }
#endif
template <class T>
T max(T a, T b) {
  return a < b ? b : a;
}

int main(int count, char**) {
  using namespace std;  // NOLINT(google-build-using-namespace)
  static_assert(sizeof sin(1.0F) == sizeof(float));
  if (min(-1, 2U) != 2 || min(3, 4) != 3 || ::max(1, 2) != 2 || max(NAN, 1.0) != 1 ||
      umin(1, 2) != 1 || !isfinite(1.0F)) {
    return 1;
  }
  Memory memory;
  Memory* device = nullptr;
  cudaMalloc(&device, sizeof memory);
  cudaMemcpy(device, &memory, sizeof memory, cudaMemcpyHostToDevice);
  use_intrinsics<<<1, 1>>>(device);
  if (count > 1) use_wide_atomics<<<1, 1>>>(device);
  cudaMemcpy(&memory, device, sizeof memory, cudaMemcpyDeviceToHost);
  return memory.passed ? 0 : 2;
}
