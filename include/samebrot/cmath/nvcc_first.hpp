// nvcc puts cuda_runtime.h before every -include, but the host compiler's own options come first of
// all. So samebrot::cmath gives nvcc -Xcompiler=--include=samebrot/cmath/nvcc_first.hpp, and the
// host compiler reads this at each of nvcc's steps. Other compilers may be given it, to no effect.
#pragma once

#if defined(__CUDACC__) && !(defined(__clang__) && defined(__CUDA__))
#include "samebrot/cmath.hpp"
#elif !defined(__CUDACC__) && !defined(__CUDA__)
// The last step would add CUDA's own host code for rsqrt and its kin, which clashes with ours.
#define __MATH_FUNCTIONS_H__  // NOLINT(bugprone-reserved-identifier)
#endif
