#include "mending.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>
#include <utility>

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

// Where the errors that call for this remedy are, also within the macros that they came from.
std::map<std::string, std::set<Position>> complaints(std::string_view errors, Remedy remedy) {
  std::map<std::string, std::set<Position>> files;
  bool is_wanted = false;
  while (!errors.empty()) {
    const std::string_view line = take_until(errors, '\n');
    const std::size_t error = line.find(": error: ");
    if (error != line.npos) is_wanted = calls_for(remedy, line);
    const std::size_t end = std::min(error, line.find(": note: expanded from macro"));
    if (!is_wanted || end == line.npos) continue;
    std::string_view place = line.substr(0, end);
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

using Tokens = std::vector<std::string_view>;

// The templates in a qualified name that starts at `at`, outside its template arguments. clang
// points at the name that lacks the keyword, or at the start. The keyword does no harm before the
// others.
Tokens templates_named(const Tokens& tokens, std::size_t at) {
  Tokens names;
  std::ptrdiff_t angles = 0, parentheses = 0;
  for (; at + 1 < tokens.size() && !is_one_of(tokens[at], {";", "{"}); ++at) {
    const std::string_view token = tokens[at], last = at > 0 ? tokens[at - 1] : "";
    const bool is_outside = angles == 0 && parentheses == 0;
    if (is_outside && (token == "=" || (token == "(" && last != "decltype"))) break;
    if (is_outside && is_one_of(last, {"::", ".", "->"}) && tokens[at + 1] == "<") {
      names.push_back(token);
    }
    parentheses += token == "(" ? 1 : token == ")" ? -1 : 0;
    if (parentheses != 0) continue;
    if (token == "<") ++angles;
    if (token.starts_with('>')) angles -= std::ssize(token);
  }
  return names;
}

std::string with_keywords(const std::string& text, const std::set<Position>& positions) {
  const Tokens tokens = cxx_tokens_of(text);
  const auto offset = [&](std::string_view token) {
    return static_cast<std::size_t>(&token.front() - text.data());
  };
  std::set<std::size_t, std::greater<>> places;
  for (const Position position : positions) {
    const auto start = std::ranges::lower_bound(tokens, offset_of(position, text), {}, offset);
    const auto at = static_cast<std::size_t>(start - tokens.begin());
    for (const std::string_view name : templates_named(tokens, at)) places.insert(offset(name));
  }
  std::string corrected = text;
  for (const std::size_t place : places) corrected.insert(place, "template ");
  return corrected;
}

// clang shows the macro's line below its note.
bool shows_pragma_in_macro(std::string_view errors) {
  while (!errors.empty()) {
    if (take_until(errors, '\n').find("note: expanded from macro") == errors.npos) continue;
    if (take_until(errors, '\n').find("#pragma") != errors.npos) return true;
  }
  return false;
}

}  // namespace

bool add_mended_files(Session& session, const Clang& clang, const std::string& source,
                      std::string_view errors, Words& command) {
  const std::string plain_errors = without_colours(errors);
  Words mended = command;
  const auto mend = [&](Remedy remedy, const auto& corrected) {
    for (const auto& [file, positions] : complaints(plain_errors, remedy)) {
      const std::string text = text_for(file, mended);
      const std::string new_text = corrected(text, positions);
      if (new_text != text) stand_in(session, file, new_text, mended);
    }
  };
  mend(Remedy::template_keyword, with_keywords);
  mend(Remedy::operand_comma, [&](const std::string& text, const auto& /*positions*/) {
    return clang.needs(Rewrite::operand_comma) ? respelled(text, {Rewrite::operand_comma}) : text;
  });
  if (mended == command && !shows_pragma_in_macro(plain_errors)) return false;
  if (!has_word(command, clang.program)) return false;

  const auto expanded = [&](const Words& words) {
    // What stands before clang is the project's own launcher.
    const auto flags = std::ranges::find(words, clang.program) + 1;
    return expand(clang.program, {flags, words.end()}, source);
  };
  const std::vector<Expansion> meant = expanded(command);
  if (meant.empty()) return false;
  if (mended == command) {
    stand_in(session, source, as_one_source(meant, clang.rewrites), mended);
  } else if (!mean_the_same(meant, expanded(mended), clang.rewrites)) {
    return false;
  }
  return std::exchange(command, mended) != mended;
}

}  // namespace samebrot::clang_nvcc
