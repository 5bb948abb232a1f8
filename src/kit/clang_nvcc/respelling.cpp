#include "respelling.hpp"

#include <algorithm>
#include <functional>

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

// `tokens` stand after the keyword. Without a colon there are no operands, and so no escapes.
std::vector<const char*> lone_percents_of_asm(CxxTokens tokens) {
  std::vector<const char*> places;
  int depth = 0;
  for (auto token = tokens.next(); !token.empty() && token != ";"; token = tokens.next()) {
    if (token == "(") ++depth;
    if (token == ")" && --depth == 0) break;
    if (token.starts_with(':') && depth == 1) return places;
    if (depth == 1 && (token.starts_with('"') || token.starts_with("R\""))) {
      find_lone_percents(token, places);
    }
  }
  return {};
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

// Where the line that holds `at` starts. A backslash joins two lines.
std::size_t start_of_line(std::string_view text, std::size_t at) {
  while ((at = text.rfind('\n', at)) != nowhere) {
    const std::string_view before = text.substr(0, at);
    if (!before.ends_with('\\') && !before.ends_with("\\\r")) return at + 1;
    --at;
  }
  return 0;
}

bool directive_ends_between(std::string_view text, std::string_view first,
                            std::string_view second) {
  const auto line_of = [&](std::string_view token) {
    return start_of_line(text, static_cast<std::size_t>(token.data() - text.data()));
  };
  return line_of(first) != line_of(second) && CxxTokens(text.substr(line_of(first))).next() == "#";
}

}  // namespace

std::string respelled(std::string source, const Rewrites& rewrites) {
  const std::string original = source;
  const auto place = [&](const char* letter) {
    return source.begin() + (letter - original.data());
  };
  const auto close_up = [&](std::string_view pair, std::string_view third) {
    if (!rewrites.contains(Rewrite::spaced_launch)) return;
    if (directive_ends_between(original, pair, third)) return;
    std::rotate(place(pair.data()) + 2, place(third.data()), place(third.data()) + 1);
  };
  const auto blank = [&](std::string_view word) {
    if (!rewrites.contains(Rewrite::device_beside_shared)) return;
    std::fill_n(place(word.data()), word.size(), ' ');
  };

  std::vector<const char*> percents;
  bool is_in_launch = false;
  std::string_view earlier;
  std::string_view last;
  CxxTokens tokens(original);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (token == "<" && last == "<<" && earlier != "operator") {
      close_up(last, token);
      is_in_launch = true;
    } else if (token == ">" && last == ">>" && is_in_launch) {
      close_up(last, token);
    } else if (token == "<<<" || token == ";") {
      is_in_launch = token != ";";
    } else if (token == "asm" || token == "__asm" || token == "__asm__") {
      const auto found = lone_percents_of_asm(tokens);
      percents.insert(percents.end(), found.begin(), found.end());
    } else if (token == "__shared__" && last == "__device__" && share_a_line(last, token)) {
      blank(last);
    } else if (token == "__device__" && last == "__shared__" && share_a_line(last, token)) {
      blank(token);
    } else if (token == "__attribute__") {
      const auto at = static_cast<std::size_t>(&token.front() - original.data());
      blank(expanded_device_beside_shared(std::string_view(original).substr(at)));
    }
    earlier = last;
    last = token;
  }
  if (!rewrites.contains(Rewrite::lone_percent)) return source;
  // From the end, so that the earlier places stay where they are.
  std::sort(percents.begin(), percents.end(), std::greater<>());
  for (const char* percent : percents) source.insert(place(percent), '%');
  return source;
}

}  // namespace samebrot::clang_nvcc
