// Splits a stream of PTX into tokens, holding only one at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <istream>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::ptx {

class Lexer {
 public:
  /// A word is a name, number, directive or opcode with its modifiers.
  enum class Kind : std::uint8_t { word, string, symbol, end };

  /// `origin` names the input in errors.
  Lexer(std::istream& input, std::string origin);

  void advance();

  [[nodiscard]] Kind kind() const { return kind_; }
  /// A string comes without its quotes and escapes.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool at(std::string_view text) const {
    return kind_ != Kind::string && text_ == text;
  }
  [[nodiscard]] std::uint64_t line() const { return token_line_; }
  /// The // comment that followed the previous token on its line, or nothing.
  [[nodiscard]] const std::string& trailing_comment() const { return trailing_comment_; }

  /// Throws InputError, naming the input and line.
  [[noreturn]] void fail(std::string_view problem) const;

 private:
  /// The byte `ahead` places on, or -1 past the end.
  int peek(std::size_t ahead = 0) {
    if (next_ + ahead >= filled_) refill();
    return next_ + ahead < filled_ ? static_cast<unsigned char>(buffer_[next_ + ahead]) : -1;
  }
  char take();
  void refill();
  void skip_space();
  void skip_line_comment();
  void skip_block_comment();
  void read_word();
  void read_string();
  void append(char character);

  std::istream& input_;
  std::string origin_;
  std::vector<char> buffer_;
  std::size_t next_ = 0, filled_ = 0;
  std::uint64_t line_ = 1, token_line_ = 0;
  Kind kind_ = Kind::end;
  std::string text_, trailing_comment_;
};

}  // namespace samebrot::ptx
