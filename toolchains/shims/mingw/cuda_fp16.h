// Stands in front of the CUDA toolkit's header of this name. Unless it sees Visual C++ or LP64, it
// cuts the addresses of atomicAdd, __ldg and their kin to 32 bits.
#pragma GCC system_header

#if defined(__MINGW64__) && defined(__clang__) && defined(__CUDA__)
// These must not be told that a long has 64 bits.
#include <cstring>
#include <utility>

#pragma push_macro("__LP64__")
#define __LP64__ 1
#include_next <cuda_fp16.h>
#pragma pop_macro("__LP64__")
#else
#include_next <cuda_fp16.h>
#endif
