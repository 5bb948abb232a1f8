// Lists of words, such as command lines.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot {

using Words = std::vector<std::string>;

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);
bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);
bool has_word(const Words& words, std::string_view word);
void append(Words& words, const Words& more);

/// Cuts at each of `separators`, and drops empty parts.
Words split(std::string_view text, std::string_view separators);

}  // namespace samebrot
