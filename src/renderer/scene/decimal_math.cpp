#include "scene/decimal_math.hpp"

#include <fmt/format.h>
#include <gmpxx.h>

#include <algorithm>

namespace samebrot {
namespace {

mpz_class power_of_10(std::int64_t exponent) {
  mpz_class power;
  mpz_ui_pow_ui(power.get_mpz_t(), 10, static_cast<std::uint32_t>(exponent));
  return power;
}

/// How many times 10^exponent the number is, cut toward zero.
mpz_class units(const Decimal& number, std::int64_t exponent) {
  if (number.digits.empty() || order_of(number) <= exponent) return {};
  const auto kept = static_cast<std::size_t>(order_of(number) - exponent);
  mpz_class count(number.digits.substr(0, kept), 10);
  if (number.exponent > exponent) count *= power_of_10(number.exponent - exponent);
  if (number.negative) count = -count;
  return count;
}

Decimal from_units(const mpz_class& count, std::int64_t exponent) {
  if (count == 0) return {};
  Decimal number = parse_decimal(count.get_str(), "number");
  number.exponent += exponent;
  return number;
}

}  // namespace

Decimal to_decimal(double value) { return parse_decimal(fmt::to_string(value), "number"); }

Decimal operator-(Decimal number) {
  number.negative = !number.negative && !number.digits.empty();
  return number;
}

Decimal operator+(const Decimal& a, const Decimal& b) {
  const std::int64_t exponent = std::min(a.exponent, b.exponent);
  return from_units(units(a, exponent) + units(b, exponent), exponent);
}

Decimal operator-(const Decimal& a, const Decimal& b) { return a + -b; }

Decimal operator*(const Decimal& a, const Decimal& b) {
  return from_units(units(a, a.exponent) * units(b, b.exponent), a.exponent + b.exponent);
}

Decimal quotient(const Decimal& a, const Decimal& b, std::int64_t exponent) {
  return from_units(units(a, exponent + b.exponent) / units(b, b.exponent), exponent);
}

Decimal rounded_at(const Decimal& number, std::int64_t exponent) {
  if (number.exponent >= exponent) return number;
  return from_units((units(number, exponent - 1) + (number.negative ? -5 : 5)) / 10, exponent);
}

Decimal rounded_to_digits(const Decimal& number, std::int64_t digits) {
  return rounded_at(number, order_of(number) - digits);
}

std::string to_text(const Decimal& number) {
  if (number.digits.empty()) return "0";
  constexpr std::int64_t most_plain_order = 6;
  const std::int64_t order = order_of(number);
  std::string text = number.digits;
  if (order > most_plain_order || order < -most_plain_order) {
    if (text.size() > 1) text.insert(1, 1, '.');
    text += fmt::format("e{}", order - 1);
  } else if (order <= 0) {
    text = fmt::format("0.{:0<{}}{}", "", -order, text);
  } else if (number.exponent >= 0) {
    text.resize(static_cast<std::size_t>(order), '0');
  } else {
    text.insert(static_cast<std::size_t>(order), 1, '.');
  }
  return number.negative ? '-' + text : text;
}

}  // namespace samebrot
