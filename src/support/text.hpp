// Text as users bring it: files, encodings, lines, and excerpts for messages.
#pragma once

#include <cstddef>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "base/strings.hpp"

namespace samebrot {

inline constexpr std::size_t max_text_file_bytes = std::size_t{16} << 20U;

/// The trimmed items between commas; a trailing comma adds none. Stops after `most` + 1 items.
std::vector<std::string_view> split_list(std::string_view text, std::size_t most);

/// The text with a question mark for each control character.
std::string printable(std::string_view text);
/// The text in quotes, short, on one line, and valid UTF-8.
std::string excerpt(std::string_view text);

/// UTF-8 with LF line ends and no byte-order mark, from UTF-8 or marked UTF-16. No-break spaces,
/// which come with text copied from a web page, become spaces.
std::string normalize_text(std::string_view bytes);
/// Throws InputError with the reason if the file cannot be opened.
std::ifstream open_for_reading(const std::filesystem::path& file);
/// Throws InputError if `bytes` is over max_text_file_bytes.
void check_text_file_size(const std::filesystem::path& file, std::size_t bytes);
/// Throws InputError if the file is unreadable or longer than max_text_file_bytes.
std::string read_small_file(const std::filesystem::path& file);

}  // namespace samebrot
