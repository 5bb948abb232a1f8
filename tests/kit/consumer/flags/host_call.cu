// Left to itself, nvcc warns of these calls and makes a kernel that stores nothing.
#include <algorithm>

float on_host(float x);

template <class Real>
__host__ __device__ Real forward(Real x) {
#if defined(REACHES_HOST) || defined(STAYS_ON_HOST)
  return on_host(x);
#else
  return std::min(x, Real(0.25));
#endif
}

#ifdef STAYS_ON_HOST  // The same warning, but a sound program. clang refuses it.
__host__ __device__ float unused_by_kernels(float x) { return forward(x); }
__global__ void kernel(float* x) { *x = 1; }
#else
__global__ void kernel(float* x) { *x = forward(*x); }
#endif
