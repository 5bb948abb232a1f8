// PTX's tokens, comments and strings.
#include "ptx/lexer.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace samebrot::ptx {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16;
constexpr std::size_t max_token_bytes = std::size_t{16} << 20;
constexpr std::size_t max_quoted_bytes = 40;
constexpr std::string_view too_long = "not PTX: a word or string is longer than 16 MiB";

constexpr std::uint8_t letter_class = 1, dot_class = 2, blank_class = 4;
constexpr auto character_classes = [] {
  std::array<std::uint8_t, 256> classes{};
  for (std::size_t c = 'a'; c <= 'z'; ++c) classes[c] = classes[c - 'a' + 'A'] = letter_class;
  for (std::size_t c = '0'; c <= '9'; ++c) classes[c] = letter_class;
  classes['_'] = classes['$'] = letter_class;
  classes['.'] = dot_class;
  classes[' '] = classes['\t'] = classes['\v'] = classes['\f'] = blank_class;
  return classes;
}();

bool has_class(char c, std::uint8_t classes) {
  return (character_classes[static_cast<unsigned char>(c)] & classes) != 0;
}

bool is_digit(int c) { return c >= '0' && c <= '9'; }
bool is_octal_digit(int c) { return c >= '0' && c <= '7'; }

// As "1.5e" does, which a sign may follow.
bool awaits_exponent(std::string_view word) {
  return word.size() > 1 && (word.back() == 'e' || word.back() == 'E') &&
         word.find_first_not_of("0123456789.") == word.size() - 1;
}

}  // namespace

Lexer::Lexer(std::string_view text, std::string origin)
    : origin_(std::move(origin)), next_(text.data()), end_(text.data() + text.size()) {
  begin();
}

Lexer::Lexer(std::istream& input, std::string origin)
    : input_(&input),
      origin_(std::move(origin)),
      buffer_(buffer_bytes),
      next_(buffer_.data()),
      end_(next_) {
  begin();
}

void Lexer::begin() {
  if (peek() == 0xEF && peek(1) == 0xBB && peek(2) == 0xBF) next_ += 3;
  if ((peek() == 0xFF && peek(1) == 0xFE) || (peek() == 0xFE && peek(1) == 0xFF)) {
    throw InputError(origin_ + ": not PTX: the text is UTF-16; save it as UTF-8");
  }
  advance();
}

void Lexer::advance() {
  if (at_end()) fail_expecting({});
  text_ = {};
  symbol_ = 0;
  skip_space();
  token_line_ = line_;
  const int c = peek();
  if (c < 0) {
    kind_ = Kind::end;
  } else if (c == '%' || has_class(*next_, letter_class) || (c == '.' && is_digit(peek(1)))) {
    kind_ = Kind::word;
    read_word(letter_class | dot_class);
  } else if (c == '.') {
    kind_ = Kind::directive;
    read_word(letter_class);
  } else if (c == '"') {
    read_string();
  } else {
    read_symbol();
  }
}

std::string Lexer::take() {
  std::string text(text_);
  advance();
  return text;
}

std::string Lexer::take_name() {
  if (!at_name()) fail_expecting("a name");
  return take();
}

void Lexer::skip_past(char symbol) {
  while (!accept(symbol)) advance();
}

void Lexer::skip_group(char open, char close) {
  if (!accept(open)) return;
  for (std::uint64_t depth = 1; depth > 0; advance()) {
    if (at(open)) ++depth;
    if (at(close)) --depth;
  }
}

std::string Lexer::located(std::string_view problem) const {
  return origin_ + ":" + std::to_string(token_line_) + ": " + std::string(problem);
}

void Lexer::fail(std::string_view problem) const { throw SyntaxError(located(problem)); }

void Lexer::fail_expecting(std::string_view expected) const {
  if (at_end()) fail("damaged PTX: it ends in the middle of a statement");
  std::string found(text_.substr(0, max_quoted_bytes));
  std::ranges::replace_if(found, [](char c) { return c < ' ' || c > '~'; }, '?');
  fail("damaged PTX: expected " + std::string(expected) + " but found '" + found + "'");
}

char Lexer::take_character() {
  const char character = *next_++;
  if (character == '\n' || (character == '\r' && peek() != '\n')) ++line_;
  return character;
}

bool Lexer::refill() {
  if (input_ == nullptr) return false;
  const char* const first = word_ != nullptr ? word_ : next_;
  const auto kept = static_cast<std::size_t>(end_ - first);
  const std::ptrdiff_t done = next_ - first;
  if (static_cast<std::size_t>(done) > max_token_bytes) throw InputError(located(too_long));
  std::memmove(buffer_.data(), first, kept);
  buffer_.resize(std::max(buffer_.size(), 2 * kept));
  input_->read(buffer_.data() + kept, static_cast<std::streamsize>(buffer_.size() - kept));
  if (word_ != nullptr) word_ = buffer_.data();
  next_ = buffer_.data() + done;
  end_ = buffer_.data() + kept + input_->gcount();
  if (input_->bad()) throw InputError(origin_ + ": cannot be read");
  return input_->gcount() > 0;
}

inline void Lexer::skip_while(std::uint8_t classes) {
  for (;;) {
    const char* next = next_;
    while (next != end_ && has_class(*next, classes)) ++next;
    next_ = next;
    if (next != end_ || !refill()) return;
  }
}

inline void Lexer::skip_space() {
  trailing_comment_.clear();
  for (;;) {
    skip_while(blank_class);
    const int c = peek();
    // NVRTC ends its PTX with a NUL, which is often saved with it.
    if (c == '\n' || c == '\r' || (c == 0 && peek(1) != 0)) {
      take_character();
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
  for (;;) {
    const char* const start = next_;
    next_ = std::find_if(start, end_, [](char c) { return c == '\n' || c == '\r'; });
    if (line_ == token_line_ && trailing_comment_.size() < max_token_bytes) {
      trailing_comment_.append(start, static_cast<std::size_t>(next_ - start));
    }
    if (next_ != end_ || !refill()) return;
  }
}

void Lexer::skip_block_comment() {
  token_line_ = line_;
  next_ += 2;
  while (peek() != '*' || peek(1) != '/') {
    if (peek() < 0) throw InputError(located("damaged PTX: this comment never ends"));
    take_character();
  }
  next_ += 2;
}

inline void Lexer::read_word(std::uint8_t classes) {
  word_ = next_++;
  const auto word = [&] {
    return std::string_view(word_, static_cast<std::size_t>(next_ - word_));
  };
  for (;;) {
    skip_while(classes);
    const int c = peek();
    if (c == ':' && peek(1) == ':') {  // As in .shared::cta; one colon ends a label.
      next_ += 2;
    } else if ((c == '+' || c == '-') && awaits_exponent(word())) {
      ++next_;
    } else {
      break;
    }
  }
  text_ = word();
  word_ = nullptr;
}

void Lexer::read_string() {
  kind_ = Kind::string;
  string_.clear();
  ++next_;
  while (peek() >= 0 && peek() != '\n') {
    char character = take_character();
    if (character == '"') break;
    if (character == '\\' && (peek() == '\\' || peek() == '"')) {
      character = take_character();
    } else if (character == '\\' && is_octal_digit(peek()) && is_octal_digit(peek(1)) &&
               is_octal_digit(peek(2))) {
      int code = 0;
      for (int digit = 0; digit < 3; ++digit) code = code * 8 + (take_character() - '0');
      character = static_cast<char>(code);
    }
    if (string_.size() == max_token_bytes) throw InputError(located(too_long));
    string_ += character;
  }
  text_ = string_;
}

inline void Lexer::read_symbol() {
  kind_ = Kind::symbol;
  const int second = peek(1);
  const char first = *next_;
  const bool is_pair =
      (second == '=' && (first == '<' || first == '>' || first == '=' || first == '!')) ||
      (second == first && (first == '<' || first == '>' || first == '&' || first == '|'));
  if (!is_pair) symbol_ = first;
  text_ = {next_, is_pair ? 2U : 1U};
  next_ += text_.size();
}

}  // namespace samebrot::ptx
