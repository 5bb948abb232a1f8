// The functions of <cmath>, and CUDA's additions to them, under their usual names and with the same
// bits from every compiler, CPU and GPU. samebrot::cmath puts this before every C++ and CUDA
// source; it cannot be included later. See docs/cmath.md.
#pragma once

#if defined(__cplusplus)
#if defined(__GNUC__)
#pragma GCC system_header  // The user's warning flags are not meant for it.
#endif

#include <climits>
#include <cstdint>  // Tells which standard library this is.

#if defined(__clang__) && !defined(__NVCC__) && (defined(__CUDA__) || defined(_LIBCPP_VERSION))
#include "samebrot/cmath/names/outrank.hpp"
#else
#include "samebrot/cmath/names/replace.hpp"
#endif

// What our ilogb returns.
#undef FP_ILOGB0
#undef FP_ILOGBNAN
#define FP_ILOGB0 INT_MIN
#define FP_ILOGBNAN INT_MIN

// libstdc++'s std::complex then builds on the real functions, as clang's CUDA always has it do,
// instead of calling the C library's.
#if defined(__GLIBCXX__)
#undef _GLIBCXX_USE_C99_COMPLEX
#define _GLIBCXX_USE_C99_COMPLEX 0  // NOLINT(bugprone-reserved-identifier)
#endif
#endif
