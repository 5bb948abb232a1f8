// Chooses between a symbol's whole signature and an outline of it.
#include "ptx/symbol.hpp"

#include <algorithm>
#include <charconv>
#include <string_view>

namespace samebrot::ptx {
namespace {

constexpr std::size_t max_signature_length = 200;
// Each back-reference, which begins with S or T, can double the length of the signature.
constexpr std::ptrdiff_t max_back_references = 32;

// A mangled name begins with its scopes, each as a length and that many letters.
std::optional<std::string> outline(std::string_view symbol) {
  const bool is_nested = symbol.starts_with("_ZN");
  symbol.remove_prefix(std::min(symbol.find_first_not_of("NKL", 2), symbol.size()));
  std::string name;
  for (;;) {
    if (symbol.starts_with('L')) symbol.remove_prefix(1);
    std::size_t length = 0;
    const auto [end, error] = std::from_chars(symbol.data(), symbol.data() + symbol.size(), length);
    const auto digits = static_cast<std::size_t>(end - symbol.data());
    if (error != std::errc{} || length > symbol.size() - digits) break;
    const std::string_view scope = symbol.substr(digits, length);
    if (!name.empty()) name += "::";
    name += scope.starts_with("_GLOBAL__N") ? "(anonymous namespace)" : scope;
    symbol.remove_prefix(digits + length);
    if (!is_nested) break;
  }
  if (name.empty()) return std::nullopt;
  return name + (symbol.starts_with('I') ? "<...>" : "");
}

}  // namespace

std::string readable_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const auto references =
      std::ranges::count_if(symbol, [](char c) { return c == 'S' || c == 'T'; });
  const auto signature = references <= max_back_references ? demangle(symbol) : std::nullopt;
  if (signature && signature->size() <= max_signature_length) return *signature;
  return outline(symbol).value_or(signature.value_or(symbol));
}

}  // namespace samebrot::ptx
