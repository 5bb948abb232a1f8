// Decimal numbers of any length, as scenes hold them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace samebrot {

/// The value digits * 10^exponent. `digits` has no leading or trailing zero, and is empty for 0.
struct Decimal {
  bool negative = false;
  std::string digits;
  std::int64_t exponent = 0;
};

/// Throws InputError naming `key` unless `text` is a decimal number, with or without an exponent.
/// A magnitude under 1e-1300000, which no orbit's bits can hold, is read as 0.
Decimal parse_decimal(std::string_view text, std::string_view key);

/// Whether |a| < |b|.
bool magnitude_below(const Decimal& a, const Decimal& b);

/// The nearest double, in any locale.
double to_double(const Decimal& number);

/// As parse_decimal, and throws unless the number lies from `least` to `most`, compared exactly.
Decimal parse_in_range(std::string_view text, std::string_view key, std::string_view least,
                       std::string_view most);

/// As parse_in_range, for a whole number such as 10000 or 1e10. The range lies within 0 to 1e19.
std::uint64_t parse_whole(std::string_view text, std::string_view key, std::string_view least,
                          std::string_view most);

}  // namespace samebrot
