#include "text.hpp"

#include <algorithm>
#include <charconv>
#include <fstream>

namespace samebrot::clang_nvcc {

Path to_path(std::string_view text) { return std::u8string(text.begin(), text.end()); }

std::string to_text(const Path& path) {
  const std::u8string text = path.u8string();
  return {text.begin(), text.end()};
}

std::string read_file(const Path& path) {
  std::error_code error;
  const auto size = std::filesystem::file_size(path, error);
  std::string bytes(error ? 0 : size, '\0');
  std::ifstream file(path, std::ios::binary);
  return file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())) ? bytes : "";
}

void write_file(const Path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
  file.close();
  if (!file) throw std::runtime_error("cannot write " + to_text(path));
}

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices) {
  return std::find(choices.begin(), choices.end(), word) != choices.end();
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return word.starts_with(prefix); });
}

bool has_word(const Words& words, std::string_view word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

int number_after(std::string_view text, std::string_view label) {
  int number = 0;
  if (const std::size_t at = text.find(label); at != std::string_view::npos) {
    std::from_chars(text.data() + at + label.size(), text.data() + text.size(), number);
  }
  return number;
}

Words split(std::string_view text, std::string_view separators) {
  Words parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find_first_of(separators, start), text.size());
    if (end > start) parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

Words split_quoted(std::string_view text, std::string_view separators) {
  Words parts(1);
  char quote = 0;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char letter = text[i];
    const bool escapes =
        letter == '\\' && i + 1 < text.size() && quote != '\'' &&
        (conventions().backslash_escapes || text[i + 1] == '"' || text[i + 1] == ',');
    if (escapes) {
      parts.back() += text[++i];
    } else if (quote == 0 && (letter == '"' || letter == '\'')) {
      quote = letter;
    } else if (quote != 0 && letter == quote) {
      quote = 0;
    } else if (quote == 0 && separators.find(letter) != std::string_view::npos) {
      parts.emplace_back();
    } else {
      parts.back() += letter;
    }
  }
  std::erase(parts, "");
  return parts;
}

Words with_response_files(const Words& words) {
  Words all;
  for (const std::string& word : words) {
    append(all,
           word.starts_with('@') ? split_quoted(read_file(to_path(word.substr(1)))) : Words{word});
  }
  return all;
}

}  // namespace samebrot::clang_nvcc
