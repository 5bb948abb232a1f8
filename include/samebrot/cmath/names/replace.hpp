// The way in for nvcc and for plain C++: the C library and CUDA declare their functions under other
// names, and ours take the usual ones. No macro touches the user's code, and no compiler knows our
// functions for its builtins, so none folds or rewrites a call.
#pragma once

#if defined(_GLIBCXX_CMATH) || defined(_MATH_H) || defined(_MATH_H_) || defined(_INC_MATH)
#if defined(__NVCC__)
#error \
    "nvcc reads its own headers before any -include, which is too late for samebrot/cmath.hpp. Link \
samebrot::cmath, or add -Xcompiler=--include=samebrot/cmath/nvcc_first.hpp."
#else
#error \
    "samebrot/cmath.hpp must come before <cmath> and <math.h>. Link samebrot::cmath, or compile \
with -include samebrot/cmath.hpp."
#endif
#endif

#if defined(__CUDACC__)
#include <cuda_runtime_api.h>  // For __host__ and __device__.
#endif

#include "samebrot/cmath/names/list.hpp"
#include "samebrot/compat.hpp"
#include "samebrot/math/constant_evaluation.hpp"

// The C library's header, not libstdc++'s of that name.
// clang-format off
#define _GLIBCXX_INCLUDE_NEXT_C_HEADERS  // NOLINT(bugprone-reserved-identifier)
#include "samebrot/cmath/names/hide_standard.hpp"
#if defined(__GLIBC__)
// glibc's header warns of a macro named log, just before it opens. So that one returns as it does.
#pragma push_macro("log")
#undef log
#pragma push_macro("__BEGIN_DECLS")
#undef __BEGIN_DECLS
#define __BEGIN_DECLS _Pragma("pop_macro(\"log\")") extern "C" {  // NOLINT(bugprone-reserved-identifier)
#include <math.h>
#pragma pop_macro("__BEGIN_DECLS")
#else
#include <math.h>
#endif
#include "samebrot/cmath/names/reveal.hpp"
#undef _GLIBCXX_INCLUDE_NEXT_C_HEADERS
// clang-format on

// As CUDA's own, these are always inlined into a kernel.
#if defined(__CUDA_ARCH__)
#define SAMEBROT_CMATH_ENTRY(...) \
  static SAMEBROT_INLINE SAMEBROT_MATH_CONSTEXPR __VA_ARGS__ noexcept
#else
#define SAMEBROT_CMATH_ENTRY(...) \
  static SAMEBROT_HOST_DEVICE inline SAMEBROT_MATH_CONSTEXPR __VA_ARGS__ noexcept
#endif
#define SAMEBROT_CMATH_DECLARE(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result name parameters);
#define SAMEBROT_CMATH_DECLARE_F(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result name##f parameters);
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_DECLARE, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_DECLARE_F, float)

// The standard library builds its overloads in std on those. Our own primitives need the real fma.
// clang-format off
#include "samebrot/cmath/names/builtins.hpp"
#include <cmath>
#if defined(__CUDACC__)
#include "samebrot/cmath/names/nvcc.hpp"
#endif
#pragma push_macro("__builtin_fma")
#pragma push_macro("__builtin_fmaf")
#undef __builtin_fma
#undef __builtin_fmaf
#include "samebrot/cmath/functions.hpp"
#pragma pop_macro("__builtin_fmaf")
#pragma pop_macro("__builtin_fma")
// clang-format on

SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE, double)
SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE_F, float)

#if defined(__CUDACC__)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_DEFINE, float)
SAMEBROT_CMATH_CUDA_OVERLOADED(SAMEBROT_CMATH_DEFINE, float)
#else
// Code that is shared with CUDA often defines fminf and fmaxf for itself, as the helper_math.h of
// NVIDIA's samples does. Calls go to templates, which give way to such a definition.
template <class = void>
SAMEBROT_CMATH_ENTRY(float samebrot_fminf(float x, float y)) {
  return fminf(x, y);
}
template <class = void>
SAMEBROT_CMATH_ENTRY(float samebrot_fmaxf(float x, float y)) {
  return fmaxf(x, y);
}
namespace std {  // NOLINT(bugprone-std-namespace-modification)
using ::samebrot_fmaxf;
using ::samebrot_fminf;
}  // namespace std
#define fminf(...) samebrot_fminf(__VA_ARGS__)  // NOLINT(readability-identifier-naming)
#define fmaxf(...) samebrot_fmaxf(__VA_ARGS__)  // NOLINT(readability-identifier-naming)
#endif
