// The renderer's kernels with a fault that no host code shares: fused products round toward zero.
// The linker takes these, and so leaves the real ones in their library.
#include <cuda_runtime.h>

#define __fma_rn __fma_rz  // NOLINT(bugprone-reserved-identifier, readability-identifier-naming)
#include "src/renderer/cuda/kernels.cu"  // NOLINT(bugprone-suspicious-include)
