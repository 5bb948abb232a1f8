// cmath_accuracy [SAMPLES [FUNCTION...]]: every function keeps its bound, as MPFR judges it.
#include <mpfr.h>

#include <algorithm>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <limits>
#include <map>
#include <set>

#include "catalogue.hpp"

namespace samebrot::cmath_test {
namespace {

constexpr mpfr_rnd_t nearest = MPFR_RNDN;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

class Big {
 public:
  Big(double x) { mpfr_init2(value_, 192), mpfr_set_d(value_, x, nearest); }
  Big(const Big& other) : Big(0) { *this = other; }
  Big& operator=(const Big& other) {  // NOLINT(bugprone-unhandled-self-assignment): MPFR allows it.
    mpfr_prec_round(value_, mpfr_get_prec(other.value_), nearest);
    mpfr_set(value_, other.value_, nearest);
    return *this;
  }
  ~Big() { mpfr_clear(value_); }
  mpfr_ptr get() const { return value_; }
  double rounded() const { return mpfr_get_d(value_, nearest); }

 private:
  mutable mpfr_t value_;
};

template <class Operation, class... Operands>
Big of(Operation operation, const Operands&... operands) {
  const Big result = 0;
  operation(result.get(), Big(operands).get()..., nearest);
  return result;
}
Big operator+(const Big& a, const Big& b) { return of(mpfr_add, a, b); }
Big operator-(const Big& a, const Big& b) { return of(mpfr_sub, a, b); }
Big operator*(const Big& a, const Big& b) { return of(mpfr_mul, a, b); }
Big operator/(const Big& a, const Big& b) { return of(mpfr_div, a, b); }
Big pi() { return of(mpfr_const_pi); }
Big root(const Big& x) { return of(mpfr_sqrt, x); }

Big length(std::initializer_list<double> parts) {
  Big total = 0;
  for (const double part : parts) total = of(mpfr_hypot, total, part);
  return total;
}

Big half_turns(double x, bool cosine) {
  const Big turn = of(mpfr_fmod, x, 2);
  if (mpfr_integer_p((cosine ? turn + 0.5 : turn).get()) != 0 && (!cosine || std::fabs(x) > 0.25)) {
    return cosine ? 0 : std::copysign(0.0, x);
  }
  return of(cosine ? mpfr_cos : mpfr_sin, turn * pi());
}

Big erfcx(double x) {
  const Big square = Big(x) * x;
  if (x > 0x1p14) return (1 - (0.5 - 0.75 / square) / square) / (x * root(pi()));
  return of(mpfr_exp, square) * of(mpfr_erfc, x);
}

// Signs by symmetry: MPFR can take minutes over a negative order.
Big bessel(bool first_kind, int order, double x) {
  const Big value = 0;
  const Big argument = first_kind ? std::fabs(x) : x;
  (first_kind ? mpfr_jn : mpfr_yn)(value.get(), std::abs(order), argument.get(), nearest);
  const bool negated = order % 2 != 0 && (order < 0) != (first_kind && std::signbit(x));
  return negated ? value * -1 : value;
}

// I0 or I1, which MPFR lacks, by its power series.
Big modified_bessel(int order, double x) {
  Big term = order == 0 ? Big(1) : Big(x) / 2;
  if (std::isnan(x)) return nan;
  if (x == 0) return term;
  if (std::fabs(x) > 720) return term * infinity;
  const Big step = Big(x) * x / 4;
  Big sum = term;
  for (int k = 1; k < 40 + std::fabs(x); ++k) {
    term = term * step / (k * (k + order));
    sum = sum + term;
  }
  return sum;
}

// Where erf is `goal`, or erfc if `complement`, by Newton's method from a guess that must be close.
Big invert(double goal, bool complement, const Big& guess) {
  const double centred = complement ? 1 - goal : goal;
  if (goal == (complement ? 0 : 1) || goal == (complement ? 2 : -1)) return centred * infinity;
  if (!(std::fabs(centred) <= 1) || (complement && goal < 0)) return nan;
  if (centred == 0 && goal == (complement ? 1 : 0)) return centred;
  Big x = guess;
  for (int step = 0; step < 2; ++step) {
    const Big miss = complement ? goal - of(mpfr_erfc, x) : of(mpfr_erf, x) - goal;
    x = x - miss * of(mpfr_exp, x * x) * root(pi()) / 2;
  }
  return mpfr_number_p(x.get()) != 0 ? x : Big(0.5);  // A wild guess must not pass for right.
}

template <class Real>
Big neighbour(Real x, Real y) {
  if (std::isnan(x) || std::isnan(y)) return nan;
  if (x == y) return y;
  if (std::isinf(x)) return std::copysign(std::numeric_limits<Real>::max(), x);
  const Big step = std::max<double>(std::numeric_limits<Real>::denorm_min(),
                                    std::fabs(x) * std::numeric_limits<Real>::epsilon() * 0x1.4p-2);
  const Big moved = x < y ? x + step : x - step;  // Rounded onwards, this is the next number.
  const mpfr_rnd_t onwards = x < y ? MPFR_RNDU : MPFR_RNDD;
  const double next = detail::is_float<Real> ? mpfr_get_flt(moved.get(), onwards)
                                             : mpfr_get_d(moved.get(), onwards);
  return next == 0 ? std::copysign(0.0, x) : next;
}

template <class Real>
Big true_value(Function function, Real x, Real y, Real z, double result) {
  using F = Function;
  static const std::map<F, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t)> unary = {
      {F::exp, mpfr_exp},          {F::exp2, mpfr_exp2},        {F::exp10, mpfr_exp10},
      {F::expm1, mpfr_expm1},      {F::log, mpfr_log},          {F::log2, mpfr_log2},
      {F::log10, mpfr_log10},      {F::log1p, mpfr_log1p},      {F::sqrt, mpfr_sqrt},
      {F::cbrt, mpfr_cbrt},        {F::sin, mpfr_sin},          {F::cos, mpfr_cos},
      {F::tan, mpfr_tan},          {F::asin, mpfr_asin},        {F::acos, mpfr_acos},
      {F::atan, mpfr_atan},        {F::sinh, mpfr_sinh},        {F::cosh, mpfr_cosh},
      {F::tanh, mpfr_tanh},        {F::asinh, mpfr_asinh},      {F::acosh, mpfr_acosh},
      {F::atanh, mpfr_atanh},      {F::erf, mpfr_erf},          {F::erfc, mpfr_erfc},
      {F::tgamma, mpfr_gamma},     {F::floor, mpfr_rint_floor}, {F::ceil, mpfr_rint_ceil},
      {F::trunc, mpfr_rint_trunc}, {F::round, mpfr_rint_round}, {F::rint, mpfr_rint},
      {F::nearbyint, mpfr_rint}};
  static const std::map<F, int (*)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t)> binary = {
      {F::pow, mpfr_pow},
      {F::atan2, mpfr_atan2},
      {F::hypot, mpfr_hypot},
      {F::fmod, mpfr_fmod},
      {F::remainder, mpfr_remainder},
      {F::fmin, mpfr_min},
      {F::fmax, mpfr_max},
      {F::fdim, mpfr_dim}};
  if (unary.contains(function)) return of(unary.at(function), x);
  if (binary.contains(function)) return of(binary.at(function), x, y);

  const bool regular = x != 0 && std::isfinite(x);
  const auto exponent = regular ? static_cast<double>(mpfr_get_exp(Big(x).get())) : 0;
  const Big out = 0;
  int sign = 0;
  long quotient = 0;
  // clang-format off
  switch (function) {
    case F::rsqrt: return 1 / root(x);
    case F::rcbrt: return 1 / of(mpfr_cbrt, x);
    case F::rhypot: return 1 / length({x, y});
    case F::norm3d: return length({x, y, z});
    case F::rnorm3d: return 1 / length({x, y, z});
    case F::norm4d: return length({x, y, z, y});
    case F::rnorm4d: return 1 / length({x, y, z, y});
    case F::norm: return length({x, y, z, x, y, z});
    case F::rnorm: return 1 / length({x, y, z, x, y, z});
    case F::sinpi: return half_turns(x, false);
    case F::cospi: return half_turns(x, true);
    case F::sincospi: return half_turns(x, !(y < 0));
    case F::sincos: return of(y < 0 ? mpfr_sin : mpfr_cos, x);
    case F::erfcx: return erfcx(x);
    case F::erfinv: return invert(x, false, result);
    case F::erfcinv: return invert(x, true, result);
    case F::normcdf: return of(mpfr_erfc, x * root(0.5) * -1) / 2;
    case F::normcdfinv: return 0 - root(2) * invert(2.0 * x, true, 0 - result / root(2));
    case F::lgamma: return mpfr_lgamma(out.get(), &sign, Big(x).get(), nearest), out;
    case F::j0: return bessel(true, 0, x);
    case F::j1: return bessel(true, 1, x);
    case F::jn: return bessel(true, any_order(y), x);
    case F::y0: return bessel(false, 0, x);
    case F::y1: return bessel(false, 1, x);
    case F::yn: return bessel(false, any_order(y), x);
    case F::cyl_bessel_i0: return modified_bessel(0, x);
    case F::cyl_bessel_i1: return modified_bessel(1, x);
    case F::fma: mpfr_set_prec(out.get(), 4400);  // Exact, so that it is rounded only once.
                 return mpfr_fma(out.get(), Big(x).get(), Big(y).get(), Big(z).get(), nearest), out;
    case F::nextafter: return neighbour(x, y);
    case F::remquo: mpfr_remquo(out.get(), &quotient, Big(x).get(), Big(y).get(), nearest);
                    return static_cast<double>(mpfr_nan_p(out.get()) != 0 ? 0 : quotient % 8);
    case F::frexp: return y < 0 ? x / of(mpfr_exp2, exponent) : Big(exponent);
    case F::ilogb: return regular ? exponent - 1 : (std::isinf(x) ? INT_MAX : INT_MIN);
    case F::logb: return regular ? Big(exponent - 1) : of(mpfr_log, std::fabs(x));
    case F::lround: return of(mpfr_rint_round, within(x, 0x1p30)) + 0;
    case F::llround: return of(mpfr_rint_round, within(x, 0x1p62)) + 0;
    case F::lrint: return of(mpfr_rint, within(x, 0x1p30)) + 0;
    case F::llrint: return of(mpfr_rint, within(x, 0x1p62)) + 0;
    case F::modf: return of(y < 0 ? mpfr_frac : mpfr_rint_trunc, x);
    default: return x * of(mpfr_exp2, any_exponent(y));  // ldexp, scalbn and scalbln
  }
  // clang-format on
}

// In units of the true value's last place. Infinite for a wrong sign, NaN or special value, for
// missing a result that the type can hold, and for misrounding in a case whose bound is 0.5.
template <class Real>
double error_in(const Overload& overload, const Arguments& sample, Real result) {
  using Type = detail::Layout<Real>;
  const auto x = real<Real>(sample.x);
  const Big truth =
      true_value(overload.function, x, real<Real>(sample.y), real<Real>(sample.z), result);
  const auto best = static_cast<Real>(detail::is_float<Real> ? mpfr_get_flt(truth.get(), nearest)
                                                             : truth.rounded());
  const bool is_best = detail::to_bits(result) == detail::to_bits(detail::with_one_nan(best));
  if (overload.bound == 0.5 || mpfr_regular_p(truth.get()) == 0) return is_best ? 0 : infinity;
  const double least = least_size(overload.function, x, std::abs(any_order(real<Real>(sample.y))));
  if (std::isnan(result) || (least == 0 && std::signbit(result) != std::signbit(best)))
    return infinity;
  if (is_best && std::isinf(result)) return 0;

  const Big value =
      std::isinf(result) ? of(mpfr_exp2, Type::bias + 1) * std::copysign(1.0, result) : Big(result);
  const auto exponent =
      std::max<long>(mpfr_get_exp(truth.get()), least > 0 ? std::ilogb(least) + 1 : 2 - Type::bias);
  const Big ulp = of(mpfr_exp2, static_cast<double>(exponent - Type::digits));
  const double error = std::fabs(((value - truth) / ulp).rounded());
  return !is_best && mpfr_cmp_d(truth.get(), best) == 0 ? infinity : error;
}

template <class Real>
bool keeps_bound(const Overload& overload, std::size_t count) {
  const std::vector<Arguments> samples = test_samples(overload, count);
  const Results results = evaluate_on_cpu(overload, samples);
  double largest = 0;
  std::size_t where = 0;
  for (std::size_t index = 0; index < samples.size() && !std::isnan(largest); ++index) {
    const double error = error_in(overload, samples[index], real<Real>(results[index]));
    if (error <= largest) continue;
    largest = error;
    where = index;
  }
  const bool kept = largest <= overload.bound;
  std::printf("%-20s %.3f ULP%s: %a at %a, %a, %a\n", overload.name.c_str(), largest,
              kept ? "" : ", too large", real<Real>(results[where]), real<Real>(samples[where].x),
              real<Real>(samples[where].y), real<Real>(samples[where].z));
  return kept;
}

int run(std::size_t count, std::set<std::string> names) {
  const std::set<std::string> chosen = names;
  bool all = true;
  for (const Overload& overload : all_overloads()) {
    if (!chosen.empty() && !chosen.contains(overload.bare_name())) continue;
    names.erase(overload.bare_name());
    all &= overload.single ? keeps_bound<float>(overload, count)
                           : keeps_bound<double>(overload, count);
  }
  for (const std::string& name : names)
    std::fprintf(stderr, "No such function: %s\n", name.c_str());
  return names.empty() ? (all ? 0 : 1) : 2;
}

}  // namespace
}  // namespace samebrot::cmath_test

int main(int argc, char** argv) {
  return samebrot::cmath_test::run(argc > 1 ? std::strtoul(argv[1], nullptr, 10) : 2000,
                                   {argv + std::min(argc, 2), argv + argc});
}
