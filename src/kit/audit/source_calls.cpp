#include "audit/source_calls.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

#include "base/cxx_tokens.hpp"

namespace samebrot::audit {
namespace {

bool is_word(std::string_view token) {
  return !token.empty() && (is_cxx_letter(token.front()) || is_cxx_digit(token.front()));
}

// As in `# 12 "file"` or `#line 12 "file"`, which describe the line after them.
void read_line_marker(std::string_view rest, SourceCall& place) {
  rest.remove_prefix(rest.starts_with("#line") ? 5 : 1);
  constexpr std::size_t longest_marker = 8192;
  rest = rest.substr(0, longest_marker);
  std::istringstream marker{std::string(rest.substr(0, rest.find('\n')))};
  std::uint64_t line = 0;
  if (!(marker >> line)) return;
  place.line = line - 1;
  if ((marker >> std::ws).peek() == '"') marker >> std::quoted(place.file);
}

bool is_type_or_scope(std::string_view token) {
  return is_word(token) && token != "return" && token != "else" && token != "do";
}

// `before` holds the last two tokens, the nearer first.
bool begins_free_call(const std::array<std::string_view, 2>& before) {
  if (before[0] == "::") return before[1] == "std" || !is_type_or_scope(before[1]);
  return before[0] != "." && before[0] != "->" && !is_type_or_scope(before[0]);
}

}  // namespace

void for_each_call(std::string_view text, const std::function<void(const SourceCall&)>& visit) {
  SourceCall call;
  std::array<std::string_view, 2> before;
  CxxTokens tokens(text);
  std::size_t last_start = 0;
  for (auto token = tokens.next(); !token.empty(); token = tokens.next()) {
    const auto start = static_cast<std::size_t>(token.data() - text.data());
    const std::string_view passed = text.substr(last_start, start - last_start);
    const std::string_view rest = text.substr(start);
    last_start = start;
    call.line += static_cast<std::uint64_t>(std::ranges::count(passed, '\n'));
    if (token == "#" && (start == 0 || passed.ends_with('\n')) && !rest.starts_with("#define")) {
      read_line_marker(rest, call);
      tokens = CxxTokens(rest.substr(std::min(rest.find('\n'), rest.size())));
      continue;
    }
    // What ends one line of a macro, such as its name, is no type.
    if (passed.find("\\\n") != passed.npos || passed.find("\\\r") != passed.npos) before = {};
    if (is_word(token) && begins_free_call(before) && CxxTokens(tokens).next() == "(") {
      call.name = token;
      visit(call);
    }
    before = {token, before[0]};
  }
}

}  // namespace samebrot::audit
