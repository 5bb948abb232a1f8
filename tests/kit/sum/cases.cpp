#include "cases.hpp"

#include <fmt/format.h>
#include <gmp.h>

#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>

namespace samebrot::sum_test {
namespace {

template <class Real>
using Limits = std::numeric_limits<Real>;
template <class Real>
constexpr int least_exponent = Limits<Real>::min_exponent - Limits<Real>::digits;

/// Shares nothing with the code under test: frexp takes the terms apart, and GMP adds them.
template <class Real>
Real exact_sum(const std::vector<Real>& terms) {
  constexpr int digits = Limits<Real>::digits;
  mpz_t total;
  mpz_t part;
  mpz_inits(total, part, nullptr);
  for (const Real term : terms) {
    int exponent = 0;
    mpz_set_d(part, std::ldexp(std::frexp(term, &exponent), digits));
    mpz_mul_2exp(part, part, exponent - least_exponent<Real>);
    mpz_add(total, total, part);
  }
  const Real sign = mpz_sgn(total) < 0 ? -1 : 1;
  mpz_abs(total, total);
  // The unit is 2^-digits of the smallest subnormal.
  const int dropped = std::max(static_cast<int>(mpz_sizeinbase(total, 2)) - digits, digits);
  mpz_tdiv_q_2exp(part, total, dropped);
  const bool is_tie = mpz_scan1(total, 0) == static_cast<mp_bitcnt_t>(dropped - 1);
  if (mpz_tstbit(total, dropped - 1) != 0 && (!is_tie || mpz_tstbit(part, 0) != 0)) {
    mpz_add_ui(part, part, 1);
  }
  const auto significand = static_cast<Real>(mpz_get_d(part));
  mpz_clears(total, part, nullptr);
  return sign * std::ldexp(significand, dropped - digits + least_exponent<Real>);
}

template <class Real>
class Draws {
 public:
  int between(int low, int high) { return low + static_cast<int>(engine_() % (high - low + 1)); }
  int exponent() { return between(least_exponent<Real>, Limits<Real>::max_exponent - 1); }
  Real sign() { return between(0, 1) == 0 ? -1 : 1; }

  /// Often with all bits set, or one, which makes long carries.
  Real near(int exponent, int spread) {
    const std::uint64_t choices[] = {engine_(), engine_(), ~std::uint64_t{0}, 0};
    const std::uint64_t fraction = choices[between(0, 3)] >> (65 - Limits<Real>::digits);
    const Real significand = 1 + static_cast<Real>(fraction) * Limits<Real>::epsilon();
    const int power = std::max(exponent - between(0, spread), least_exponent<Real>);
    return sign() * std::ldexp(significand, power);
  }

  std::vector<Real> array(unsigned longest, int exponent, int spread) {
    std::vector<Real> terms(between(1, static_cast<int>(longest)));
    for (Real& term : terms) term = near(exponent, spread);
    return terms;
  }

  /// `kept`, hidden among terms of every size that cancel.
  std::vector<Real> hide(std::vector<Real> kept, unsigned longest) {
    constexpr int largest = Limits<Real>::max_exponent - 1;
    for (const Real term : array(longest / 2, largest, largest - least_exponent<Real>)) {
      kept.insert(kept.end(), {term, -term});
    }
    for (std::size_t index = 1; index < kept.size(); ++index) {
      std::swap(kept[index], kept[engine_() % (index + 1)]);
    }
    return kept;
  }

 private:
  std::mt19937_64 engine_{20};
};

}  // namespace

template <class Real>
std::vector<Case<Real>> edge_cases() {
  constexpr Real zero = 0;
  constexpr Real infinity = Limits<Real>::infinity();
  constexpr Real nan = Limits<Real>::quiet_NaN();
  constexpr Real most = Limits<Real>::max();
  constexpr Real least = Limits<Real>::denorm_min();
  constexpr Real normal = Limits<Real>::min();
  constexpr Real ulp = Limits<Real>::epsilon();
  const Real half_top_ulp = std::ldexp(ulp, Limits<Real>::max_exponent - 2);
  return {{"nothing", {}, zero},
          {"negative zeros", {-zero, -zero}, -zero},
          {"mixed zeros", {-zero, zero, -zero}, zero},
          {"cancelled", {-zero, -1, 1, -zero}, zero},
          {"cancelled subnormals", {-zero, -least, least}, zero},
          {"infinity", {1, infinity, -most, -most, infinity}, infinity},
          {"negative infinity", {most, most, -infinity}, -infinity},
          {"both infinities", {infinity, 1, -infinity}, nan},
          {"NaN", {1, -Limits<Real>::signaling_NaN(), infinity}, nan},
          {"subnormals", {least, least, least}, 3 * least},
          {"just subnormal", {-normal, least}, least - normal},
          {"overflow on the way", {most, most, most, -most, -most}, most},
          {"overflow", {-most, -most}, -infinity},
          {"tie with infinity", {most, half_top_ulp}, infinity},
          {"below that tie", {most, half_top_ulp, -least}, most},
          {"tie down to even", {1, ulp / 2}, 1},
          {"tie up to even", {-1, -ulp, -ulp / 2}, -1 - 2 * ulp},
          {"above a tie", {1, ulp / 2, least}, 1 + ulp},
          {"the whole range", {most, least, -most}, least}};
}

template <class Real>
std::vector<Case<Real>> random_cases(int each, unsigned longest) {
  Draws<Real> draws;
  std::vector<Case<Real>> cases;
  for (int round = 0; round < each; ++round) {
    const auto add = [&](const char* sort, const std::vector<Real>& terms) {
      cases.push_back({fmt::format("{} {}", sort, round), terms, exact_sum(terms)});
    };
    const int exponent = draws.exponent();
    add("narrow", draws.array(longest, exponent, 3));
    add("wide", draws.array(longest, exponent, 100));
    add("tiny", draws.array(longest, Limits<Real>::min_exponent, Limits<Real>::digits));
    add("huge", draws.array(longest, Limits<Real>::max_exponent - 1, 8));
    add("hidden", draws.hide(draws.array(3, exponent, 60), longest));
    const Real large = draws.near(exponent, 0);
    const Real half_ulp = std::ldexp(draws.sign(), exponent - Limits<Real>::digits);
    add("tie", draws.hide({large, half_ulp}, longest));
    const Real nudge = draws.near(exponent - Limits<Real>::digits - 1, 200);
    add("near tie", draws.hide({large, half_ulp, nudge}, longest));
  }
  return cases;
}

std::string exact_text(float x) { return fmt::format("{:08x}", std::bit_cast<std::uint32_t>(x)); }
std::string exact_text(double x) { return fmt::format("{:016x}", std::bit_cast<std::uint64_t>(x)); }

template std::vector<Case<float>> edge_cases();
template std::vector<Case<double>> edge_cases();
template std::vector<Case<float>> random_cases(int, unsigned);
template std::vector<Case<double>> random_cases(int, unsigned);

}  // namespace samebrot::sum_test
