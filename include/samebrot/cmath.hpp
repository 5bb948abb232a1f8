// The functions of <cmath>, and CUDA's additions to them, under their usual names and with the same
// bits from every compiler, CPU and GPU. samebrot::cmath puts this before every C++ and CUDA
// source; it cannot be included later. See docs/kit/cmath.md.
#pragma once

#if defined(__cplusplus)
#if defined(__GNUC__)
#pragma GCC system_header  // The user's warning flags are not meant for it.
#endif

#include "samebrot/cmath/names/list.hpp"
#include "samebrot/cmath/names/set_aside.hpp"

#if defined(SAMEBROT_CMATH_CLANG) && defined(__CUDA__)
#include "samebrot/cmath/names/outrank.hpp"
#elif defined(_GLIBCXX_CMATH) || defined(_MATH_H) || defined(_MATH_H_) || defined(_INC_MATH)
#if defined(__CUDACC__)
#error \
    "nvcc reads its own headers before any -include, which is too late for samebrot/cmath.hpp. Link \
samebrot::cmath, or add -Xcompiler=--include=samebrot/cmath/nvcc_first.hpp."
#else
#error \
    "samebrot/cmath.hpp must come before <cmath> and <math.h>. Link samebrot::cmath, or compile \
with -include samebrot/cmath.hpp."
#endif
#elif defined(SAMEBROT_CMATH_GLIBC) && !defined(__CUDACC__)
#include "samebrot/cmath/names/glibc.hpp"
#elif defined(SAMEBROT_CMATH_CLANG) && __has_include(<__config>)
#include "samebrot/cmath/names/outrank.hpp"
#elif defined(SAMEBROT_CMATH_HAS_SHIMS)
#include "samebrot/cmath/names/libm_bodies.hpp"
#define SAMEBROT_CMATH_IS_WAITING  // For the source to include <cmath> or <math.h>.
#else
#include "samebrot/cmath/names/replace.hpp"
#endif

#include "samebrot/cmath/names/restore_macros.hpp"
#endif
