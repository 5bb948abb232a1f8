// As cuda_fp16.h beside this file.
#pragma GCC system_header

#if defined(__MINGW64__) && defined(__clang__) && defined(__CUDA__)
#include <cuda_fp16.h>

#pragma push_macro("__LP64__")
#define __LP64__ 1
#include_next <cuda_bf16.h>
#pragma pop_macro("__LP64__")
#else
#include_next <cuda_bf16.h>
#endif
