// What the C library's functions do on the host besides return a value: set errno, a flag of the
// processor's, and signgam.
#pragma once

#include "samebrot/cmath/complex.hpp"

#if defined(__GNUC__) && !defined(__CUDA_ARCH__)

#include "samebrot/cmath/names/environment.hpp"

// The comma is the operator below, unless the result is void. A lambda would be simpler than the
// function's address, but would add half a second to every compilation.
#define SAMEBROT_CMATH_CALL_AS(kind, function, arguments)                   \
  (::samebrot::effects::inspect<kind> arguments,                            \
   ::samebrot::effects::needs_no_guard<kind> arguments                      \
       ? function arguments                                                 \
       : decltype(::samebrot::effects::guard_for arguments)::template call< \
             decltype(function arguments)>(function, SAMEBROT_CMATH_SPREAD arguments))
#define SAMEBROT_CMATH_SPREAD(...) __VA_ARGS__
#define SAMEBROT_CMATH_CALL(name, arguments) \
  SAMEBROT_CMATH_CALL_AS(::samebrot::effects::kind_of(#name), ::samebrot::effects::name, arguments)
#define SAMEBROT_CMATH_CALL_COMPLEX(name, arguments)                                          \
  SAMEBROT_CMATH_CALL_AS(::samebrot::effects::Kind::other, ::samebrot::detail::annex_g::name, \
                         arguments)

namespace samebrot::effects {

using namespace cmath;  // NOLINT(google-build-using-namespace)

// Under names of our own, since the headers that declare them may not be read yet.
#if defined(_WIN32)
int* errno_address() noexcept __asm__("_errno");
#else
int* errno_address() noexcept __asm__("__errno_location");
#endif

enum class Kind {
  basic,      // It rounds at most once, in the caller's mode, and raises its own flags.
  wary,       // It may raise a needless flag whatever its arguments are.
  log_gamma,  // Wary too.
  other
};

static constexpr bool starts_with(const char* text, const char* start) {
  return *start == 0 || (*text == *start && starts_with(text + 1, start + 1));
}

static constexpr Kind kind_of(const char* name) {
  constexpr const char* basic[] = {"sqrt", "fma", "fmax", "fmin", "fdim", "ldexp", "scalb"};
  for (const char* each : basic) {
    if (starts_with(name, each)) return Kind::basic;
  }
  constexpr const char* wary[] = {"tanh", "fmod", "remainder", "remquo"};
  for (const char* each : wary) {
    if (starts_with(name, each)) return Kind::wary;
  }
  return starts_with(name, "lgamma") ? Kind::log_gamma : Kind::other;
}

// In this order, the worst of several is the greatest.
enum Category { finite, infinite, not_a_number };

template <class Value>
SAMEBROT_MATH_FUNCTION Category category_of([[maybe_unused]] Value value) {
  if constexpr (detail::is_float<Value> || detail::is_same<Value, double>) {
    if (detail::size_bits(value) >= detail::Layout<Value>::infinity) {
      return detail::is_nan(value) ? not_a_number : infinite;
    }
  }
  return finite;
}

// An infinite result there is exact, and no overflow.
template <Kind kind, class Value>
SAMEBROT_MATH_FUNCTION bool is_pole([[maybe_unused]] Value x) {
  if constexpr (detail::is_float<Value> || detail::is_same<Value, double>) {
    return x == 0 || x == 1 || x == -1 || (kind == Kind::log_gamma && detail::has_sign(x));
  } else {
    return false;
  }
}

struct Arguments {
  Category worst;
  bool are_pole;
  bool raises_flags;
};

template <Kind kind, class First, class... Others>
SAMEBROT_MATH_FUNCTION Arguments inspect(First first, Others... others) {
  Category worst = effects::category_of(first);
  ((worst = detail::at_least(worst, effects::category_of(others))), ...);
  // yn takes its order first.
  const bool are_pole = detail::is_same<First, int> ? (effects::is_pole<kind>(others) || ...)
                                                    : effects::is_pole<kind>(first);
  return {worst, are_pole, kind == Kind::basic};
}

static __attribute__((noinline, cold)) inline void report(Arguments arguments, Category result) {
  if (arguments.worst >= result) return;
#if !defined(__NO_MATH_ERRNO__)
  constexpr int domain_error = 33;
  constexpr int range_error = 34;
  *errno_address() = result == not_a_number ? domain_error : range_error;
#endif
  if (arguments.raises_flags) return;
  // A division that raises the same flag, and so springs the same trap.
  volatile float dividend = result == not_a_number ? 0 : 0x1p100F;
  volatile float divisor = result == not_a_number || arguments.are_pole ? 0 : 0x1p-100F;
  dividend = dividend / divisor;
}

template <class Result>
SAMEBROT_MATH_FUNCTION Result operator,(Arguments arguments, Result result) {
  const Category category = effects::category_of(result);
  if (!SAMEBROT_MATH_AT_COMPILE_TIME && category != finite) report(arguments, category);
  return result;
}

// With such arguments, a call that succeeds raises no flag, unless its function is wary.
template <class Real>
static inline bool is_moderate(Real x) {
  using Bits = typename detail::Layout<Real>::Bits;
  const Bits low = detail::to_bits(Real{0x1p-24});
  return detail::size_bits(x) - low < detail::to_bits(Real{0x1p24}) - low;
}
template <class Real>
static inline bool is_moderate(detail::annex_g::Complex<Real> z) {
  return effects::is_moderate(z.x) && effects::is_moderate(z.y);
}
template <class Value>
static inline bool is_moderate(Value* /*output*/) {
  return true;
}
static inline bool is_moderate(int /*order_or_length*/) { return false; }

template <Kind kind, class... Parameters>
SAMEBROT_MATH_FUNCTION bool needs_no_guard([[maybe_unused]] Parameters... each) {
  if (SAMEBROT_MATH_AT_COMPILE_TIME) return true;
  if constexpr (kind == Kind::other) {
    return (effects::is_moderate(each) && ...) && rounds_to_nearest();
  } else {
    return kind == Kind::basic;
  }
}

template <class... Parameters>
SAMEBROT_HOST_DEVICE Guard<Parameters...> guard_for(Parameters...);

extern int sign_of_gamma __asm__("signgam");

template <class Real>
SAMEBROT_MATH_FUNCTION Real lgamma(Real x) {
  if (!SAMEBROT_MATH_AT_COMPILE_TIME) {
    // Gamma is negative from -1 to -0, from -3 to -2, and so on.
    const Real place = x < 0 ? cmath::fmod(x, Real{2}) : 0;
    const bool is_negative = x == 0 ? detail::has_sign(x) : place < 0 && place > -1;
    __atomic_store_n(&sign_of_gamma, is_negative ? -1 : 1, __ATOMIC_RELAXED);
  }
  return cmath::lgamma(x);
}

}  // namespace samebrot::effects

#else
#define SAMEBROT_CMATH_CALL(name, arguments) ::samebrot::cmath::name arguments
#define SAMEBROT_CMATH_CALL_COMPLEX(name, arguments) ::samebrot::detail::annex_g::name arguments
#endif
