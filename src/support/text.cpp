// Text as users bring it: files, encodings, lines, and excerpts for messages.
#include "support/text.hpp"

#include <fmt/format.h>
#include <utf8.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <iterator>
#include <system_error>

#include "samebrot/error.hpp"

namespace samebrot {
namespace {

// Windows PowerShell writes UTF-16 for `samebrot info picture.png > scene.toml`.
std::string utf16_to_utf8(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto high = static_cast<unsigned char>(bytes[big_endian ? at : at + 1]);
    const auto low = static_cast<unsigned char>(bytes[big_endian ? at + 1 : at]);
    units += static_cast<char16_t>(high * 256 + low);
  }
  // The unchecked call lets half a character pass in a comment, but would read on past a last one.
  while (!units.empty() && (units.back() & 0xFC00U) == 0xD800U) units.pop_back();
  std::string text;
  utf8::unchecked::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  return text;
}

[[noreturn]] void refuse_file(const std::filesystem::path& file, std::string_view why) {
  throw InputError(fmt::format("cannot read {}: {}", path_to_utf8(file), why));
}

}  // namespace

std::vector<std::string_view> split_list(std::string_view text, std::size_t most) {
  std::vector<std::string_view> items;
  text = trim(text);
  while (!text.empty() && items.size() <= most) items.push_back(trim(take_until(text, ',')));
  return items;
}

std::string printable(std::string_view text) {
  std::string shown(text);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char byte) { return byte < 0x20 || byte == 0x7F; },
      '?');
  return shown;
}

std::string excerpt(std::string_view text) {
  constexpr std::size_t longest = 48;
  const std::string start = printable(text.substr(0, longest));
  std::string shown;
  utf8::replace_invalid(start.begin(), start.end(), std::back_inserter(shown), '?');
  return fmt::format("'{}{}'", shown, text.size() > longest ? "..." : "");
}

std::string normalize_text(std::string_view bytes) {
  std::string decoded;
  if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
    decoded = utf16_to_utf8(bytes, bytes.starts_with('\xFE'));
    bytes = decoded;
  }
  constexpr std::string_view mark = "\xEF\xBB\xBF";
  while (bytes.starts_with(mark)) bytes.remove_prefix(mark.size());

  std::string text;
  text.reserve(bytes.size());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::string_view pair = bytes.substr(at, 2);
    if (pair == "\xC2\xA0") {
      text += ' ';
      ++at;
    } else if (pair != "\r\n") {
      text += bytes[at] == '\r' ? '\n' : bytes[at];
    }
  }
  return text;
}

std::ifstream open_for_reading(const std::filesystem::path& file) {
  std::error_code ignored;
  if (std::filesystem::is_directory(file, ignored)) refuse_file(file, "it is a folder");
  std::ifstream stream(file, std::ios::binary);
  if (!stream) refuse_file(file, std::generic_category().message(errno));
  return stream;
}

void check_text_file_size(const std::filesystem::path& file, std::size_t bytes) {
  if (bytes > max_text_file_bytes) refuse_file(file, "it is over the limit of 16 MiB");
}

std::string read_small_file(const std::filesystem::path& file) {
  std::ifstream stream = open_for_reading(file);
  // The size is not asked for first, since a pipe has none.
  std::string bytes;
  std::array<char, 16384> block{};
  while (stream.read(block.data(), block.size()).gcount() > 0) {
    bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
    check_text_file_size(file, bytes.size());
  }
  if (stream.bad()) refuse_file(file, "input error");
  return bytes;
}

}  // namespace samebrot
