// Words, paths and whole files.
#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string_view>

#include "system.hpp"

namespace samebrot::clang_nvcc {

/// A command line that cannot be followed.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Path to_path(std::string_view text);
std::string to_text(const Path& path);

/// Empty if it cannot be read.
std::string read_file(const Path& path);
void write_file(const Path& path, std::string_view bytes);

bool is_one_of(std::string_view word, std::initializer_list<std::string_view> choices);
bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);
bool has_word(const Words& words, std::string_view word);
void append(Words& words, const Words& more);

/// The number that follows the first `label`, or 0.
int number_after(std::string_view text, std::string_view label);

/// Cuts at each of `separators`, and drops empty parts.
Words split(std::string_view text, std::string_view separators);

/// The same, but as a shell would: quotes and backslashes protect a separator, and are removed.
Words split_quoted(std::string_view text, std::string_view separators = " \t\r\n");

/// `words`, with each @FILE replaced by the words in that file.
Words with_response_files(const Words& words);

}  // namespace samebrot::clang_nvcc
