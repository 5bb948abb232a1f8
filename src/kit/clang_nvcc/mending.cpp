#include "mending.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "advice.hpp"
#include "base/cxx_tokens.hpp"
#include "expansion.hpp"
#include "respelling.hpp"
#include "stand_ins.hpp"

namespace samebrot::clang_nvcc {
namespace {

struct Position {
  int line = 0, column = 0;
  auto operator<=>(const Position&) const = default;
};

std::string without_colours(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    plain += take_until(text, '\x1b');
    take_until(text, 'm');
  }
  return plain;
}

int take_last_number(std::string_view& text) {
  const std::size_t colon = text.rfind(':');
  if (colon == text.npos) return 0;
  const int number = number_after(text.substr(colon), ":");
  text = text.substr(0, colon);
  return number;
}

std::map<std::string, std::set<Position>> complaints(std::string_view errors, Remedy remedy) {
  std::map<std::string, std::set<Position>> files;
  while (!errors.empty()) {
    const std::string_view line = take_until(errors, '\n');
    if (!calls_for(remedy, line)) continue;
    std::string_view place = line.substr(0, line.find(": error: "));
    const int column = take_last_number(place), row = take_last_number(place);
    if (row > 0 && column > 0) files[std::string(place)].insert({row, column});
  }
  return files;
}

std::size_t offset_of(Position position, std::string_view text) {
  std::string_view rest = text;
  for (int line = 1; line < position.line; ++line) take_until(rest, '\n');
  return text.size() - rest.size() + static_cast<std::size_t>(position.column - 1);
}

// clang points at the name, or at the start of what qualifies it. The keyword does no harm before
// the other templates on the way, and before anything else it is an error.
std::string with_keywords(const std::string& text, const std::set<Position>& positions) {
  const std::vector<std::string_view> tokens = cxx_tokens_of(text);
  const auto offset = [&](std::string_view token) {
    return static_cast<std::size_t>(&token.front() - text.data());
  };
  std::set<std::size_t, std::greater<>> places;
  for (const Position position : positions) {
    auto token = std::ranges::lower_bound(tokens, offset_of(position, text), {}, offset);
    for (; tokens.end() - token > 1 && !is_one_of(*token, {"(", ";", "=", "{"}); ++token) {
      if (token != tokens.begin() && is_one_of(token[-1], {"::", ".", "->"}) && token[1] == "<") {
        places.insert(offset(*token));
      }
    }
  }
  std::string corrected = text;
  for (const std::size_t place : places) corrected.insert(place, "template ");
  return corrected;
}

}  // namespace

bool add_mended_files(Session& session, const Clang& clang, const std::string& source,
                      std::string_view errors, Words& command) {
  Words mended = command;
  const auto mend = [&](Remedy remedy, const auto& corrected) {
    for (const auto& [file, positions] : complaints(without_colours(errors), remedy)) {
      const std::string text = text_for(file, mended);
      const std::string new_text = corrected(text, positions);
      if (new_text != text) stand_in(session, file, new_text, mended);
    }
  };
  mend(Remedy::template_keyword, with_keywords);
  mend(Remedy::operand_comma, [&](const std::string& text, const auto& /*positions*/) {
    return clang.needs(Rewrite::operand_comma) ? respelled(text, {Rewrite::operand_comma}) : text;
  });
  if (mended == command) return false;

  const auto expanded = [&](const Words& words) {
    return expand(words.front(), {words.begin() + 1, words.end()}, source);
  };
  const std::vector<Expansion> meant = expanded(command);
  if (meant.empty() || !mean_the_same(meant, expanded(mended), clang.rewrites)) return false;
  command = mended;
  return true;
}

}  // namespace samebrot::clang_nvcc
