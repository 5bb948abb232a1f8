// Judges results against MPFR.
#include "reference.hpp"

#include <mpfr.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <mutex>

namespace samebrot::math_test {
namespace {

class Number {
 public:
  explicit Number(double value, mpfr_prec_t precision = 53) {
    mpfr_init2(value_, precision);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Number(const Number&) = delete;
  Number& operator=(const Number&) = delete;
  ~Number() { mpfr_clear(value_); }

  mpfr_ptr get() { return value_; }

 private:
  mpfr_t value_;
};

int compute(Function function, mpfr_ptr result, mpfr_ptr x, mpfr_ptr y, mpfr_ptr z) {
  switch (function) {
    case Function::fma:
      return mpfr_fma(result, x, y, z, MPFR_RNDN);
    case Function::sqrt:
      return mpfr_sqrt(result, x, MPFR_RNDN);
    case Function::exp:
      return mpfr_exp(result, x, MPFR_RNDN);
    case Function::exp2:
      return mpfr_exp2(result, x, MPFR_RNDN);
    case Function::log:
      return mpfr_log(result, x, MPFR_RNDN);
    case Function::log2:
      return mpfr_log2(result, x, MPFR_RNDN);
    case Function::pow:
      return mpfr_pow(result, x, y, MPFR_RNDN);
    case Function::sin:
      return mpfr_sin(result, x, MPFR_RNDN);
    case Function::cos:
      return mpfr_cos(result, x, MPFR_RNDN);
    default:
      return mpfr_atan2(result, x, y, MPFR_RNDN);
  }
}

// Overwrites `truth`.
template <class Real>
Verdict judge_as(mpfr_ptr truth, Real nearest, Real result) {
  using Limits = std::numeric_limits<Real>;
  constexpr double wrong = std::numeric_limits<double>::infinity();
  if (mpfr_nan_p(truth) != 0) {
    return {detail::to_bits(Limits::quiet_NaN()), std::isnan(result) ? 0 : wrong};
  }
  const std::uint64_t nearest_bits = detail::to_bits(nearest);
  if (mpfr_zero_p(truth) != 0 || std::isinf(nearest) || !std::isfinite(result) ||
      std::signbit(result) != std::signbit(nearest)) {
    return {nearest_bits, detail::to_bits(result) == nearest_bits ? 0 : wrong};
  }
  const mpfr_exp_t last_place =
      std::max<mpfr_exp_t>(mpfr_get_exp(truth), Limits::min_exponent) - Limits::digits;
  mpfr_sub_d(truth, truth, static_cast<double>(result), MPFR_RNDN);
  mpfr_mul_2si(truth, truth, -last_place, MPFR_RNDN);
  return {nearest_bits, std::abs(mpfr_get_d(truth, MPFR_RNDZ))};
}

}  // namespace

Verdict judge(Overload overload, Arguments arguments, std::uint64_t result) {
  // A cross-built MPFR may lack thread-local storage, and then all threads share its cache of pi.
  static std::mutex shared_caches;
  std::unique_lock turn(shared_caches, std::defer_lock);
  if (mpfr_buildopt_tls_p() == 0) turn.lock();
  Number x(widened(overload, arguments.x));
  Number y(widened(overload, arguments.y));
  Number z(widened(overload, arguments.z));
  // Enough bits that rounding a second time is harmless: any fma is exact in 3,200.
  Number truth(0, overload.function == Function::fma ? 3200 : 128);
  compute(overload.function, truth.get(), x.get(), y.get(), z.get());
  return overload.single
             ? judge_as(truth.get(), mpfr_get_flt(truth.get(), MPFR_RNDN), real<float>(result))
             : judge_as(truth.get(), mpfr_get_d(truth.get(), MPFR_RNDN), real<double>(result));
}

}  // namespace samebrot::math_test
