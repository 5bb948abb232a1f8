// The instructions that samebrot/cmath.hpp needs beyond those of samebrot/math/primitives.hpp.
#pragma once

#include "samebrot/math/primitives.hpp"

namespace samebrot::detail {

// On a GPU this is free: it becomes part of the instruction that uses the value.
SAMEBROT_MATH_INLINE float hardware_abs(float x) {
#if defined(__CUDA_ARCH__) && !(defined(__clang__) && defined(__CUDA__))
  return fabsf(x);
#elif defined(__GNUC__) || defined(__clang__)
  return __builtin_fabsf(x);
#else
  return bit_cast<float>(bit_cast<Uint32>(x) & 0x7fff'ffff);
#endif
}

// A GPU's float instructions already order zeros, and make one NaN, as we want. They are spelled
// out so that no compiler folds them by rules of its own.
#if defined(__CUDA_ARCH__)
inline constexpr bool on_gpu = true;
#define SAMEBROT_CMATH_PTX(...) asm(__VA_ARGS__)
#else
inline constexpr bool on_gpu = false;
#define SAMEBROT_CMATH_PTX(...)
#endif

SAMEBROT_MATH_INLINE float gpu_min(float x, [[maybe_unused]] float y) {
  SAMEBROT_CMATH_PTX("min.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
SAMEBROT_MATH_INLINE float gpu_max(float x, [[maybe_unused]] float y) {
  SAMEBROT_CMATH_PTX("max.f32 %0, %0, %1;" : "+f"(x) : "f"(y));
  return x;
}
SAMEBROT_MATH_INLINE float gpu_fma(float x, [[maybe_unused]] float y, [[maybe_unused]] float z) {
  SAMEBROT_CMATH_PTX("fma.rn.f32 %0, %0, %1, %2;" : "+f"(x) : "f"(y), "f"(z));
  return x;
}
SAMEBROT_MATH_INLINE float gpu_select([[maybe_unused]] bool first, float x,
                                      [[maybe_unused]] float y) {
  SAMEBROT_CMATH_PTX(
      "{ .reg .pred p; setp.ne.s32 p, %2, 0; selp.f32 %0, %0, %1, p; }" : "+f"(x) : "f"(y),
      "r"(first ? 1 : 0));
  return x;
}
#undef SAMEBROT_CMATH_PTX

}  // namespace samebrot::detail
