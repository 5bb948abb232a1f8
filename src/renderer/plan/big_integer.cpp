#include "plan/big_integer.hpp"

#include <cstdlib>

namespace samebrot {
namespace {

using fractal::Wide;

struct Fraction {
  BigInteger numerator, denominator;
};

Fraction to_fraction(const Decimal& number) {
  Fraction fraction;
  mpz_set_str(fraction.numerator.get(), number.digits.c_str(), 10);
  if (number.negative) mpz_neg(fraction.numerator.get(), fraction.numerator.get());
  mpz_ui_pow_ui(fraction.denominator.get(), 10,
                static_cast<std::uint32_t>(std::abs(number.exponent)));
  if (number.exponent > 0) {
    mpz_mul(fraction.numerator.get(), fraction.numerator.get(), fraction.denominator.get());
    mpz_set_ui(fraction.denominator.get(), 1);
  }
  return fraction;
}

BigInteger scaled_quotient(const BigInteger& numerator, const BigInteger& denominator,
                           std::uint32_t bits) {
  BigInteger result;
  mpz_mul_2exp(result.get(), numerator.get(), bits);
  mpz_tdiv_q(result.get(), result.get(), denominator.get());
  return result;
}

std::uint32_t bit_length(const BigInteger& value) {
  return static_cast<std::uint32_t>(mpz_sizeinbase(value.get(), 2));
}

/// value / 2^bits as a normal real number, cut toward zero.
Wide<double> cut(const BigInteger& value, std::uint32_t bits) {
  if (mpz_sgn(value.get()) == 0) return {};
  long exponent = 0;
  const double half = mpz_get_d_2exp(&exponent, value.get());
  return {2 * half, 0, static_cast<std::int32_t>(exponent) - 1 - static_cast<std::int32_t>(bits)};
}

Wide<double> nearest(BigInteger value, std::uint32_t bits) {
  constexpr std::uint32_t first_lost_bit = 54;
  if (bit_length(value) >= first_lost_bit) {
    BigInteger half;
    mpz_set_si(half.get(), mpz_sgn(value.get()));
    mpz_mul_2exp(half.get(), half.get(), bit_length(value) - first_lost_bit);
    mpz_add(value.get(), value.get(), half.get());
  }
  return cut(value, bits);
}

}  // namespace

BigInteger to_fixed_point(const Decimal& number, std::uint32_t bits) {
  // A digit is more than three bits, so this spares a vast power of ten that would give 0.
  const auto magnitude = static_cast<std::int64_t>(number.digits.size()) + number.exponent;
  if (number.digits.empty() || -magnitude > std::int64_t{bits} / 3) return {};
  const Fraction fraction = to_fraction(number);
  return scaled_quotient(fraction.numerator, fraction.denominator, bits);
}

Wide<double> to_wide(const BigInteger& x, const BigInteger& y, std::uint32_t bits) {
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
  mpz_mul_ui(fraction.numerator.get(), fraction.numerator.get(), factor);
  const std::uint32_t bits = bit_length(fraction.numerator) + 64;
  return nearest(scaled_quotient(fraction.denominator, fraction.numerator, bits), bits);
}

}  // namespace samebrot
