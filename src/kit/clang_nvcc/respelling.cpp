#include "respelling.hpp"

#include <algorithm>
#include <functional>
#include <map>

#include "base/cxx_tokens.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

// Appends the place of each % that starts a register's name. %0, %n0 and %c[name] are operands.
void find_lone_percents(std::string_view literal, std::vector<const char*>& places) {
  for (std::size_t at = literal.find('%'); at != nowhere && at + 2 < literal.size();
       at = literal.find('%', at + 2)) {
    const char second = literal[at + 2];
    if (is_cxx_letter(literal[at + 1]) && !is_cxx_digit(second) && second != '[' && second != '"') {
      places.push_back(&literal[at]);
    }
  }
}

// The characters that clang misses in an asm statement, each at the place that it belongs before.
using Insertions = std::map<const char*, char, std::greater<>>;

// `tokens` stand after the keyword. Without a colon there are no operands, and so no escapes.
void complete_asm(CxxTokens tokens, const Rewrites& rewrites, Insertions& insertions) {
  std::vector<const char*> percents;
  bool has_operands = false;
  int depth = 0;
  std::string_view last;
  std::string_view before_parenthesis;
  for (auto token = tokens.next(); !token.empty() && token != ";"; token = tokens.next()) {
    if (token == "(" && ++depth == 2) before_parenthesis = last;
    if (token == ")" && --depth == 0) break;
    if (depth == 1 && token.starts_with(':')) has_operands = true;
    const bool is_string = depth == 1 && (token.starts_with('"') || token.starts_with("R\""));
    if (is_string && !has_operands) find_lone_percents(token, percents);
    // In `"r"(a) "r"(b)`, the parenthesis follows a constraint. In `MACRO(a) "r"(b)` it does not.
    const bool follows_operand = has_operands && last == ")" && before_parenthesis.ends_with('"');
    if (is_string && follows_operand && rewrites.contains(Rewrite::operand_comma))
      insertions[token.data()] = ',';
    last = token;
  }
  if (!has_operands || !rewrites.contains(Rewrite::lone_percent)) return;
  for (const char* percent : percents) insertions[percent] = '%';
}

// Otherwise the first may be the end of a macro.
bool share_a_line(std::string_view first, std::string_view second) {
  return std::string_view(&first.front(), &second.front()).find('\n') == nowhere;
}

// The __device__ of such a pair at the start of `text`, as the preprocessor leaves it, or nothing.
std::string_view expanded_device_beside_shared(std::string_view text) {
  const std::string device = "__attribute__((device))";
  const std::string shared = "__attribute__((shared))";
  if (text.starts_with(shared + ' ' + device)) return text.substr(shared.size() + 1, device.size());
  return text.substr(0, text.starts_with(device + ' ' + shared) ? device.size() : 0);
}

}  // namespace

std::string respelled(std::string source, const Rewrites& rewrites) {
  const std::string original = source;
  const auto place = [&](const char* letter) {
    return source.begin() + (letter - original.data());
  };
  CxxTokens tokens(original);
  bool is_in_directive = false;
  const auto close_up = [&](std::string_view pair, std::string_view third) {
    if (!rewrites.contains(Rewrite::spaced_launch)) return;
    if (is_in_directive && tokens.starts_line()) return;
    std::rotate(place(pair.data()) + 2, place(third.data()), place(third.data()) + 1);
  };
  const auto blank = [&](std::string_view word) {
    if (!rewrites.contains(Rewrite::device_beside_shared)) return;
    std::fill_n(place(word.data()), word.size(), ' ');
  };

  Insertions insertions;
  bool is_in_launch = false;
  std::string_view earlier;
  std::string_view last;
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "<" && last == "<<" && earlier != "operator") {
      close_up(last, token);
      is_in_launch = true;
    } else if (token == ">" && last == ">>" && is_in_launch) {
      close_up(last, token);
    } else if (token == "<<<" || token == ";") {
      is_in_launch = token != ";";
    } else if (token == "asm" || token == "__asm" || token == "__asm__") {
      complete_asm(tokens, rewrites, insertions);
    } else if (token == "__shared__" && last == "__device__" && share_a_line(last, token)) {
      blank(last);
    } else if (token == "__device__" && last == "__shared__" && share_a_line(last, token)) {
      blank(token);
    } else if (token == "__attribute__") {
      const auto at = static_cast<std::size_t>(&token.front() - original.data());
      blank(expanded_device_beside_shared(std::string_view(original).substr(at)));
    }
    if (tokens.starts_line()) is_in_directive = token == "#";
    earlier = last;
    last = token;
  }
  // They are sorted from the end, so that the earlier places stay where they are.
  for (const auto& [before, character] : insertions) source.insert(place(before), character);
  return source;
}

}  // namespace samebrot::clang_nvcc
