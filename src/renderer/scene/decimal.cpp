// Decimal numbers of any length, as scenes hold them.
#include "scene/decimal.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "samebrot/error.hpp"
#include "scene/decimal_math.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

constexpr std::int64_t smallest_order = -1'300'000;
/// Written exponents saturate here, far beyond every limit and far from overflow.
constexpr std::int64_t largest_exponent = 1'000'000'000'000'000;

/// Removes a sign from `text`, and says whether it was a minus.
bool take_sign(std::string_view& text) {
  const bool negative = text.starts_with('-');
  if (negative || text.starts_with('+')) text.remove_prefix(1);
  return negative;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

bool below(const Decimal& a, const Decimal& b) {
  if (a.negative != b.negative) return a.negative;
  return a.negative ? magnitude_below(b, a) : magnitude_below(a, b);
}

}  // namespace

Decimal parse_decimal(std::string_view text, std::string_view key) {
  std::string_view rest = text;
  Decimal number;
  number.negative = take_sign(rest);
  number.digits = take_digits(rest);
  if (rest.starts_with('.')) {
    rest.remove_prefix(1);
    const std::string_view fraction = take_digits(rest);
    number.digits += fraction;
    number.exponent = -static_cast<std::int64_t>(fraction.size());
  }
  bool complete = !number.digits.empty();
  if (rest.starts_with('e') || rest.starts_with('E')) {
    rest.remove_prefix(1);
    const bool negative = take_sign(rest);
    const std::string_view digits = take_digits(rest);
    complete = complete && !digits.empty();
    std::int64_t power = 0;
    for (const char digit : digits) power = std::min(power * 10 + (digit - '0'), largest_exponent);
    number.exponent += negative ? -power : power;
  }
  if (!complete || !rest.empty()) {
    throw InputError(
        fmt::format("{}: {} is not a number such as 12, -0.75 or 1.5e10", key, excerpt(text)));
  }

  const std::size_t last = number.digits.find_last_not_of('0');
  if (last == std::string::npos) return {};
  number.exponent += static_cast<std::int64_t>(number.digits.size() - last - 1);
  number.digits.erase(last + 1);
  number.digits.erase(0, number.digits.find_first_not_of('0'));
  if (order_of(number) <= smallest_order) return {};
  return number;
}

bool magnitude_below(const Decimal& a, const Decimal& b) {
  if (a.digits.empty() || b.digits.empty()) return !b.digits.empty();
  return order_of(a) != order_of(b) ? order_of(a) < order_of(b) : a.digits < b.digits;
}

double to_double(const Decimal& number) {
  // Without a decimal point, the locale has no say.
  constexpr std::int64_t beyond_double = 400;
  const std::int64_t excess =
      order_of(number) - std::clamp(order_of(number), -beyond_double, beyond_double);
  const std::string text = fmt::format("0{}e{}", number.digits, number.exponent - excess);
  const double magnitude = std::strtod(text.c_str(), nullptr);
  return number.negative && magnitude != 0 ? -magnitude : magnitude;
}

Decimal parse_in_range(std::string_view text, std::string_view key, std::string_view least,
                       std::string_view most) {
  Decimal number = parse_decimal(text, key);
  if (below(number, parse_decimal(least, key)) || below(parse_decimal(most, key), number)) {
    throw InputError(
        fmt::format("{}: {} is outside the range {} to {}", key, excerpt(text), least, most));
  }
  return number;
}

std::uint64_t parse_whole(std::string_view text, std::string_view key, std::string_view least,
                          std::string_view most) {
  const Decimal number = parse_in_range(text, key, least, most);
  if (number.exponent < 0) {
    throw InputError(fmt::format("{}: {} is not a whole number", key, excerpt(text)));
  }
  std::uint64_t value = 0;
  for (const char digit : number.digits) value = value * 10 + static_cast<unsigned>(digit - '0');
  for (std::int64_t power = 0; power < number.exponent; ++power) value *= 10;
  return value;
}

}  // namespace samebrot
