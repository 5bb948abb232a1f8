// samebrot::libm has our functions as the C library would declare them: exp for double, and expf.
// This declares them, and has the macros that give them global names.
#pragma once

#include "samebrot/cmath/names/list.hpp"
#include "samebrot/cmath/names/taken.hpp"
#include "samebrot/compat.hpp"
#include "samebrot/math/constant_evaluation.hpp"

// As CUDA's own, they are always inlined into a kernel.
#if defined(__CUDA_ARCH__)
#define SAMEBROT_CMATH_INLINE SAMEBROT_INLINE
#else
#define SAMEBROT_CMATH_INLINE SAMEBROT_HOST_DEVICE inline
#endif

// clang prefers an overload with this attribute to one that is otherwise as good.
#if defined(SAMEBROT_CMATH_CLANG)
#define SAMEBROT_CMATH_PREFERRED __attribute__((enable_if(true, "")))
#else
#define SAMEBROT_CMATH_PREFERRED
#endif

// A template gives way to a source's own function. No template argument fits this one, so a call
// such as round<int>(x) stays with the source's own template.
#define SAMEBROT_CMATH_GIVES_WAY template <int&...>

#define SAMEBROT_CMATH_ENTRY(...) \
  static SAMEBROT_CMATH_INLINE SAMEBROT_MATH_CONSTEXPR __VA_ARGS__ noexcept SAMEBROT_CMATH_PREFERRED

// GCC takes two functions with C linkage for the same one, so a source may declare erf again. The
// label keeps ours apart from the C library's in the object file.
#if defined(__GNUC__) && !defined(__clang__) && !defined(__CUDACC__)
#define SAMEBROT_CMATH_DECLARE_AS(name, ...)                   \
  extern "C" {                                                 \
  SAMEBROT_CMATH_ENTRY(__VA_ARGS__) __asm__("samebrot_" name); \
  }
#else
#define SAMEBROT_CMATH_DECLARE_AS(name, ...) SAMEBROT_CMATH_ENTRY(__VA_ARGS__);
#endif

// C++ that is shared with CUDA often defines fminf and fmaxf for itself, as the helper_math.h of
// NVIDIA's samples does. Ours give way, except where clang would pass over that definition anyway.
#if !defined(__CUDACC__)
#define SAMEBROT_CMATH_YIELDS_fmin ,  // NOLINT(readability-identifier-naming)
#define SAMEBROT_CMATH_YIELDS_fmax ,  // NOLINT(readability-identifier-naming)
#endif
#define SAMEBROT_CMATH_YIELDING SAMEBROT_CMATH_GIVES_WAY
#if defined(SAMEBROT_CMATH_CLANG)
#if __has_builtin(fminf) || !defined(SAMEBROT_CMATH_GLIBC)
#undef SAMEBROT_CMATH_YIELDING
#define SAMEBROT_CMATH_YIELDING
#endif
#endif
#define SAMEBROT_CMATH_IF_YIELDS(name, yes, no) \
  SAMEBROT_CMATH_PICK(SAMEBROT_CMATH_YIELDS_##name, yes, no, )
#define SAMEBROT_CMATH_DECLARE_YIELDING(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_YIELDING SAMEBROT_CMATH_ENTRY(Result name parameters);

// What the lists of list.hpp can do with each function; those with _F add an f to its name.
#define SAMEBROT_CMATH_LEAVE(...)
#define SAMEBROT_CMATH_DECLARE(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_DECLARE_AS(#name, Result name parameters)
#define SAMEBROT_CMATH_DECLARE_F(Result, name, parameters, arguments)                     \
  SAMEBROT_CMATH_IF_YIELDS(name, SAMEBROT_CMATH_DECLARE_YIELDING, SAMEBROT_CMATH_DECLARE) \
  (Result, name##f, parameters, arguments)
#define SAMEBROT_CMATH_DEFINE(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result name parameters) { return SAMEBROT_CMATH_CALL(name, arguments); }
#define SAMEBROT_CMATH_DEFINE_F(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_IF_YIELDS(name, SAMEBROT_CMATH_YIELDING, )          \
  SAMEBROT_CMATH_ENTRY(Result name##f parameters) { return SAMEBROT_CMATH_CALL(name, arguments); }

// From an inline namespace, a name joins a source's own overloads and clashes with no declaration.
#define SAMEBROT_CMATH_SHOW(Result, name, parameters, arguments) \
  inline namespace samebrot_names {                              \
  using ::samebrot::libm::name;                                  \
  }
#define SAMEBROT_CMATH_SHOW_F(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_SHOW(Result, name##f, parameters, arguments)

#if defined(SAMEBROT_CMATH_CLANG)  // In CUDA it has separate functions for the device.
#define SAMEBROT_CMATH_FRIEND inline __attribute__((always_inline))
#else
#define SAMEBROT_CMATH_FRIEND SAMEBROT_INLINE
#endif

// A friend stays unseen until a source declares the function for itself, and then leads that
// declaration to ours. A source that defines the function gets an error, where its calls could
// otherwise come to us unnoticed.
#define SAMEBROT_CMATH_BEFRIEND(Result, name, parameters, arguments) \
  extern "C" {                                                       \
  struct samebrot_defines_##name {                                   \
    friend SAMEBROT_CMATH_FRIEND Result name parameters noexcept {   \
      return ::samebrot::libm::name arguments;                       \
    }                                                                \
  };                                                                 \
  }
// This one only gives such a declaration its C linkage.
#define SAMEBROT_CMATH_ACQUAINT(Result, name, parameters, arguments) \
  extern "C" {                                                       \
  struct samebrot_declares_##name {                                  \
    friend Result name parameters noexcept;                          \
  };                                                                 \
  }
#define SAMEBROT_CMATH_BEFRIEND_F(Result, name, parameters, arguments)             \
  SAMEBROT_CMATH_IF_YIELDS(name, SAMEBROT_CMATH_ACQUAINT, SAMEBROT_CMATH_BEFRIEND) \
  (Result, name##f, parameters, arguments)

// For builtins.hpp, whose macros may expand after a source's own `#define expf __expf`.
#define SAMEBROT_CMATH_ALIAS(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ENTRY(Result builtin_##name parameters) { return name arguments; }
#define SAMEBROT_CMATH_ALIAS_F(Result, name, parameters, arguments) \
  SAMEBROT_CMATH_ALIAS(Result, name##f, parameters, arguments)

namespace samebrot::libm {
SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DECLARE, double)
SAMEBROT_CMATH_ALL(SAMEBROT_CMATH_DECLARE_F, float)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_ALIAS, double)
SAMEBROT_CMATH_STANDARD(SAMEBROT_CMATH_ALIAS_F, float)
}  // namespace samebrot::libm
