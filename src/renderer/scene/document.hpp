// A scene file of any format, as a flat list of keys and values.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/error.hpp"

namespace samebrot {

/// The most keys and list items in a file, which bounds the time and memory that one can take.
inline constexpr std::size_t max_values = 50'000;

struct Entry {
  /// In lower case, with the names of enclosing tables before it: "location.real".
  std::string key;
  /// A number keeps its digits; the items of a list are joined by commas.
  std::string value;
  std::size_t line = 0;
};

struct Document {
  /// The file's name, for messages.
  std::string origin;
  /// In the file's order. A key repeats in an array of tables.
  std::vector<Entry> entries;

  /// The last entry with this key, in any letter case; or null.
  [[nodiscard]] const Entry* find(std::string_view key) const;

  /// Throws InputError with the file's name and the line before the message.
  [[noreturn]] void refuse(std::size_t line, std::string_view message) const;

  /// Returns read(entry.value), adding the file and line to any InputError.
  template <class Read>
  auto read(const Entry& entry, const Read& read_value) const {
    try {
      return read_value(std::string_view(entry.value));
    } catch (const InputError& error) {
      refuse(entry.line, error.what());
    }
  }
};

/// Reads normalised TOML text. Letter case outside strings does not matter.
Document parse_toml(std::string_view text, std::string_view origin);

/// Whether normalised text has the `Key: value` lines of a location.
bool has_key_lines(std::string_view text);
/// Reads such lines, leaving out those with no value.
Document parse_key_lines(std::string_view text, std::string_view origin);

}  // namespace samebrot
