// The way in for clang's CUDA, which reads the libraries' headers before any of ours, and for
// libc++: clang prefers an overload with an enable_if attribute to one that is otherwise as good.
#pragma once

#include <cmath>
#include <type_traits>

#include "samebrot/cmath/functions.hpp"
#include "samebrot/cmath/names/list.hpp"

#if defined(__CUDA_ARCH__)
#define SAMEBROT_CMATH_INLINE SAMEBROT_INLINE
#else
#define SAMEBROT_CMATH_INLINE SAMEBROT_HOST_DEVICE inline
#endif
#define SAMEBROT_CMATH_ENTRY(...) \
  static SAMEBROT_CMATH_INLINE constexpr __VA_ARGS__ noexcept __attribute__((enable_if(true, "")))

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

SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE, double)
SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DEFINE_F, float)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_DEFINE, float)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMEBROT_CMATH_DEFINE_INTEGER(Result, name, parameters, arguments)  \
  template <class T>                                                        \
  SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<Result, T> name(T x)) { \
    return ::samebrot::cmath::name(static_cast<double>(x));                 \
  }
#define SAMEBROT_CMATH_DEFINE_MIXED(Result, name, parameters, arguments)            \
  template <class T, class U>                                                       \
  SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<Result, T, U> name(T x, U y)) { \
    return ::samebrot::cmath::name(static_cast<double>(x), static_cast<double>(y)); \
  }
// NOLINTEND(bugprone-macro-parentheses)
SAMEBROT_CMATH_UNARY(SAMEBROT_CMATH_DEFINE_INTEGER, double)
SAMEBROT_CMATH_BINARY(SAMEBROT_CMATH_DEFINE_MIXED, double)

template <class T, class U, class V>
SAMEBROT_CMATH_ENTRY(samebrot::detail::IfPromoted<double, T, U, V> fma(T x, U y, V z)) {
  return samebrot::fma(static_cast<double>(x), static_cast<double>(y), static_cast<double>(z));
}

#if defined(__CUDACC__)
SAMEBROT_CMATH_GNU(SAMEBROT_CMATH_DEFINE, float)
SAMEBROT_CMATH_CUDA_OVERLOADED(SAMEBROT_CMATH_DEFINE, float)

// clang's own overloads for an int multiply repeatedly, and its first returns a float.
SAMEBROT_CMATH_ENTRY(double pow(float x, int y)) {
  return samebrot::cmath::pow(static_cast<double>(x), static_cast<double>(y));
}
SAMEBROT_CMATH_ENTRY(double pow(double x, int y)) {
  return samebrot::cmath::pow(x, static_cast<double>(y));
}

#define SAMEBROT_CMATH_DEFINE_EXTREMES(Real, T, U)                                       \
  SAMEBROT_CMATH_ENTRY(Real min(T x, U y)) { return samebrot::cmath::fmin<Real>(x, y); } \
  SAMEBROT_CMATH_ENTRY(Real max(T x, U y)) { return samebrot::cmath::fmax<Real>(x, y); }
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

#include "samebrot/cmath/names/builtins.hpp"
