#include "respelling.hpp"

#include <algorithm>
#include <functional>

#include "text.hpp"

namespace samebrot::clang_nvcc {
namespace {

constexpr std::size_t nowhere = std::string_view::npos;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_letter(char letter) {
  return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || letter == '_';
}

// Reads as much of C++ as it takes to tell code from comments and literals.
class Tokens {
 public:
  explicit Tokens(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next() {
    skip_gap();
    const std::size_t start = at_;
    if (at_ < text_.size()) skip_token();
    return text_.substr(start, at_ - start);
  }

 private:
  char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
  }

  void skip_past(std::string_view end, std::size_t from) {
    const std::size_t found = text_.find(end, from);
    at_ = found == nowhere ? text_.size() : found + end.size();
  }

  // A line's end stops a quote too: `#error don't` has no second one.
  void skip_in_line_past(char end) {
    for (++at_; at_ < text_.size() && peek() != end && peek() != '\n'; ++at_) {
      if (peek() == '\\') at_ += peek(1) == '\r' ? 2 : 1;
    }
    at_ = std::min(at_ + 1, text_.size());
  }

  void skip_gap() {
    while (at_ < text_.size()) {
      const char letter = peek();
      if (letter == '/' && peek(1) == '/') {
        skip_in_line_past('\n');
      } else if (letter == '/' && peek(1) == '*') {
        skip_past("*/", at_ + 2);
      } else if (letter == ' ' || letter == '\\' || (letter >= '\t' && letter <= '\r')) {
        ++at_;
      } else {
        return;
      }
    }
  }

  void skip_word() {
    const std::size_t start = at_;
    const bool is_number = is_digit(peek());
    while (is_letter(peek()) || is_digit(peek()) || (is_number && peek() == '\'')) ++at_;
    if (peek() != '"') return;
    if (!is_one_of(text_.substr(start, at_ - start), {"R", "LR", "uR", "UR", "u8R"})) return;
    const std::string_view delimiter = text_.substr(at_ + 1, text_.find('(', at_) - at_ - 1);
    skip_past(std::string(")").append(delimiter).append("\""), at_);
  }

  void skip_token() {
    const char letter = peek();
    if (is_letter(letter) || is_digit(letter)) {
      skip_word();
    } else if (letter == '"' || letter == '\'') {
      skip_in_line_past(letter);
    } else if ((letter == '<' || letter == '>') && peek(1) == letter) {
      at_ += peek(2) == letter ? 3 : 2;
    } else {
      ++at_;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

// Appends the place of each % that starts a register's name. %0, %n0 and %c[name] are operands.
void find_lone_percents(std::string_view literal, std::vector<const char*>& places) {
  for (std::size_t at = literal.find('%'); at != nowhere && at + 2 < literal.size();
       at = literal.find('%', at + 2)) {
    const char second = literal[at + 2];
    if (is_letter(literal[at + 1]) && !is_digit(second) && second != '[' && second != '"') {
      places.push_back(&literal[at]);
    }
  }
}

// `tokens` stand after the keyword. Without a colon there are no operands, and so no escapes.
std::vector<const char*> lone_percents_of_asm(Tokens tokens) {
  std::vector<const char*> places;
  int depth = 0;
  for (auto token = tokens.next(); !token.empty() && token != ";"; token = tokens.next()) {
    if (token == "(") ++depth;
    if (token == ")" && --depth == 0) break;
    if (token == ":" && depth == 1) return places;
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
  return line_of(first) != line_of(second) && Tokens(text.substr(line_of(first))).next() == "#";
}

}  // namespace

std::string respelled(std::string source) {
  const std::string original = source;
  const auto place = [&](const char* letter) {
    return source.begin() + (letter - original.data());
  };
  const auto close_up = [&](std::string_view pair, std::string_view third) {
    if (directive_ends_between(original, pair, third)) return;
    std::rotate(place(pair.data()) + 2, place(third.data()), place(third.data()) + 1);
  };
  const auto blank = [&](std::string_view word) {
    std::fill_n(place(word.data()), word.size(), ' ');
  };

  std::vector<const char*> percents;
  bool is_in_launch = false;
  std::string_view earlier;
  std::string_view last;
  Tokens tokens(original);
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
  // From the end, so that the earlier places stay where they are.
  std::sort(percents.begin(), percents.end(), std::greater<>());
  for (const char* percent : percents) source.insert(place(percent), '%');
  return source;
}

std::vector<std::string_view> tokens_of(std::string_view source) {
  std::vector<std::string_view> all;
  Tokens tokens(source);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) all.push_back(token);
  return all;
}

}  // namespace samebrot::clang_nvcc
