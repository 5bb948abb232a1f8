// Splits PTX into tokens, holding only one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/error.hpp"

namespace samebrot::ptx {

/// Sound tokens in an order that makes no sense, after which reading may go on.
class SyntaxError : public InputError {
 public:
  using InputError::InputError;
};

class Lexer {
 public:
  /// A word is a name, a number, or an opcode with its modifiers. A directive begins with a dot,
  /// and ends before the next.
  enum class Kind : std::uint8_t { word, directive, string, symbol, end };

  /// `origin` names the input in errors.
  Lexer(std::string_view text, std::string origin);
  Lexer(std::istream& input, std::string origin);
  Lexer(const Lexer&) = delete;
  Lexer& operator=(const Lexer&) = delete;
  ~Lexer() = default;

  /// Fails at the end of the input, since some statement must be unfinished.
  void advance();

  [[nodiscard]] Kind kind() const { return kind_; }
  /// Lasts until advance(). A string comes without its quotes and escapes.
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] bool at(std::string_view text) const {
    return kind_ != Kind::string && text_ == text;
  }
  [[nodiscard]] bool at(char symbol) const { return symbol_ == symbol; }
  [[nodiscard]] bool at_end() const { return kind_ == Kind::end; }
  [[nodiscard]] bool at_number() const {
    return kind_ == Kind::word && text_.front() >= '.' && text_.front() <= '9';
  }
  [[nodiscard]] bool at_name() const { return kind_ == Kind::word && !at_number(); }
  [[nodiscard]] std::uint64_t line() const { return token_line_; }
  [[nodiscard]] const std::string& origin() const { return origin_; }
  /// The // comment that followed the previous token on its line, or nothing.
  [[nodiscard]] const std::string& trailing_comment() const { return trailing_comment_; }

  template <class Token>
  bool accept(Token token) {
    if (!at(token)) return false;
    advance();
    return true;
  }
  void expect(char symbol) {
    if (!accept(symbol)) fail_expecting({&symbol, 1});
  }
  std::string take();
  std::string take_name();
  void skip_past(char symbol);
  /// Skips to the matching `close`, if it stands at `open`.
  void skip_group(char open, char close);

  /// These throw SyntaxError, naming the input and line.
  [[noreturn]] void fail(std::string_view problem) const;
  [[noreturn]] void fail_expecting(std::string_view expected) const;

 private:
  /// The byte `ahead` places on, or -1 past the end.
  int peek(std::ptrdiff_t ahead = 0) {
    if (end_ - next_ <= ahead) refill();
    return end_ - next_ > ahead ? static_cast<unsigned char>(next_[ahead]) : -1;
  }
  [[nodiscard]] std::string located(std::string_view problem) const;
  void begin();
  char take_character();
  bool refill();
  void skip_while(std::uint8_t classes);
  void skip_space();
  void skip_line_comment();
  void skip_block_comment();
  void read_word(std::uint8_t classes);
  void read_string();
  void read_symbol();

  std::istream* input_ = nullptr;
  std::string origin_;
  std::vector<char> buffer_;
  /// refill() keeps the bytes from `word_` on, or from `next_` when that is null.
  const char *word_ = nullptr, *next_ = nullptr, *end_ = nullptr;
  std::uint64_t line_ = 1, token_line_ = 0;
  Kind kind_ = Kind::symbol;
  /// The token, if it is a symbol of one character.
  char symbol_ = 0;
  std::string_view text_;
  std::string string_, trailing_comment_;
};

}  // namespace samebrot::ptx
