// TOML through toml++, which no other file includes.
#include <fmt/format.h>
#include <toml++/toml.h>

#include <algorithm>

#include "scene/document.hpp"
#include "scene/text.hpp"

namespace samebrot {
namespace {

/// toml++ recurses once for each part of a dotted key, with no limit of its own.
constexpr std::size_t max_dots = 1000;
/// A table's name is copied into each of its keys.
constexpr std::size_t max_key_length = 200;

/// The length of the string that opens `text`, quotes included.
std::size_t string_length(std::string_view text) {
  const char quote = text.front();
  const bool multiline = text.starts_with(std::string(3, quote));
  const std::string_view delimiter = text.substr(0, multiline ? 3 : 1);
  for (std::size_t at = delimiter.size(); at < text.size(); ++at) {
    if (text[at] == '\\' && quote == '"') {
      ++at;
    } else if (text.substr(at).starts_with(delimiter)) {
      // Quotes just inside the end of a multi-line string belong to it.
      return multiline ? std::min(text.find_first_not_of(quote, at), text.size()) : at + 1;
    }
  }
  return text.size();
}

bool is_bare_number(std::string_view word) {
  return word.find_first_not_of("0123456789+-._eE") == std::string_view::npos &&
         word.find_first_of("eE_") != 0;
}

/// The same lines with bare numbers quoted, so that none passes through a double, other bare words
/// in lower case, and comments (which may be in any encoding) left out.
std::string prepare(std::string_view text, const Document& document) {
  constexpr std::string_view punctuation = " \t\n=,[]{}#\"'";
  std::string prepared;
  std::size_t dots = 0;
  std::size_t values = 0;
  char previous = '\n';
  while (!text.empty()) {
    const char first = text.front();
    std::size_t length = 1;
    if (first == '#') {
      length = std::min(text.find('\n'), text.size());
    } else if (first == '"' || first == '\'') {
      length = string_length(text);
      prepared += text.substr(0, length);
    } else if (punctuation.find(first) != std::string_view::npos) {
      values += first == '=' || first == ',' || first == '[' ? 1 : 0;
      prepared += first;
    } else {
      std::string word(text.substr(0, text.find_first_of(punctuation)));
      length = word.size();
      if ((previous == '=' || previous == ',' || previous == '[') && is_bare_number(word)) {
        std::erase(word, '_');
        prepared += '"' + word + '"';
      } else {
        dots += static_cast<std::size_t>(std::count(word.begin(), word.end(), '.'));
        prepared += lowercase(word);
      }
    }
    if (first != ' ' && first != '\t') previous = first;
    text.remove_prefix(length);
  }
  if (dots > max_dots || values > max_values) {
    throw InputError(fmt::format("{} is not a scene: it has over {} values, or {} dots in keys",
                                 document.origin, max_values, max_dots));
  }
  return prepared;
}

std::string value_text(const toml::node& node) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* flag = node.as_boolean()) return flag->get() ? "true" : "false";
  if (const auto* whole = node.as_integer()) return fmt::to_string(whole->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  const toml::array* list = node.as_array();
  if (list == nullptr) return node.is_table() ? "a table" : "a date";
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
    flatten(toml::parse(prepare(text, document)), "", document);
  } catch (const toml::parse_error& error) {
    const std::size_t line = error.source().begin.line;
    for (std::size_t number = 1; number < line; ++number) take_until(text, '\n');
    document.refuse(line, fmt::format("{} is not TOML: {}", excerpt(trim(take_until(text, '\n'))),
                                      error.description()));
  }
  std::stable_sort(document.entries.begin(), document.entries.end(),
                   [](const Entry& a, const Entry& b) { return a.line < b.line; });
  return document;
}

}  // namespace samebrot
