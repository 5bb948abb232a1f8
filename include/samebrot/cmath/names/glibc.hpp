// The way in for plain C++ with glibc. It reads no library header and takes no name until the
// source itself includes <math.h>, by whatever route.
//
// That header declares __fpclassify, the other double functions, __fpclassifyf and the other float
// ones, and names each through __MATH_PRECNAME. So those two are macros here. The first shows our
// functions, and each swaps in a __MATH_PRECNAME under which glibc's own get other names. A macro
// cannot hold a #define, so the definitions wait on the stack of push_macro.
#pragma once

#include "samebrot/cmath/names/libm_bodies.hpp"
#include "samebrot/cmath/names/taken.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
// clang-format off
#include "samebrot/cmath/names/adjustments.hpp"
#include "samebrot/cmath/names/builtins.hpp"
#pragma push_macro("FP_ILOGB0")
#pragma push_macro("FP_ILOGBNAN")
#undef FP_ILOGB0
#undef FP_ILOGBNAN

#define SAMEBROT_CMATH_GLIBC_NAME(base, name) SAMEBROT_CMATH_IF_TAKEN(base, samebrot_hidden_##name, name)
#define __MATH_PRECNAME(name, r) SAMEBROT_CMATH_GLIBC_NAME(name##r, name##f##r)
#pragma push_macro("__MATH_PRECNAME")
#undef __MATH_PRECNAME
#define __MATH_PRECNAME(name, r) SAMEBROT_CMATH_GLIBC_NAME(name##r, name##r)
#pragma push_macro("__MATH_PRECNAME")
#undef __MATH_PRECNAME
#define __SIMD_DECL(function)  // glibc's knows only the usual names.
#pragma push_macro("__SIMD_DECL")
#undef __SIMD_DECL

// A function that the source has renamed, as with `#define y1 other`, is left alone.
#define SAMEBROT_CMATH_TAKE_AS_IT_IS(...) SAMEBROT_CMATH_SHOW(__VA_ARGS__) SAMEBROT_CMATH_BEFRIEND(__VA_ARGS__)
#define SAMEBROT_CMATH_TAKE_WITH_F(...) SAMEBROT_CMATH_SHOW_F(__VA_ARGS__) SAMEBROT_CMATH_BEFRIEND_F(__VA_ARGS__)
#define SAMEBROT_CMATH_TAKE(Result, name, ...) \
  SAMEBROT_CMATH_IF_TAKEN(name, SAMEBROT_CMATH_TAKE_AS_IT_IS, SAMEBROT_CMATH_LEAVE)(Result, name, __VA_ARGS__)
#define SAMEBROT_CMATH_TAKE_F(Result, name, ...) \
  SAMEBROT_CMATH_IF_TAKEN(name, SAMEBROT_CMATH_TAKE_WITH_F, SAMEBROT_CMATH_LEAVE)(Result, name, __VA_ARGS__)

// libc++ has global overloads for float. Ours outrank them, and unlike them are constexpr.
#if defined(SAMEBROT_CMATH_CLANG) && __has_include(<__config>)
namespace samebrot::overloads {
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_DEFINE, float)
}  // namespace samebrot::overloads
#define SAMEBROT_CMATH_SHOW_OVERLOAD(Result, name, ...) inline namespace samebrot_names { using ::samebrot::overloads::name; }
#else
#define SAMEBROT_CMATH_SHOW_OVERLOAD(...)
#endif

// Each serves once. They stand in the middle of `extern int __fpclassify(double) noexcept;`.
#pragma push_macro("__fpclassify")
#pragma push_macro("__fpclassifyf")
#define __fpclassify(...) \
  samebrot_hidden_start(); \
  SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_TAKE, double) SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_TAKE_F, float) \
  SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_SHOW_OVERLOAD, float) \
  extern int __fpclassify(__VA_ARGS__) \
  _Pragma("pop_macro(\"__fpclassify\")") \
  _Pragma("pop_macro(\"__MATH_PRECNAME\")") _Pragma("pop_macro(\"__SIMD_DECL\")") \
  _Pragma("pop_macro(\"FP_ILOGB0\")") _Pragma("pop_macro(\"FP_ILOGBNAN\")")
#define __fpclassifyf(...) \
  __fpclassifyf(__VA_ARGS__) \
  _Pragma("pop_macro(\"__fpclassifyf\")") _Pragma("pop_macro(\"__MATH_PRECNAME\")")
// clang-format on
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
