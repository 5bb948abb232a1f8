// Reads as much of C++ as it takes to tell code from comments and literals.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace samebrot {

/// A source may start with this, which is no token.
inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// Of an identifier, the underscore included.
bool is_cxx_letter(char character);
bool is_cxx_digit(char character);

/// Each token is a view into the text: a word, a number's digits, a literal or a sign. Signs have
/// one character, but for `::`, `->`, `--`, and two or three of `<` or of `>`.
class CxxTokens {
 public:
  explicit CxxTokens(std::string_view text) : text_(text) {}

  /// Empty at the end.
  std::string_view next();

  /// Whether the last token is the first on its line. A backslash or a comment may join two lines.
  [[nodiscard]] bool starts_line() const { return starts_line_; }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const;
  void skip_past(std::string_view end, std::size_t from);
  void skip_in_line_past(char end);
  void skip_gap();
  void skip_word();
  void skip_token();

  std::string_view text_;
  std::size_t at_ = 0;
  bool starts_line_ = true;
};

std::vector<std::string_view> cxx_tokens_of(std::string_view text);

/// The tokens of each preprocessor directive, from its name on.
std::vector<std::vector<std::string_view>> cxx_directives_of(std::string_view text);

}  // namespace samebrot
