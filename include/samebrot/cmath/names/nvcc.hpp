// nvcc's part of replace.hpp: reads CUDA's headers with their maths hidden, then admits the
// standard library's overloads to device code, as those headers would have.
#pragma once

// clang-format off
#include <math.h>
#include "samebrot/cmath/names/hide_standard.hpp"
#include "samebrot/cmath/names/hide_cuda.hpp"
#define __MATH_FUNCTIONS_HPP__  // NOLINT(bugprone-reserved-identifier)
#include <cuda_runtime.h>

// The part that was put off defines min and max, which should call our functions.
#undef __MATH_FUNCTIONS_HPP__
#undef fmax
#undef fmaxf
#undef fmin
#undef fminf
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__  // NOLINT(bugprone-reserved-identifier)
#include <crt/math_functions.hpp>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include "samebrot/cmath/names/reveal.hpp"
// clang-format on

// An overload of CUDA's that was hidden with the others.
static __device__ inline double fma(double x, double y, double z, cudaRoundMode mode) {
  return samebrot_hidden_fma(x, y, z, mode);
}

#define SAMEBROT_CMATH_ADMITTED extern __host__ __device__ __cudart_builtin__
#define SAMEBROT_CMATH_ADMIT(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ADMITTED Result name parameters;

#if defined(__GLIBCXX__)
#define SAMEBROT_CMATH_ADMIT_INTEGER(Result, name, parameters, arguments) \
  template <typename T>                                                   \
  SAMEBROT_CMATH_ADMITTED                                                 \
      typename __gnu_cxx::__enable_if<__is_integer<T>::__value, Result>::__type name(T);
#define SAMEBROT_CMATH_ADMIT_MIXED(Result, name, parameters, arguments) \
  template <typename T, typename U>                                     \
  SAMEBROT_CMATH_ADMITTED typename __gnu_cxx::__promote_2<T, U>::__type name(T, U);

namespace std {
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_ADMIT, float)
SAMEBROT_CMATH_UNARY(SAMEBROT_CMATH_ADMIT_INTEGER, double)
SAMEBROT_CMATH_BINARY(SAMEBROT_CMATH_ADMIT_MIXED, double)
template <typename T>
SAMEBROT_CMATH_ADMITTED typename __gnu_cxx::__enable_if<__is_integer<T>::__value, double>::__type
frexp(T, int*);
template <typename T, typename U>
SAMEBROT_CMATH_ADMITTED typename __gnu_cxx::__promote_2<T, U>::__type remquo(T, U, int*);
}  // namespace std
#else
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_ADMIT, float)  // Visual C++ has its overloads here.
#endif
