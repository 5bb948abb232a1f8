// The way in for clang's CUDA, which reads the libraries' headers before any of ours, and for
// libc++ without glibc: clang prefers an overload with an enable_if attribute to one that is
// otherwise as good.
#pragma once

#include <cmath>
#include <type_traits>

#include "samebrot/cmath/names/libm_bodies.hpp"

namespace samebrot::detail {

// Result, if C++ would convert such arguments to double. Were doubles alone admitted, the address
// of exp would have two equal candidates of ours, and clang would take the C library's.
template <class Result, class... Arguments>
using IfPromoted = std::enable_if_t<
    ((std::is_integral_v<Arguments> || is_float<Arguments> || std::is_same_v<Arguments, double>) &&
     ...) &&
        !(is_float<Arguments> && ...) && !(std::is_same_v<Arguments, double> && ...),
    Result>;

}  // namespace samebrot::detail

SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_SHOW, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_SHOW_F, float)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_DEFINE, float)

// Ours would outrank a source's own definition too, so that must be an error. Windows' headers
// define some of these inline, which rules out a second body. But a naked function can have no body
// in C++, and clang ignores the attribute on one that is already defined.
#if defined(SAMEBROT_CMATH_GLIBC)
#define SAMEBROT_CMATH_CANNOT_BE_DEFINED SAMEBROT_CMATH_BEFRIEND
#else
#define SAMEBROT_CMATH_CANNOT_BE_DEFINED(Result, name, parameters, arguments) \
  extern "C" __attribute__((naked)) Result name parameters;
#endif
#define SAMEBROT_CMATH_CANNOT_BE_DEFINED_F(Result, name, parameters, arguments)          \
  SAMEBROT_CMATH_IF_YIELDS(name, SAMEBROT_CMATH_LEAVE, SAMEBROT_CMATH_CANNOT_BE_DEFINED) \
  (Result, name##f, parameters, arguments)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_CANNOT_BE_DEFINED, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_CANNOT_BE_DEFINED_F, float)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_CMATH_DEFINE_INTEGER(Result, name, parameters, arguments)  \
  template <class T>                                                        \
  SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<Result, T> name(T x)) { \
    return ::samebrot::libm::name(static_cast<double>(x));                  \
  }
#define SAMEBROT_CMATH_DEFINE_MIXED(Result, name, parameters, arguments)            \
  template <class T, class U>                                                       \
  SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<Result, T, U> name(T x, U y)) { \
    return ::samebrot::libm::name(static_cast<double>(x), static_cast<double>(y));  \
  }
// NOLINTEND(bugprone-macro-parentheses)
SAMEBROT_CMATH_UNARY(SAMEBROT_CMATH_DEFINE_INTEGER, double)
SAMEBROT_CMATH_BINARY(SAMEBROT_CMATH_DEFINE_MIXED, double)

template <class T, class U, class V>
SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<double, T, U, V> fma(T x, U y, V z)) {
  return samebrot::libm::fma(static_cast<double>(x), static_cast<double>(y),
                             static_cast<double>(z));
}

#if defined(__CUDACC__)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_SHOW, double)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_SHOW_F, float)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_CANNOT_BE_DEFINED, double)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_CANNOT_BE_DEFINED_F, float)
SAMEBROT_CMATH_CUDA_HOST(SAMEBROT_CMATH_SHOW, double)
SAMEBROT_CMATH_CUDA_HOST(SAMEBROT_CMATH_SHOW_F, float)
SAMEBROT_CMATH_CUDA_HOST(SAMEBROT_CMATH_DEFINE, float)
SAMEBROT_CMATH_CUDA_ERFINV(SAMEBROT_CMATH_SHOW, double)
SAMEBROT_CMATH_CUDA_ERFINV(SAMEBROT_CMATH_SHOW_F, float)

// clang has the rest as plain functions for the device alone. For the host ours are templates,
// which give way to a source's own overloads.
#define SAMEBROT_CMATH_ON_DEVICE(...) \
  static __device__ __forceinline__ constexpr __VA_ARGS__ noexcept SAMEBROT_CMATH_PREFERRED
#define SAMEBROT_CMATH_DEFINE_FOR_EACH_SIDE(signature, on_device, on_host) \
  SAMEBROT_CMATH_ON_DEVICE(signature) { return on_device; }                \
  SAMEBROT_CMATH_GIVES_WAY                                                 \
  static __host__ inline constexpr signature noexcept SAMEBROT_CMATH_PREFERRED { return on_host; }
#define SAMEBROT_CMATH_DEFINE_TWICE(Result, name, parameters, arguments)                       \
  SAMEBROT_CMATH_DEFINE_FOR_EACH_SIDE(Result name parameters, samebrot::cmath::name arguments, \
                                      SAMEBROT_CMATH_CALL(name, arguments))
#define SAMEBROT_CMATH_DEFINE_TWICE_F(Result, name, parameters, arguments)                        \
  SAMEBROT_CMATH_DEFINE_FOR_EACH_SIDE(Result name##f parameters, samebrot::cmath::name arguments, \
                                      SAMEBROT_CMATH_CALL(name, arguments))

#define SAMEBROT_CMATH_DEFINE_ON_DEVICE(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ON_DEVICE(Result name parameters) { return samebrot::cmath::name arguments; }

// Without these, the device would take an int for a float.
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_DEFINE_ON_DEVICE, double)
SAMEBROT_CMATH_CUDA_ERFINV(SAMEBROT_CMATH_DEFINE_ON_DEVICE, double)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_DEFINE_TWICE, float)
SAMEBROT_CMATH_CUDA_ERFINV(SAMEBROT_CMATH_DEFINE_TWICE, float)
SAMEBROT_CMATH_CUDA_BESSEL(SAMEBROT_CMATH_DEFINE_TWICE, double)
SAMEBROT_CMATH_CUDA_BESSEL(SAMEBROT_CMATH_DEFINE_TWICE, float)
SAMEBROT_CMATH_CUDA_BESSEL(SAMEBROT_CMATH_DEFINE_TWICE_F, float)
SAMEBROT_CMATH_CUDA_LENGTHS(SAMEBROT_CMATH_DEFINE_TWICE, double)
SAMEBROT_CMATH_CUDA_LENGTHS(SAMEBROT_CMATH_DEFINE_TWICE_F, float)

// clang's own multiply repeatedly, and the first returns a float, where C++ and nvcc have a double.
// An enumerator is converted to the other argument's type.
SAMEBROT_CMATH_ON_DEVICE(double pow(float x, int y)) { return samebrot::libm::pow(x, y); }
SAMEBROT_CMATH_ON_DEVICE(double pow(double x, int y)) { return samebrot::libm::pow(x, y); }
template <class Real, class T,
          std::enable_if_t<std::is_floating_point_v<Real> && std::is_enum_v<T> &&
                               std::is_convertible_v<T, int>,
                           int> = 0>
SAMEBROT_CMATH_ON_DEVICE(Real pow(Real x, T y)) {
  return samebrot::cmath::pow(x, static_cast<Real>(y));
}

#define SAMEBROT_CMATH_DEFINE_EXTREMES(Real, T, U)                                           \
  SAMEBROT_CMATH_DEFINE_FOR_EACH_SIDE(Real min(T x, U y), samebrot::cmath::fmin<Real>(x, y), \
                                      samebrot::cmath::fmin<Real>(x, y))                     \
  SAMEBROT_CMATH_DEFINE_FOR_EACH_SIDE(Real max(T x, U y), samebrot::cmath::fmax<Real>(x, y), \
                                      samebrot::cmath::fmax<Real>(x, y))
SAMEBROT_CMATH_DEFINE_EXTREMES(float, float, float)
SAMEBROT_CMATH_DEFINE_EXTREMES(double, double, double)
SAMEBROT_CMATH_DEFINE_EXTREMES(double, float, double)
SAMEBROT_CMATH_DEFINE_EXTREMES(double, double, float)
#endif

#define SAMEBROT_CMATH_USE(Result, name, parameters, arguments) \
  using ::name;                                                 \
  using ::name##f;
namespace std {  // NOLINT(bugprone-std-namespace-modification)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_USE, double)
}  // namespace std

#if defined(__CUDACC__) && defined(__GLIBCXX__)
#include "samebrot/cmath/names/clang_complex.hpp"
#endif
#include "samebrot/cmath/names/adjustments.hpp"
#include "samebrot/cmath/names/builtins.hpp"
