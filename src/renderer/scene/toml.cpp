// TOML through toml++, which no other file includes.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>
#include <tuple>

#include "scene/document.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::size_t max_dots = 1000;
/// A table's name is copied into each of its keys.
constexpr std::size_t max_key_length = 200;

constexpr std::string_view key_letters =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";

bool is_quote(char letter) { return letter == '"' || letter == '\''; }
bool is_key_letter(char letter) { return key_letters.find(letter) != std::string_view::npos; }
bool is_word_letter(char letter) {
  return is_key_letter(letter) || letter == '.' || letter == '+' || letter == ':';
}

[[noreturn]] void refuse_line(const Document& document, std::string_view text, std::size_t line,
                              std::string_view why) {
  for (std::size_t number = 1; number < line; ++number) take_until(text, '\n');
  document.refuse(line,
                  fmt::format("{} is not TOML: {}", excerpt(trim(take_until(text, '\n'))), why));
}

/// Rewrites text, line for line, for toml++. Bare values are quoted, so that no number passes
/// through a double; bare keys go to lower case; comments, which may be in any encoding, are left
/// out. It also stops the malformed text on which toml++ 3.3 aborts instead of throwing.
/// toml11 keeps a number's text, but could not spare this step: scenes may hold what strict TOML
/// forbids (`palette = ember`, `re = -.5`), and its version 4 refuses `zoom = 1e400`.
class Preparer {
 public:
  Preparer(std::string_view text, const Document& document)
      : text_(text), rest_(text), document_(document) {}

  std::string run() {
    while (!rest_.empty()) {
      const char first = rest_.front();
      if (first == '#') {
        take(rest_.find('\n'));
      } else if (first == ' ' || first == '\t') {
        prepared_ += take(1);
      } else {
        copy_token(first);
        previous_ = first;
      }
    }
    return std::move(prepared_);
  }

 private:
  /// What an open bracket began.
  enum class Scope : std::uint8_t { file, header, list, inline_table };

  void copy_token(char first) {
    if (previous_ == '[' && scopes_.back() == Scope::header && !is_key_letter(first) &&
        !is_quote(first) && (first != '[' || scopes_.size() > 2)) {
      refuse("a table needs a name");
    }
    if (is_quote(first)) {
      copy_string(first);
    } else if (is_word_letter(first)) {
      copy_word();
    } else {
      copy_punctuation(first);
    }
  }

  void copy_string(char quote) {
    const bool multiline = rest_.starts_with(std::string(3, quote));
    const std::string_view delimiter = rest_.substr(0, multiline ? 3 : 1);
    std::size_t end = delimiter.size();
    while (end < rest_.size() && !rest_.substr(end).starts_with(delimiter)) {
      end += rest_[end] == '\\' && quote == '"' ? 2 : 1;
    }
    if (!multiline) {
      prepared_ += take(end + 1);
      return;
    }
    // Up to two quotes just inside the end belong to the string. Only numbers and shaders span
    // lines, so nothing that is used needs more than ASCII.
    for (const char byte : take(std::min(rest_.find_first_not_of(quote, end), end + 5))) {
      prepared_ += static_cast<unsigned char>(byte) < 0x80 ? byte : '?';
    }
  }

  void copy_word() {
    const auto length =
        std::find_if_not(rest_.begin(), rest_.end(), is_word_letter) - rest_.begin();
    std::string word(take(static_cast<std::size_t>(length)));
    if (expects_value()) {
      if (word.find_first_of("0123456789+-") == 0) std::erase(word, '_');
      // The space keeps the quote from joining two before it into a multi-line string.
      prepared_ += " \"" + word + '"';
      return;
    }
    dots_ += static_cast<std::size_t>(std::count(word.begin(), word.end(), '.'));
    if (dots_ > max_dots) refuse(fmt::format("the keys have over {} dots", max_dots));
    prepared_ += lowercase(word);
  }

  void copy_punctuation(char mark) {
    if (mark == '[') {
      scopes_.push_back(expects_value() ? Scope::list : Scope::header);
    } else if (mark == '{') {
      scopes_.push_back(Scope::inline_table);
    } else if (mark == ']' || mark == '}') {
      if (scopes_.size() == 1 || (mark == '}') != (scopes_.back() == Scope::inline_table)) {
        refuse(fmt::format("nothing is open for '{}' to close", mark));
      }
      scopes_.pop_back();
    } else if (mark != '=' && mark != ',' && mark != '\n') {
      refuse("it has a stray character, or lacks straight quotes");
    }
    if ((mark == '=' || mark == ',' || mark == '[' || mark == '{') && ++values_ > max_values) {
      refuse(fmt::format("the file has over {} values", max_values));
    }
    prepared_ += take(1);
  }

  [[nodiscard]] bool expects_value() const {
    return previous_ == '=' || scopes_.back() == Scope::list;
  }

  std::string_view take(std::size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  [[noreturn]] void refuse(std::string_view why) const {
    const auto lines = std::count(prepared_.begin(), prepared_.end(), '\n');
    refuse_line(document_, text_, static_cast<std::size_t>(lines) + 1, why);
  }

  std::string_view text_, rest_;
  const Document& document_;
  std::string prepared_;
  std::vector<Scope> scopes_{Scope::file};
  char previous_ = '\n';
  std::size_t dots_ = 0, values_ = 0;
};

std::string value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  const toml::array* list = node.as_array();
  if (list == nullptr) return "a table";
  std::string text;
  for (const toml::node& item : *list) {
    if (&item != &list->front()) text += ',';
    text += value_text(item);
  }
  return text;
}

void flatten(const toml::table& table, const std::string& prefix, Document& document) {
  for (const auto& [name, node] : table) {
    const std::string key = prefix + lowercase(trim(name.str()));
    const std::size_t line = node.source().begin.line;
    if (key.size() > max_key_length) {
      document.refuse(line, fmt::format("the key {} is too long", excerpt(key)));
    }
    if (const toml::table* inner = node.as_table()) {
      flatten(*inner, key + '.', document);
    } else if (node.is_array_of_tables()) {
      for (const toml::node& item : *node.as_array())
        flatten(*item.as_table(), key + '.', document);
    } else {
      document.entries.push_back({key, value_text(node), line});
    }
  }
}

}  // namespace

Document parse_toml(std::string_view text, std::string_view origin) {
  Document document{std::string(origin), {}};
  try {
    flatten(toml::parse(Preparer(text, document).run()), "", document);
  } catch (const toml::parse_error& error) {
    refuse_line(document, text, error.source().begin.line, error.description());
  }
  std::sort(document.entries.begin(), document.entries.end(), [](const Entry& a, const Entry& b) {
    return std::tie(a.line, a.key, a.value) < std::tie(b.line, b.key, b.value);
  });
  return document;
}

}  // namespace samebrot
