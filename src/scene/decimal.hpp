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
Decimal parse_decimal(std::string_view text, std::string_view key);

}  // namespace samebrot
