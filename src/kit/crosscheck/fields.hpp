// Splits a line of text into fields: the smallest parts that can be set aside.
#pragma once

#include <cstdint>
#include <optional>
#include <regex>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot::crosscheck {

struct Field {
  enum class Kind : std::uint8_t {
    /// Also an address.
    number,
    /// A number with its unit of time or of speed, as in "3.5 ms" or "GB/s: 7", a speedup, or
    /// a time of day.
    timing,
    word,
    /// One character of any other sort, or the line's end.
    mark,
  };

  Kind kind = Kind::mark;
  /// Both lie in the line.
  std::string_view space_before, text;

  [[nodiscard]] bool is_numeric() const { return kind == Kind::number || kind == Kind::timing; }
};

/// Words that have underscores in them, which elsewhere part the fields.
using Words = std::set<std::string, std::less<>>;

/// The parts of those names that may be random, as Python draws them from letters, digits and `_`.
Words random_words_in(const std::set<std::string>& temporary_names);

/// The last has no text.
std::vector<Field> fields_of(std::string_view line, const Words& words);

struct Quantity {
  /// `step` is what 1 in its last digit stands for.
  double value = 0, step = 0;
  std::string_view unit;
  bool is_duration = false;
};

/// Nothing for a field that is an address, a time of day, infinite or no number.
std::optional<Quantity> quantity_of(std::string_view field);

/// The patterns of --ignore.
class Ignored {
 public:
  /// Throws InputError for one that is no regular expression.
  explicit Ignored(const std::vector<std::string>& patterns);

  /// Takes each match out of the line, and returns them.
  std::vector<std::string> strike_from(std::string& line) const;
  /// Whether a pattern matches all of the path, or all of its last part.
  [[nodiscard]] bool covers_file(const std::string& path) const;
  [[nodiscard]] bool empty() const { return patterns_.empty(); }

 private:
  std::vector<std::regex> patterns_;
};

}  // namespace samebrot::crosscheck
