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

std::string signature_or_outline(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const auto references =
      std::ranges::count_if(symbol, [](char c) { return c == 'S' || c == 'T'; });
  const auto signature = references <= max_back_references ? demangle(symbol) : std::nullopt;
  if (signature && signature->size() <= max_signature_length) return *signature;
  return outline(symbol).value_or(signature.value_or(symbol));
}

}  // namespace

std::string without_file_mark(std::string_view symbol) {
  // nvcc: this prefix, a length, and that many letters between two underscores.
  constexpr std::string_view prefix = "__nv_static_";
  if (symbol.starts_with(prefix)) {
    std::size_t length = 0;
    const char* const last = symbol.data() + symbol.size();
    const auto [end, error] = std::from_chars(symbol.data() + prefix.size(), last, length);
    const std::string_view rest(end, last);
    if (error == std::errc{} && length < rest.size() && rest.size() - length > 2)
      return std::string(rest.substr(length + 2));
  }
  // clang: one of these words, and a hash.
  for (const std::string_view word : {"__intern__", "__static__"}) {
    const std::size_t at = symbol.rfind(word);
    if (symbol.starts_with("_Z") && at != symbol.npos &&
        symbol.find_first_not_of("0123456789abcdef", at + word.size()) == symbol.npos) {
      return std::string(symbol.substr(0, at));
    }
  }
  return std::string(symbol);
}

std::string readable_name(const std::string& symbol) {
  const std::string name = signature_or_outline(without_file_mark(symbol));
  // nvcc puts a file's own variables in a namespace whose name is a hash.
  const std::size_t scope = name.starts_with("_INTERNAL_") ? name.find("::") : name.npos;
  return scope == name.npos ? name : name.substr(scope + 2);
}

}  // namespace samebrot::ptx
