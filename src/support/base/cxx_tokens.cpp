#include "base/cxx_tokens.hpp"

#include <algorithm>
#include <string>

namespace samebrot {

bool is_cxx_letter(char character) {
  return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
         character == '_';
}

bool is_cxx_digit(char character) { return character >= '0' && character <= '9'; }

std::string_view CxxTokens::next() {
  starts_line_ = at_ == 0 || text_[at_ - 1] == '\n';
  if (at_ == 0 && text_.starts_with(byte_order_mark)) at_ = byte_order_mark.size();
  skip_gap();
  const std::size_t start = at_;
  if (at_ < text_.size()) skip_token();
  return text_.substr(start, at_ - start);
}

char CxxTokens::peek(std::size_t ahead) const {
  return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\0';
}

void CxxTokens::skip_past(std::string_view end, std::size_t from) {
  const std::size_t found = text_.find(end, from);
  at_ = found == std::string_view::npos ? text_.size() : found + end.size();
}

// A line's end stops a quote too: `#error don't` has no second one.
void CxxTokens::skip_in_line_past(char end) {
  for (++at_; at_ < text_.size() && peek() != end && peek() != '\n'; ++at_) {
    if (peek() == '\\') at_ += peek(1) == '\r' ? 2 : 1;
  }
  at_ = std::min(at_ + 1, text_.size());
}

void CxxTokens::skip_gap() {
  while (at_ < text_.size()) {
    const char letter = peek();
    if (letter == '/' && peek(1) == '/') {
      skip_in_line_past('\n');
      starts_line_ = true;
    } else if (letter == '/' && peek(1) == '*') {
      skip_past("*/", at_ + 2);
    } else if (letter == '\\') {
      at_ += peek(1) == '\r' ? 2 : 1;
      if (peek() == '\n') ++at_;
    } else if (letter == ' ' || (letter >= '\t' && letter <= '\r')) {
      starts_line_ = starts_line_ || letter == '\n';
      ++at_;
    } else {
      return;
    }
  }
}

void CxxTokens::skip_word() {
  const std::size_t start = at_;
  const bool is_number = is_cxx_digit(peek());
  while (is_cxx_letter(peek()) || is_cxx_digit(peek()) || (is_number && peek() == '\'')) ++at_;
  if (peek() != '"') return;
  const std::string_view word = text_.substr(start, at_ - start);
  if (word != "R" && word != "LR" && word != "uR" && word != "UR" && word != "u8R") return;
  const std::string_view delimiter = text_.substr(at_ + 1, text_.find('(', at_) - at_ - 1);
  skip_past(std::string(")").append(delimiter).append("\""), at_);
}

void CxxTokens::skip_token() {
  const char letter = peek();
  const std::string_view pair = text_.substr(at_, 2);
  if (is_cxx_letter(letter) || is_cxx_digit(letter)) {
    skip_word();
  } else if (letter == '"' || letter == '\'') {
    skip_in_line_past(letter);
  } else if (pair == "<<" || pair == ">>") {
    at_ += peek(2) == letter ? 3 : 2;
  } else {
    at_ += pair == "::" || pair == "->" || pair == "--" ? 2 : 1;
  }
}

std::vector<std::string_view> cxx_tokens_of(std::string_view text) {
  std::vector<std::string_view> all;
  CxxTokens tokens(text);
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) all.push_back(token);
  return all;
}

std::vector<std::vector<std::string_view>> cxx_directives_of(std::string_view text) {
  std::vector<std::vector<std::string_view>> directives;
  CxxTokens tokens(text);
  bool is_in_directive = false;
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    if (tokens.starts_line()) {
      is_in_directive = token == "#";
      if (is_in_directive) directives.emplace_back();
    } else if (is_in_directive) {
      directives.back().push_back(token);
    }
  }
  std::erase_if(directives, [](const auto& directive) { return directive.empty(); });
  return directives;
}

}  // namespace samebrot
