// Gives the same machine code with ROUNDED as without, unless ptxas fuses the plain operators.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Real>
__global__ void multiply_add(Real* x) {
#ifdef ROUNDED
  x[0] = __hadd_rn(__hmul_rn(x[1], x[2]), x[3]);
#else
  x[0] = x[1] * x[2] + x[3];
#endif
}

template __global__ void multiply_add(__half*);
template __global__ void multiply_add(__nv_bfloat16*);
