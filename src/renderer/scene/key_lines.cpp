// Files of `Key: value` lines, as Kalles Fraktaler and Imagina write them.
#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "scene/document.hpp"
#include "support/text.hpp"

namespace samebrot {

bool has_key_lines(std::string_view text) {
  constexpr std::array telling_keys{"re",          "im",          "zoom",   "iterations",
                                    "power",       "fractaltype", "colors", "usehybridformula",
                                    "targetwidth", "targetheight"};
  while (!text.empty()) {
    const std::string_view line = trim(take_until(text, '\n'));
    const std::size_t mark = line.find_first_of(":=");
    if (mark == std::string_view::npos || line.starts_with('#')) continue;
    if (line[mark] == '=') return false;
    const std::string key = lowercase(trim(line.substr(0, mark)));
    if (std::find(telling_keys.begin(), telling_keys.end(), key) != telling_keys.end()) return true;
  }
  return false;
}

Document parse_key_lines(std::string_view text, std::string_view origin) {
  Document document{std::string(origin), {}};
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = trim(take_until(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;
    // Skipping such a line could drop the rest of a coordinate that a mail program wrapped.
    if (line.find(':') == std::string_view::npos) {
      document.refuse(number, fmt::format("{} is not of the form Key: value", excerpt(line)));
    }
    if (document.entries.size() == max_values) document.refuse(number, "too many keys");
    const std::string key = lowercase(trim(take_until(line, ':')));
    if (!trim(line).empty()) document.entries.push_back({key, std::string(trim(line)), number});
  }
  return document;
}

}  // namespace samebrot
