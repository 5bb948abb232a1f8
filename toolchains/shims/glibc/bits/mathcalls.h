// Stands in front of glibc's header of this name, so that nvcc accepts glibc 2.41 and later.
//
// Those declare sinpi, cospi and rsqrt noexcept, after CUDA has declared them without. Under other
// names glibc's declarations do no harm, and CUDA's serve as they did with older glibc.
#pragma GCC system_header

#if defined(__NVCC__) && !(defined(__clang__) && defined(__CUDA__)) && __GLIBC_PREREQ(2, 41)
#pragma push_macro("__SIMD_DECL")
#undef __SIMD_DECL
#define __SIMD_DECL(function)
#define sinpi samebrot_hidden_sinpi
#define cospi samebrot_hidden_cospi
#define rsqrt samebrot_hidden_rsqrt
#include_next <bits/mathcalls.h>
#undef rsqrt
#undef cospi
#undef sinpi
#pragma pop_macro("__SIMD_DECL")
#else
#include_next <bits/mathcalls.h>
#endif
