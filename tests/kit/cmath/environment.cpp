// No rounding mode changes a result, and a call raises a flag only if it fails.
#include <cfenv>
#include <cmath>
#include <complex>
#include <cstdio>
#include <initializer_list>

namespace {

constexpr int errors = FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW;
int failures = 0;

template <class Real>
using Function = Real (*)(Real, Real);

template <class Real>
bool are_flags_right(int flags, Real x, Real y, Real result) {
  if (std::isnan(result) && !std::isnan(x) && !std::isnan(y)) return (flags & FE_INVALID) != 0;
  if (std::isinf(result) && std::isfinite(x) && std::isfinite(y)) {
    return (flags & (FE_DIVBYZERO | FE_OVERFLOW)) != 0;
  }
  return flags == 0;
}

template <class Real>
bool holds(Function<Real> chosen, Real x, Real y) {
  const volatile Function<Real> function = chosen;  // So that each call stays in its place.
  std::feclearexcept(errors);
  const Real nearest = function(x, y);
  if (!are_flags_right(std::fetestexcept(errors), x, y, nearest)) return false;
  for (const int mode : {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}) {
    std::fesetround(mode);
    const Real result = function(x, y);
    const volatile Real tiny = 0x1p-80F;
    const volatile Real above = 1 + tiny;
    const volatile Real below = 1 - tiny;
    std::fesetround(FE_TONEAREST);
    const bool is_same = std::isnan(nearest) ? std::isnan(result) : result == nearest;
    if (above == below || !is_same) return false;
  }
  return true;
}

template <class Real>
void check(const char* name, Function<Real> function, std::initializer_list<Real> seconds = {1}) {
  const auto holds_at = [&](double size) {
    for (const Real y : seconds) {
      for (const double x : {size, -size}) {
        if (holds(function, static_cast<Real>(x), y)) continue;
        std::printf("%s(%g, %g) in %zu bytes\n", name, x, double{y}, sizeof(Real));
        ++failures;
        return false;
      }
    }
    return true;
  };
  for (const double size : {0.0, 1.0, 2.0, 3.0, 1e-30, 1e38, HUGE_VAL, double{NAN}}) holds_at(size);
  for (double size = 0x1p-26; size < 0x1p26 && holds_at(size);) size *= 1.02;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses)
#define CHECK_UNARY(name)                                           \
  check<double>(#name, [](double x, double) { return ::name(x); }); \
  check<float>(#name, [](float x, float) { return ::name##f(x); });
#define CHECK_BINARY(name)                                              \
  check<double>(#name, ::name, {0, 1e-7, -0.5, 1, 3, -100, 1e7, 1e30}); \
  check<float>(#name, ::name##f, {0, 1e-7F, -0.5F, 1, 3, -100, 1e7F, 1e30F});
// NOLINTEND(bugprone-macro-parentheses)

int main() {
  // clang-format off
  CHECK_UNARY(acos) CHECK_UNARY(acosh) CHECK_UNARY(asin) CHECK_UNARY(asinh) CHECK_UNARY(atan)
  CHECK_UNARY(atanh) CHECK_UNARY(cbrt) CHECK_UNARY(cos) CHECK_UNARY(cosh) CHECK_UNARY(erf)
  CHECK_UNARY(erfc) CHECK_UNARY(exp) CHECK_UNARY(exp2) CHECK_UNARY(expm1) CHECK_UNARY(lgamma)
  CHECK_UNARY(log) CHECK_UNARY(log10) CHECK_UNARY(log1p) CHECK_UNARY(log2) CHECK_UNARY(round)
  CHECK_UNARY(sin) CHECK_UNARY(sinh) CHECK_UNARY(tan) CHECK_UNARY(tanh) CHECK_UNARY(tgamma)
  CHECK_BINARY(atan2) CHECK_BINARY(fmod) CHECK_BINARY(hypot) CHECK_BINARY(pow)
  CHECK_BINARY(remainder)
      // clang-format on
      check<float>("complex exp", [](float x, float y) {
        return std::isless(std::abs(x), 80.0F) ? std::exp(std::complex<float>(y, x)).real() : 1;
      });
  const volatile double zero = 0;
  const auto flags_of = [](auto call) {
    std::feclearexcept(errors);
    const volatile double result = call();
    return std::isinf(result) ? std::fetestexcept(errors) : 0;
  };
  if (flags_of([&] { return std::log(zero); }) != FE_DIVBYZERO ||
      flags_of([&] { return std::lgamma(zero - 3); }) != FE_DIVBYZERO ||
      flags_of([&] { return std::pow(zero + 2, 1e30); }) != FE_OVERFLOW) {
    std::puts("a pole is taken for an overflow, or the reverse");
    ++failures;
  }
  return failures == 0 ? 0 : 1;
}
