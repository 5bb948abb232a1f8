// Just enough of C++'s tokens to tell a call from a comment, a string or a declaration.
#include "audit/source_calls.hpp"

#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>

namespace samebrot::audit {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_identifier_character(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

// A string ends with its line at the latest, so that a stray quote hides little.
std::size_t quoted_length(std::string_view rest) {
  std::size_t end = 1;
  while (end < rest.size() && rest[end] != rest.front() && rest[end] != '\n') {
    end += rest[end] == '\\' ? 2U : 1U;
  }
  return end + 1;
}

std::size_t token_length(std::string_view rest) {
  if (rest.starts_with("//")) return rest.find('\n');
  if (rest.starts_with("/*")) return std::min(rest.find("*/", 2), rest.size()) + 2;
  if (rest.starts_with("::") || rest.starts_with("->")) return 2;
  if (rest.front() == '"' || rest.front() == '\'') return quoted_length(rest);
  const bool is_number = rest.front() >= '0' && rest.front() <= '9';
  const auto end = std::ranges::find_if_not(
      rest, [&](char c) { return is_identifier_character(c) || (is_number && c == '\''); });
  return std::max<std::size_t>(static_cast<std::size_t>(end - rest.begin()), 1);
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
  return !token.empty() && is_identifier_character(token.front()) && token != "return" &&
         token != "else" && token != "do";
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
  for (bool is_line_start = true; !text.empty();) {
    if (is_line_start && text.front() == '#') read_line_marker(text, call);
    const bool is_directive = is_line_start && text.front() == '#' && !text.starts_with("#define");
    const std::string_view token =
        text.substr(0, is_directive ? text.find('\n') : token_length(text));
    text.remove_prefix(token.size());
    is_line_start = token == "\n";
    if (is_identifier_character(token.front()) && begins_free_call(before)) {
      const std::size_t next = text.find_first_not_of(blanks);
      call.name = token;
      if (next != std::string_view::npos && text[next] == '(') visit(call);
    }
    call.line += static_cast<std::uint64_t>(std::ranges::count(token, '\n'));
    const bool is_space = is_directive || blanks.find(token.front()) != std::string_view::npos ||
                          token.starts_with("//") || token.starts_with("/*");
    if (!is_space) before = {token, before[0]};
  }
}

}  // namespace samebrot::audit
