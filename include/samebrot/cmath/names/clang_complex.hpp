// In CUDA, clang has libstdc++'s std::complex use textbook formulas, which lack the special cases.
// These overloads outrank them, and give what the other compilers get through builtins.hpp.
#pragma once

#include <type_traits>

#include "samebrot/cmath/names/libm_bodies.hpp"

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-std-namespace-modification)
// NOLINTBEGIN(bugprone-macro-parentheses, readability-identifier-naming)
namespace std {
_GLIBCXX_BEGIN_NAMESPACE_VERSION
template <class>
class complex;
_GLIBCXX_END_NAMESPACE_VERSION
}  // namespace std

namespace samebrot::detail::annex_g {

template <class Real, class Result = std::complex<Real>>
using IfOurs = std::enable_if_t<is_float<Real> || is_same<Real, double>, Result>;

template <class Real>
static SAMEBROT_INLINE Complex<Real> from_std(const std::complex<Real>& z) {
  return {z.real(), z.imag()};
}
template <class Real>
static SAMEBROT_INLINE std::complex<Real> to_std(Complex<Real> z) {
  return {with_one_nan(z.x), with_one_nan(z.y)};
}

}  // namespace samebrot::detail::annex_g

#define SAMEBROT_CMATH_OUTRANK(...)                                         \
  template <class T>                                                        \
  static SAMEBROT_HOST_DEVICE inline samebrot::detail::annex_g::__VA_ARGS__ \
      SAMEBROT_CMATH_PREFERRED
#define SAMEBROT_CMATH_OUTRANK_COMPLEX(unused, name)                             \
  SAMEBROT_CMATH_OUTRANK(IfOurs<T> __complex_##name(const complex<T>& z)) {      \
    namespace ours = samebrot::detail::annex_g;                                  \
    return ours::to_std(SAMEBROT_CMATH_CALL_COMPLEX(name, (ours::from_std(z)))); \
  }

namespace std {

SAMEBROT_CMATH_COMPLEX(SAMEBROT_CMATH_OUTRANK_COMPLEX, )

SAMEBROT_CMATH_OUTRANK(IfOurs<T, T> __complex_abs(const complex<T>& z)) {
  return SAMEBROT_CMATH_CALL_COMPLEX(abs, (samebrot::detail::annex_g::from_std(z)));
}

SAMEBROT_CMATH_OUTRANK(IfOurs<T> __complex_pow(const complex<T>& z, const complex<T>& w)) {
  namespace ours = samebrot::detail::annex_g;
  return ours::to_std(SAMEBROT_CMATH_CALL_COMPLEX(pow, (ours::from_std(z), ours::from_std(w))));
}

// The library's own would take every power of zero for zero.
SAMEBROT_CMATH_OUTRANK(IfOurs<T> pow(const complex<T>& z, const T& power)) {
  namespace ours = samebrot::detail::annex_g;
  if (z.imag() == 0 && z.real() > 0) return std::pow(z.real(), power);
  const auto logarithm = SAMEBROT_CMATH_CALL_COMPLEX(log, (ours::from_std(z)));
  const auto turn = SAMEBROT_CMATH_CALL_COMPLEX(on_unit_circle, (power * logarithm.y));
  return ours::to_std(ours::stretched(turn, std::exp(power * logarithm.x)));
}

}  // namespace std
// NOLINTEND(bugprone-macro-parentheses, readability-identifier-naming)
// NOLINTEND(bugprone-reserved-identifier, bugprone-std-namespace-modification)
