// What the C library's functions do on the host besides return a value: set errno, and signgam.
#pragma once

#include "samebrot/cmath/functions.hpp"

#if defined(__GNUC__) && !defined(__CUDA_ARCH__)

// Calls samebrot::cmath's function. The comma is the operator below, unless the result is void.
#define SAMEBROT_CMATH_CALL(name, arguments) \
  (::samebrot::effects::inspect arguments, ::samebrot::effects::name arguments)

namespace samebrot::effects {

using namespace cmath;  // NOLINT(google-build-using-namespace)

// Under names of our own, since the headers that declare them may not be read yet.
#if defined(_WIN32)
int* errno_address() noexcept __asm__("_errno");
#else
int* errno_address() noexcept __asm__("__errno_location");
#endif

struct Arguments {
  bool has_nan;
  bool are_finite;
};

template <class T>
SAMEBROT_MATH_FUNCTION Arguments inspect([[maybe_unused]] T first) {
  if constexpr (detail::is_float<T> || detail::is_same<T, double>) {
    return {detail::is_nan(first), detail::is_finite(first)};
  } else {
    return {false, true};
  }
}

template <class T, class... Others>
SAMEBROT_MATH_FUNCTION Arguments inspect(T first, Others... others) {
  const Arguments head = inspect(first);
  const Arguments tail = inspect(others...);
  return {head.has_nan || tail.has_nan, head.are_finite && tail.are_finite};
}

template <class Result>
SAMEBROT_MATH_FUNCTION Result operator,([[maybe_unused]] Arguments arguments, Result result) {
#if !defined(__NO_MATH_ERRNO__)
  constexpr int domain_error = 33;
  constexpr int range_error = 34;
  const Arguments outcome = inspect(result);
  if (!SAMEBROT_MATH_AT_COMPILE_TIME && !outcome.are_finite && !arguments.has_nan &&
      (outcome.has_nan || arguments.are_finite)) {
    *errno_address() = outcome.has_nan ? domain_error : range_error;
  }
#endif
  return result;
}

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
#endif
