// Stands in front of the header in which Thrust, CUB and libcu++ find out their compiler. They
// support clang, but ask for nvcc first.
#pragma GCC system_header

#pragma push_macro("__NVCC__")
#undef __NVCC__
#include_next <cuda/std/__cccl/compiler.h>
#pragma pop_macro("__NVCC__")
