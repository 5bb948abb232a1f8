// PTX's tokens, comments and strings.
#include "ptx/lexer.hpp"

#include <algorithm>
#include <utility>

#include "samebrot/error.hpp"

namespace samebrot::ptx {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16;
constexpr std::size_t max_token_bytes = std::size_t{16} << 20;

bool is_word_character(int c) {
  return (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || (c >= 'A' && c <= 'Z') || c == '.' ||
         c == '_' || c == '%' || c == '$';
}

bool is_octal_digit(int c) { return c >= '0' && c <= '7'; }

}  // namespace

Lexer::Lexer(std::istream& input, std::string origin)
    : input_(input), origin_(std::move(origin)), buffer_(buffer_bytes) {
  if (peek() == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) next_ = 3;
  if ((peek() == 0xFF && peek(1) == 0xFE) || (peek() == 0xFE && peek(1) == 0xFF)) {
    throw InputError(origin_ + ": not PTX: the text is UTF-16; save it as UTF-8");
  }
  advance();
}

void Lexer::advance() {
  skip_space();
  text_.clear();
  token_line_ = line_;
  if (peek() < 0) {
    kind_ = Kind::end;
  } else if (is_word_character(peek())) {
    read_word();
  } else if (peek() == '"') {
    read_string();
  } else {
    kind_ = Kind::symbol;
    text_ = take();
  }
}

void Lexer::fail(std::string_view problem) const {
  throw InputError(origin_ + ":" + std::to_string(token_line_) + ": " + std::string(problem));
}

char Lexer::take() {
  const char character = buffer_[next_++];
  if (character == '\n' || (character == '\r' && peek() != '\n')) ++line_;
  return character;
}

void Lexer::refill() {
  const std::size_t kept = filled_ - next_;
  for (std::size_t i = 0; i < kept; ++i) buffer_[i] = buffer_[next_ + i];
  input_.read(buffer_.data() + kept, static_cast<std::streamsize>(buffer_.size() - kept));
  if (input_.bad()) throw InputError(origin_ + ": cannot be read");
  next_ = 0;
  filled_ = kept + static_cast<std::size_t>(input_.gcount());
}

void Lexer::skip_space() {
  trailing_comment_.clear();
  for (;;) {
    const int c = peek();
    // NVRTC ends its PTX with a NUL, which is often saved with it.
    if (c == ' ' || (c >= '\t' && c <= '\r') || (c == 0 && peek(1) != 0)) {
      take();
    } else if (c == '#' || (c == '/' && peek(1) == '/')) {
      skip_line_comment();
    } else if (c == '/' && peek(1) == '*') {
      skip_block_comment();
    } else {
      return;
    }
  }
}

void Lexer::skip_line_comment() {
  const bool trails_token = line_ == token_line_;
  for (int c = peek(); c >= 0 && c != '\n' && c != '\r'; c = peek()) {
    ++next_;
    if (trails_token && trailing_comment_.size() < max_token_bytes) {
      trailing_comment_ += static_cast<char>(c);
    }
  }
}

void Lexer::skip_block_comment() {
  token_line_ = line_;
  next_ += 2;
  while (peek() != '*' || peek(1) != '/') {
    if (peek() < 0) fail("damaged PTX: this comment never ends");
    take();
  }
  next_ += 2;
}

void Lexer::read_word() {
  kind_ = Kind::word;
  for (;;) {
    if (is_word_character(peek())) {
      append(take());
    } else if (peek() == ':' && peek(1) == ':') {  // As in .shared::cta; one colon ends a label.
      append(take());
      append(take());
    } else {
      return;
    }
  }
}

void Lexer::read_string() {
  kind_ = Kind::string;
  take();
  while (peek() >= 0 && peek() != '\n') {
    char character = take();
    if (character == '"') return;
    if (character == '\\' && (peek() == '\\' || peek() == '"')) {
      character = take();
    } else if (character == '\\' && is_octal_digit(peek()) && is_octal_digit(peek(1)) &&
               is_octal_digit(peek(2))) {
      int code = 0;
      for (int digit = 0; digit < 3; ++digit) code = code * 8 + (take() - '0');
      character = static_cast<char>(code);
    }
    append(character);
  }
}

void Lexer::append(char character) {
  if (text_.size() == max_token_bytes) fail("not PTX: a word or string is longer than 16 MiB");
  text_ += character;
}

}  // namespace samebrot::ptx
