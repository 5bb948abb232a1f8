#include "plan/fixed_point.hpp"

#include <cstdlib>

namespace samebrot {
namespace {

using fractal::Wide;

struct Fraction {
  mpz_class numerator, denominator;
};

Fraction to_fraction(const Decimal& number) {
  mpz_class digits(number.digits, 10);
  if (number.negative) digits = -digits;
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, static_cast<std::uint32_t>(std::abs(number.exponent)));
  return number.exponent > 0 ? Fraction{digits * power, 1} : Fraction{digits, power};
}

std::uint32_t bit_length(const mpz_class& value) {
  return static_cast<std::uint32_t>(mpz_sizeinbase(value.get_mpz_t(), 2));
}

/// value / 2^bits as a normal real number, cut toward zero.
Wide<double> cut(const mpz_class& value, std::uint32_t bits) {
  if (value == 0) return {};
  long exponent = 0;
  const double half = mpz_get_d_2exp(&exponent, value.get_mpz_t());
  return {2 * half, 0, static_cast<std::int32_t>(exponent) - 1 - static_cast<std::int32_t>(bits)};
}

Wide<double> nearest(mpz_class value, std::uint32_t bits) {
  constexpr std::uint32_t first_lost_bit = 54;
  if (bit_length(value) >= first_lost_bit) {
    value += mpz_class(sgn(value)) << (bit_length(value) - first_lost_bit);
  }
  return cut(value, bits);
}

}  // namespace

mpz_class to_fixed_point(const Decimal& number, std::uint32_t bits) {
  // A digit is more than three bits, so this spares a vast power of ten that would give 0.
  const auto magnitude = static_cast<std::int64_t>(number.digits.size()) + number.exponent;
  if (number.digits.empty() || -magnitude > std::int64_t{bits} / 3) return {};
  const Fraction fraction = to_fraction(number);
  return (fraction.numerator << bits) / fraction.denominator;
}

Wide<double> to_wide(const mpz_class& x, const mpz_class& y, std::uint32_t bits) {
  const Wide<double> imaginary = cut(y, bits);
  return cut(x, bits) + Wide<double>{0, imaginary.x, imaginary.exponent};
}

double nearest_double(const Decimal& number) {
  constexpr std::uint32_t fraction_bits = 1000;
  const Wide<double> value = nearest(to_fixed_point(number, fraction_bits), fraction_bits);
  return value.exponent < -900 ? 0 : fractal::to_plain(value).x;
}

Wide<double> reciprocal(const Decimal& number, std::uint32_t factor) {
  Fraction fraction = to_fraction(number);
  fraction.numerator *= factor;
  const std::uint32_t bits = bit_length(fraction.numerator) + 64;
  return nearest((fraction.denominator << bits) / fraction.numerator, bits);
}

}  // namespace samebrot
