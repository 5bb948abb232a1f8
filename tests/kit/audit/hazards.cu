// One kernel for each hazard. CMakeLists.txt knows their line numbers.
#include <mma.h>

namespace demo {
namespace wmma = nvcuda::wmma;

template <class Real>
__global__ void product(Real* x) {
  x[0] = x[1] * x[2];
}
template __global__ void product(double*);

__global__ void wave(float* x) { x[0] = __sinf(x[1]); }

__global__ void flush(float* x) {
  asm("add.rn.ftz.f32 %0, %1, %2;" : "=f"(x[0]) : "f"(x[1]), "f"(x[2]));
}

__global__ void total(float* x) { atomicAdd(x, x[1]); }

__global__ void matrix(wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major>* a,
                       wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major>* b,
                       wmma::fragment<wmma::accumulator, 16, 16, 16, float>* c) {
  wmma::mma_sync(*c, *a, *b, *c);
}

}  // namespace demo
