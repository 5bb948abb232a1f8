// The way in for nvcc, and for plain C++ without glibc: the C library and CUDA declare their
// functions under other names, and ours take the usual ones. No compiler knows our functions for
// its builtins, so none folds or rewrites a call.
#pragma once

#if defined(__CUDACC__)
#include <cuda_runtime_api.h>  // For __host__ and __device__.
#endif

#include "samebrot/cmath/names/libm.hpp"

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

#if defined(__CUDACC__) && defined(__GNUC__)
// nvcc would find a call ambiguous once a source declares the function again. A template gives way.
#define SAMEBROT_CMATH_OVERLOAD(...) \
  inline namespace samebrot_names {  \
  SAMEBROT_CMATH_GIVES_WAY           \
  SAMEBROT_CMATH_DEFINE(__VA_ARGS__) \
  }
#define SAMEBROT_CMATH_SHOW_DOUBLE(Result, name, parameters, arguments)                     \
  inline namespace samebrot_names {                                                         \
  SAMEBROT_CMATH_GIVES_WAY                                                                  \
  SAMEBROT_CMATH_ENTRY(Result name parameters) { return ::samebrot::libm::name arguments; } \
  }                                                                                         \
  SAMEBROT_CMATH_BEFRIEND(Result, name, parameters, arguments)
#else
#define SAMEBROT_CMATH_OVERLOAD SAMEBROT_CMATH_DEFINE
#define SAMEBROT_CMATH_SHOW_DOUBLE SAMEBROT_CMATH_SHOW
#endif
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_SHOW_DOUBLE, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_SHOW_F, float)
#if defined(__GNUC__) && !defined(__CUDACC__)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_BEFRIEND, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_BEFRIEND_F, float)
#endif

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
#include "samebrot/cmath/names/libm_bodies.hpp"
#pragma pop_macro("__builtin_fmaf")
#pragma pop_macro("__builtin_fma")
#include "samebrot/cmath/names/adjustments.hpp"
// clang-format on

#if defined(__CUDACC__)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_SHOW_DOUBLE, double)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_SHOW_F, float)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_OVERLOAD, float)  // Or it would take an int from the template.
SAMEBROT_CMATH_CUDA(SAMEBROT_CMATH_SHOW, double)
SAMEBROT_CMATH_CUDA(SAMEBROT_CMATH_SHOW_F, float)
SAMEBROT_CMATH_CUDA_OVERLOADED(SAMEBROT_CMATH_DEFINE, float)
#endif
