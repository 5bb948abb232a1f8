// Pieces of text, and paths as text. All text is UTF-8.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace samebrot {

inline constexpr std::string_view white_space = " \t\r\n\f\v";

std::string_view trim(std::string_view text);
/// ASCII letters only, whatever the locale.
std::string lowercase(std::string_view text);
/// Removes from `text`, and returns, what precedes the first `separator` (all, if there is none).
std::string_view take_until(std::string_view& text, char separator);
/// The number that follows the first `label`, or 0.
int number_after(std::string_view text, std::string_view label);

std::string path_to_utf8(const std::filesystem::path& path);
std::filesystem::path path_from_utf8(std::string_view text);

}  // namespace samebrot
