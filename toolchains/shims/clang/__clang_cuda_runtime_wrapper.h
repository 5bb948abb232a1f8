// Stands in front of the header that clang includes in every .cu file, to add what nvcc's headers
// declare and clang's lack.
//
// Each function is a template, so that it gives way to a plain function of the same signature: one
// of a later clang, or of a project that filled the gap itself.
#pragma GCC system_header

// From version 12.9, nvcc defines these for an architecture such as sm_90a.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1209 &&                               \
    !defined(__CUDA_ARCH_SPECIFIC__) &&                                                        \
    (__CUDA_ARCH_FEAT_SM90_ALL || __CUDA_ARCH_FEAT_SM100_ALL || __CUDA_ARCH_FEAT_SM101_ALL ||  \
     __CUDA_ARCH_FEAT_SM103_ALL || __CUDA_ARCH_FEAT_SM110_ALL || __CUDA_ARCH_FEAT_SM120_ALL || \
     __CUDA_ARCH_FEAT_SM121_ALL)
#define __CUDA_ARCH_SPECIFIC__ __CUDA_ARCH__
#define __CUDA_ARCH_FAMILY_SPECIFIC__ __CUDA_ARCH__
#endif

// With this macro CUDA would include <new> before clang has declared the device's malloc.
#pragma push_macro("__CUDACC_EXTENDED_LAMBDA__")
#undef __CUDACC_EXTENDED_LAMBDA__
// In clang 19, __reduce_add_sync and its kin pass the mask for the value, and the value for the
// mask.
#if __clang_major__ < 22
#define __nvvm_redux_sync_add(...) __nvvm_redux_sync_add(__value, __mask)
#define __nvvm_redux_sync_umin(...) __nvvm_redux_sync_umin(__value, __mask)
#define __nvvm_redux_sync_umax(...) __nvvm_redux_sync_umax(__value, __mask)
#define __nvvm_redux_sync_min(...) __nvvm_redux_sync_min(__value, __mask)
#define __nvvm_redux_sync_max(...) __nvvm_redux_sync_max(__value, __mask)
#define __nvvm_redux_sync_or(...) __nvvm_redux_sync_or(__value, __mask)
#define __nvvm_redux_sync_and(...) __nvvm_redux_sync_and(__value, __mask)
#define __nvvm_redux_sync_xor(...) __nvvm_redux_sync_xor(__value, __mask)
#endif
// clang's PTX does not say where a function was inlined. One without lines takes its caller's.
#pragma clang attribute push(__attribute__((nodebug)), apply_to = hasType(functionType))
#include_next <__clang_cuda_runtime_wrapper.h>
#pragma clang attribute pop
#undef __nvvm_redux_sync_add
#undef __nvvm_redux_sync_umin
#undef __nvvm_redux_sync_umax
#undef __nvvm_redux_sync_min
#undef __nvvm_redux_sync_max
#undef __nvvm_redux_sync_or
#undef __nvvm_redux_sync_and
#undef __nvvm_redux_sync_xor
#pragma pop_macro("__CUDACC_EXTENDED_LAMBDA__")

#if defined(__CUDA__) && __cplusplus >= 201103L && !defined(SAMEBROT_SHIM_CLANG)
#define SAMEBROT_SHIM_CLANG

// clang leaves this empty, which `#if __CUDACC__` cannot read.
#undef __CUDACC__
#define __CUDACC__ 1

// nvcc includes these. Without <math.h>, the host's sin(1.0f) is computed in double.
#include <assert.h>
#include <math.h>
#include <stdio.h>
#include <time.h>

#include <new>
#ifdef __CUDACC_EXTENDED_LAMBDA__
#include <functional>
#include <utility>
#endif

#include "samebrot_shim/device_intrinsics.h"
#include "samebrot_shim/host_maths.h"
#include "samebrot_shim/lambda_traits.h"
#if CUDA_VERSION >= 12080
#include "samebrot_shim/atomic_builtins.h"
#endif

// CUTLASS believes that clang lacks __grid_constant__, and without it Hopper's kernels fault on a
// local copy of their tensor maps.
#if __has_attribute(grid_constant) && __CUDA_ARCH__ >= 700 && !defined(CUTLASS_GRID_CONSTANT)
#define CUTLASS_GRID_CONSTANT __grid_constant__
#endif

// Projects include these for their editor's sake. clang has read their bodies, and no second
// declaration may follow.
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_61_INTRINSICS_H__

// Unaided, clang would ignore these, and build a program that means something else.
// clang-format off
#undef __managed__
#undef __cluster_dims__
#if __has_attribute(samebrot_as_nvcc)  // The plug-in is loaded.
#pragma clang attribute samebrot.push(__attribute__((samebrot_as_nvcc)), apply_to = any(function, variable))
#define __managed__ __device__ __attribute__((section("__nv_managed_data__")))
#define __cluster_dims__(...) __attribute__((annotate("samebrot_cluster_dims", ##__VA_ARGS__)))
#else
#define __managed__ __device__ _Pragma("GCC error \"clang does not support __managed__\"")
#define __cluster_dims__(...) _Pragma("GCC error \"clang does not support __cluster_dims__\"")
#endif
#undef __block_size__
#define __block_size__(...) \
  _Pragma("GCC error \"clang does not support __block_size__: use __cluster_dims__, or nvcc\"")
// clang-format on

#endif
