// The one home of compiler differences.
#pragma once

#if defined(__CUDACC__)
#define SAMEBROT_HOST_DEVICE __host__ __device__
#else
#define SAMEBROT_HOST_DEVICE
#endif

// Inlined even without optimisation, so that a copy compiled for one instruction set is never
// linked into code that runs on another.
#if defined(_MSC_VER) && !defined(__clang__)
#define SAMEBROT_INLINE SAMEBROT_HOST_DEVICE __forceinline
#else
#define SAMEBROT_INLINE SAMEBROT_HOST_DEVICE inline __attribute__((always_inline))
#endif
