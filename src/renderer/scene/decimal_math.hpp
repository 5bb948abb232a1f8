// Arithmetic on decimals of any length. The work grows with the gap between two exponents, so
// check the range of a user's numbers first.
#pragma once

#include <cstdint>
#include <string>

#include "scene/decimal.hpp"

namespace samebrot {

/// The shortest decimal that reads back as the finite `value`.
Decimal to_decimal(double value);
/// The n for which 10^(n-1) <= |number| < 10^n.
inline std::int64_t order_of(const Decimal& number) {
  return static_cast<std::int64_t>(number.digits.size()) + number.exponent;
}

// These are exact.
Decimal operator-(Decimal number);
Decimal operator+(const Decimal& a, const Decimal& b);
Decimal operator-(const Decimal& a, const Decimal& b);
Decimal operator*(const Decimal& a, const Decimal& b);

/// a / b, cut toward zero to a multiple of 10^exponent. `b` is not 0.
Decimal quotient(const Decimal& a, const Decimal& b, std::int64_t exponent);
/// The nearest multiple of 10^exponent, halves away from zero.
Decimal rounded_at(const Decimal& number, std::int64_t exponent);
Decimal rounded_to_digits(const Decimal& number, std::int64_t digits);

/// As people write it: -0.75, 1500, 1.5e10 or 2e-30.
std::string to_text(const Decimal& number);

}  // namespace samebrot
