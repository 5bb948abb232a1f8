// Imagina's text locations (.imt), whose numbers are hexadecimal.
#include <fmt/format.h>
#include <gmpxx.h>

#include <cstdint>

#include "scene/decimal.hpp"
#include "scene/import.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// Twice what the deepest zoom needs.
constexpr std::size_t max_hex_digits = 2'000'000;

struct HexNumber {
  mpf_class value;
  /// How many decimal digits hold all that was written, with some to spare.
  std::size_t decimal_digits = 0;
};

/// Reads the form -1.8c@-05, in which a decimal exponent counts powers of 16.
HexNumber parse_hex(std::string_view text, std::string_view key) {
  std::string_view rest = text;
  std::string_view mantissa = take_until(rest, '@');
  const bool has_exponent = mantissa.size() < text.size();
  const bool negative = mantissa.starts_with('-');
  if (negative || mantissa.starts_with('+')) mantissa.remove_prefix(1);
  std::string digits(take_until(mantissa, '.'));
  const std::string_view fraction = mantissa;
  digits += fraction;
  if (digits.empty() || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos) {
    throw InputError(
        fmt::format("{}: {} is not one of Imagina's hexadecimal numbers, such as 1.8c@-05", key,
                    excerpt(text)));
  }
  if (digits.size() > max_hex_digits) {
    throw InputError(fmt::format("{}: a number may have {} digits", key, max_hex_digits));
  }
  const auto exponent = static_cast<std::int64_t>(
      has_exponent ? to_double(parse_in_range(rest, key, "-2e6", "2e6")) : 0);

  // GMP would take its point from the locale, so it is given none.
  const std::string whole = fmt::format("{}{}@{}", negative ? "-" : "", digits,
                                        exponent - static_cast<std::int64_t>(fraction.size()));
  const std::size_t decimal_digits = digits.size() * 5 / 4 + 20;
  constexpr int hexadecimal_with_decimal_exponent = -16;
  return {mpf_class(whole, static_cast<mp_bitcnt_t>(4 * decimal_digits),
                    hexadecimal_with_decimal_exponent),
          decimal_digits};
}

std::string decimal_text(const HexNumber& number) {
  mp_exp_t order = 0;
  std::string text = number.value.get_str(order, 10, number.decimal_digits);
  if (text.empty()) return "0";
  const std::size_t first = text.starts_with('-') ? 1 : 0;
  if (order == 0) return text.insert(first, "0.");
  if (text.size() > first + 1) text.insert(first + 1, ".");
  return order == 1 ? text : fmt::format("{}e{}", text, order - 1);
}

/// `Size` is half the view's height.
std::string zoom_from_size(std::string_view text) {
  HexNumber number = parse_hex(text, "Size");
  if (number.value <= 0) throw InputError(fmt::format("Size: {} is not above 0", excerpt(text)));
  number.value = 2 / number.value;
  return decimal_text(number);
}

}  // namespace

bool is_imagina(std::string_view text, const Document& document) {
  if (document.find("Zoom") != nullptr) return false;
  if (document.find("Size") == nullptr && document.find("Formula") == nullptr) return false;
  while (!text.empty()) {
    std::string_view line = take_until(text, '\n');
    if (lowercase(trim(take_until(line, ':'))) == "location" && trim(line).empty()) return true;
  }
  return false;
}

LoadedScene read_imagina(const Document& document) {
  Import file(document);
  const Entry* formula = document.find("Formula");
  file.refuse_formula_if(formula != nullptr && lowercase(formula->value) != "mandelbrot",
                         "Formula");

  const auto convert = [&](const char* key, const char* our_key, const auto& to_decimal) {
    const Entry* entry = document.find(key);
    if (entry == nullptr) {
      throw InputError(
          fmt::format("{} is an Imagina location that lacks {}", document.origin, key));
    }
    document.read(*entry, [&](std::string_view text) {
      set_scene_value(file.scene, our_key, to_decimal(text));
    });
  };
  convert("Re", "re", [](std::string_view text) { return decimal_text(parse_hex(text, "Re")); });
  convert("Im", "im", [](std::string_view text) { return decimal_text(parse_hex(text, "Im")); });
  convert("Size", "zoom", zoom_from_size);
  file.copy("Iterations", "iterations");

  file.warn_of_other_keys("Imagina", "formula,re,im,size,iterations");
  return file.finish();
}

}  // namespace samebrot
