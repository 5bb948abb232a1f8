#include "command_line.hpp"

namespace samebrot::clang_nvcc {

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
    append(all, word.starts_with('@') ? split_quoted(read_file(path_from_utf8(word.substr(1))))
                                      : Words{word});
  }
  return all;
}

std::string flag_value(const Words& flags, const std::string& name) {
  std::string value;
  for (const std::string& flag : flags) {
    if (flag.starts_with(name + '=')) value = flag.substr(name.size() + 1);
  }
  return value;
}

}  // namespace samebrot::clang_nvcc
