// The machine instructions under samebrot/math.hpp. This is its share of the compatibility layer:
// no other part of it asks which compiler or processor it is built for.
#pragma once

#include "samebrot/compat.hpp"
#include "samebrot/math/constant_evaluation.hpp"
#include "samebrot/math/types.hpp"

// Internal linkage throughout, so that the linker never hands a copy that was compiled for a wide
// instruction set to baseline code, even where inlining is off or an address is taken.
#define SAMEBROT_MATH_INLINE static SAMEBROT_INLINE

// For all but the instructions themselves.
#define SAMEBROT_MATH_FUNCTION SAMEBROT_MATH_INLINE SAMEBROT_MATH_CONSTEXPR

// For the paths that few arguments take.
#if defined(_MSC_VER) && !defined(__clang__)
#define SAMEBROT_MATH_RARE \
  [[maybe_unused]] static SAMEBROT_HOST_DEVICE __declspec(noinline) inline SAMEBROT_MATH_CONSTEXPR
#else
#define SAMEBROT_MATH_RARE                     \
  [[maybe_unused]] static SAMEBROT_HOST_DEVICE \
      __attribute__((noinline)) inline SAMEBROT_MATH_CONSTEXPR
#endif

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#endif

namespace samebrot::detail {

template <class To, class From>
SAMEBROT_MATH_FUNCTION To bit_cast(From from) {
  static_assert(sizeof(To) == sizeof(From));
#if defined(SAMEBROT_MATH_HAS_CONSTEXPR)
  return __builtin_bit_cast(To, from);
#elif defined(_MSC_VER) && !defined(__clang__)
  union {  // MSVC and nvcc both define this pun, and neither has __builtin_memcpy there.
    From from;
    To to;
  } both = {from};
  return both.to;
#else
  To to;
  __builtin_memcpy(&to, &from, sizeof to);
  return to;
#endif
}

// Device code cannot index a constant of the host's, and a constexpr function cannot have a static.
template <class Table>
SAMEBROT_MATH_INLINE const Table& stored_table() {
  static constexpr Table table = {};
  return table;
}

// Each branch defines has_hardware_fma, hardware_fma and hardware_sqrt. Square roots are spelled as
// instructions: a builtin may call the C library to set errno, and clang's sqrtf is approximate on
// a GPU.
#if defined(__CUDA_ARCH__)

SAMEBROT_MATH_INLINE bool has_hardware_fma() { return true; }
#if defined(__clang__) && defined(__CUDA__)
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
#else
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) { return __fma_rn(a, b, c); }
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) { return __fmaf_rn(a, b, c); }
#endif
SAMEBROT_MATH_INLINE double hardware_sqrt(double x) {
  asm("sqrt.rn.f64 %0, %0;" : "+d"(x));
  return x;
}
SAMEBROT_MATH_INLINE float hardware_sqrt(float x) {
  asm("sqrt.rn.f32 %0, %0;" : "+f"(x));
  return x;
}

#elif defined(__aarch64__)

SAMEBROT_MATH_INLINE bool has_hardware_fma() { return true; }
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
SAMEBROT_MATH_INLINE double hardware_sqrt(double x) {
  __asm__("fsqrt %d0, %d0" : "+w"(x));
  return x;
}
SAMEBROT_MATH_INLINE float hardware_sqrt(float x) {
  __asm__("fsqrt %s0, %s0" : "+w"(x));
  return x;
}

#elif defined(__x86_64__) || defined(_M_X64)

#if defined(__FMA__) || defined(__AVX512F__) || \
    (defined(_MSC_VER) && !defined(__clang__) && defined(__AVX2__))
#define SAMEBROT_MATH_TARGETS_FMA
#endif

#if defined(SAMEBROT_MATH_TARGETS_FMA)
SAMEBROT_MATH_INLINE bool has_hardware_fma() { return true; }
#else
static inline bool detect_fma() noexcept {
  constexpr Uint32 fma_osxsave_avx = 1U << 12 | 1U << 27 | 1U << 28;
  constexpr Uint32 vector_state = 6;  // The operating system saves XMM and YMM registers.
#if defined(_MSC_VER) && !defined(__clang__)
  int words[4];
  __cpuid(words, 1);
  if ((static_cast<Uint32>(words[2]) & fma_osxsave_avx) != fma_osxsave_avx) return false;
  return (_xgetbv(0) & vector_state) == vector_state;
#else
  Uint32 eax = 1;
  Uint32 ecx = 0;
  __asm__ volatile("cpuid" : "+a"(eax), "+c"(ecx) : : "ebx", "edx");
  if ((ecx & fma_osxsave_avx) != fma_osxsave_avx) return false;
  __asm__ volatile("xgetbv" : "=a"(eax) : "c"(0) : "edx");
  return (eax & vector_state) == vector_state;
#endif
}
// A static initialiser that runs before this one reads false, and gets the same values in software.
static const bool cpu_has_fma = detect_fma();
SAMEBROT_MATH_INLINE bool has_hardware_fma() { return cpu_has_fma; }
#endif

#if defined(_MSC_VER) && !defined(__clang__)
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) {
  return _mm_cvtsd_f64(_mm_fmadd_sd(_mm_set_sd(a), _mm_set_sd(b), _mm_set_sd(c)));
}
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) {
  return _mm_cvtss_f32(_mm_fmadd_ss(_mm_set_ss(a), _mm_set_ss(b), _mm_set_ss(c)));
}
SAMEBROT_MATH_INLINE double hardware_sqrt(double x) {
  return _mm_cvtsd_f64(_mm_sqrt_sd(_mm_set_sd(x), _mm_set_sd(x)));
}
SAMEBROT_MATH_INLINE float hardware_sqrt(float x) {
  return _mm_cvtss_f32(_mm_sqrt_ss(_mm_set_ss(x)));
}
#else

#if defined(SAMEBROT_MATH_TARGETS_FMA)
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) {
  return __builtin_fma(a, b, c);
}
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) {
  return __builtin_fmaf(a, b, c);
}
#else
// Volatile, or the compiler could move the instruction above the test that guards it.
SAMEBROT_MATH_INLINE double hardware_fma(double a, double b, double c) {
  __asm__ volatile("vfmadd213sd {%2, %1, %0|%0, %1, %2}" : "+x"(a) : "x"(b), "x"(c));
  return a;
}
SAMEBROT_MATH_INLINE float hardware_fma(float a, float b, float c) {
  __asm__ volatile("vfmadd213ss {%2, %1, %0|%0, %1, %2}" : "+x"(a) : "x"(b), "x"(c));
  return a;
}
#endif

#if defined(__AVX__)  // A legacy SSE instruction among AVX ones stalls some processors.
#define SAMEBROT_MATH_SQRT(instruction) "v" instruction " %0, %0, %0"
#else
#define SAMEBROT_MATH_SQRT(instruction) instruction " %0, %0"
#endif
SAMEBROT_MATH_INLINE double hardware_sqrt(double x) {
  __asm__(SAMEBROT_MATH_SQRT("sqrtsd") : "+x"(x));
  return x;
}
SAMEBROT_MATH_INLINE float hardware_sqrt(float x) {
  __asm__(SAMEBROT_MATH_SQRT("sqrtss") : "+x"(x));
  return x;
}
#undef SAMEBROT_MATH_SQRT

#endif
#undef SAMEBROT_MATH_TARGETS_FMA

#else
#error "samebrot/math.hpp supports NVIDIA GPUs, x86-64, and AArch64 with GCC or clang"
#endif

}  // namespace samebrot::detail
