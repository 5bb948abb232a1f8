#include "crosscheck/fields.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

constexpr std::string_view digits = "0123456789";

bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

bool is_in_word(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return is_digit(byte) || code >= 0x80 || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
}

bool is_unit_of_speed(const std::string& unit) {
  return unit == "fps" || unit.ends_with("/s") || unit.ends_with("/sec") || unit.ends_with("flops");
}

bool is_unit(std::string_view text) {
  static const std::set<std::string, std::less<>> of_time{
      "ns",   "us",  "µs",  "μs",     "ms",     "s",           "nsec",        "usec",
      "msec", "sec", "min", "minute", "second", "millisecond", "microsecond", "nanosecond"};
  const std::string unit = lowercase(text);
  const std::string singular =
      unit.size() > 3 && unit.back() == 's' ? unit.substr(0, unit.size() - 1) : unit;
  return of_time.contains(singular) || is_unit_of_speed(unit);
}

// Each method takes a place in the line, and returns where that thing ends: there, if it is absent.
class Scanner {
 public:
  explicit Scanner(std::string_view line) : line_(line) {}

  [[nodiscard]] std::size_t any_of(std::size_t at, std::string_view set) const {
    return std::min(line_.find_first_not_of(set, at), line_.size());
  }

  [[nodiscard]] std::size_t word(std::size_t at) const {
    while (is_in_word(byte(at))) ++at;
    return at;
  }

  [[nodiscard]] std::size_t identifier(std::size_t at) const {
    while (is_in_word(byte(at)) || byte(at) == '_') ++at;
    return at;
  }

  [[nodiscard]] std::size_t number(std::size_t start) const {
    const bool follows_field = start != 0 && is_in_word(line_[start - 1]);
    std::size_t at = follows_field ? start : sign(start);
    if (line_.substr(at, 3) == "inf" && unit(at + 3) != at + 3) return at + 3;
    if (!is_digit(byte(at)) && (follows_field || byte(at) != '.' || !is_digit(byte(at + 1))))
      return start;
    const bool is_hex = byte(at) == '0' && (byte(at + 1) | 0x20) == 'x' && is_in_word(byte(at + 2));
    const std::string_view figures = is_hex ? "0123456789abcdefABCDEF" : digits;
    at = any_of(is_hex ? at + 2 : at, figures);
    if (is_sixtieths(at) && is_sixtieths(at + 3)) at += 6;
    if (byte(at) == '.' && any_of(at + 1, figures) != at + 1) at = any_of(at + 1, figures);
    if ((byte(at) | 0x20) == (is_hex ? 'p' : 'e') && is_digit(byte(sign(at + 1))))
      at = any_of(sign(at + 1), digits);
    return at;
  }

  [[nodiscard]] std::size_t unit(std::size_t at) const {
    const std::size_t start = byte(at) == ' ' ? at + 1 : at, end = word(start);
    if (const std::string_view joined = line_.substr(at, end - at);
        joined == "x" || joined == "X" || joined == "×")
      return end;
    if (byte(start) == '(' && is_in_word(byte(start + 1))) {
      const std::size_t inner = unit(start + 1);
      if (inner != start + 1 && byte(inner) == ')') return inner + 1;
    }
    // The rest of "1m2.5s", as the shell's `time` has it.
    if (byte(at) == 'm' && is_digit(byte(at + 1))) {
      const std::size_t next = any_of(at + 1, "0123456789.,");
      if (byte(next) == 's' && word(next) == next + 1) return next + 1;
    }
    for (const std::size_t last : {byte(end) == '/' ? word(end + 1) : end, end}) {
      if (!is_digit(byte(start)) && is_unit(line_.substr(start, last - start))) return last;
    }
    return at;
  }

  /// Whether what stands before `at` is like "GB/s: ", "time (ms) = " or "speedup: ".
  [[nodiscard]] bool has_timing_label(std::size_t at) const {
    const auto skip = [&](std::string_view set) {
      const std::size_t from = at;
      while (at != 0 && set.find(line_[at - 1]) != std::string_view::npos) --at;
      return at != from;
    };
    skip(white_space);
    if (!skip(":=")) return false;
    skip(" \t\"'");
    const bool is_bracketed = skip(")]");
    const std::size_t end = at;
    while (at != 0 && (is_in_word(line_[at - 1]) || line_[at - 1] == '/')) --at;
    const std::string label = lowercase(line_.substr(at, end - at));
    // Not "min: 3", nor "error(s): 3".
    return label == "speedup" || is_unit_of_speed(label) ||
           (is_bracketed && is_unit(label) && at > 1 && !is_in_word(line_[at - 2]));
  }

 private:
  [[nodiscard]] char byte(std::size_t at) const { return at < line_.size() ? line_[at] : '\0'; }
  [[nodiscard]] std::size_t sign(std::size_t at) const {
    return byte(at) == '-' || byte(at) == '+' ? at + 1 : at;
  }
  [[nodiscard]] bool is_sixtieths(std::size_t at) const {
    return byte(at) == ':' && any_of(at + 1, digits) == at + 3;
  }

  std::string_view line_;
};

}  // namespace

Words random_words_in(const std::set<std::string>& temporary_names) {
  constexpr std::size_t shortest = 6;
  Words words;
  for (const std::string& name : temporary_names) {
    for (std::size_t at = 0; at < name.size(); ++at) {
      const std::string word = name.substr(at, Scanner(name).identifier(at) - at);
      if (word.size() >= shortest) words.insert(word);
      at += word.size();
    }
  }
  return words;
}

std::optional<Quantity> quantity_of(std::string_view field) {
  const std::string number(field.substr(0, Scanner(field).number(0)));
  if (number.empty() || number.find_first_of("xX:i") != std::string::npos) return std::nullopt;
  const std::size_t end = std::min(number.find_first_of("eE"), number.size());
  const std::size_t point = number.find('.');
  const double decimals = point < end ? static_cast<double>(end - point - 1) : 0;
  const double exponent = end < number.size() ? std::strtod(&number[end + 1], nullptr) : 0;
  const std::string_view unit = trim(field.substr(number.size()));
  return Quantity{std::strtod(number.c_str(), nullptr), std::pow(10, exponent - decimals), unit,
                  is_unit(unit) && !is_unit_of_speed(lowercase(unit))};
}

std::vector<Field> fields_of(std::string_view line, const Words& words) {
  const Scanner scan(line);
  std::vector<Field> fields;
  for (std::size_t at = 0; fields.empty() || !fields.back().text.empty();) {
    const std::size_t start = scan.any_of(at, white_space), number = scan.number(start);
    Field::Kind kind = Field::Kind::mark;
    std::size_t end = std::min(start + 1, line.size());
    if (!words.empty() && words.contains(line.substr(start, scan.identifier(start) - start))) {
      kind = Field::Kind::word;
      end = scan.identifier(start);
    } else if (number != start && scan.unit(number) != number) {
      kind = Field::Kind::timing;
      end = scan.unit(number);
    } else if (number != start && (scan.word(number) == number || scan.word(start) < number)) {
      const bool is_time_of_day = line.substr(start, number - start).find(':') != line.npos;
      kind = is_time_of_day || scan.has_timing_label(start) ? Field::Kind::timing
                                                            : Field::Kind::number;
      end = number;
    } else if (scan.word(start) != start) {
      kind = Field::Kind::word;
      end = scan.word(start);
    }
    fields.push_back({kind, line.substr(at, start - at), line.substr(start, end - start)});
    at = end;
  }
  return fields;
}

Ignored::Ignored(const std::vector<std::string>& patterns) {
  for (const std::string& pattern : patterns) {
    try {
      // The library's other matcher recurses at each character, and a long line ends the stack.
      patterns_.emplace_back(pattern, std::regex::ECMAScript | std::regex_constants::__polynomial);
    } catch (const std::regex_error& error) {
      throw InputError("--ignore " + excerpt(pattern) + ": " + error.what());
    }
  }
}

bool Ignored::covers_file(const std::string& path) const {
  const std::string name = path.substr(path.rfind('/') + 1);
  return std::ranges::any_of(patterns_, [&](const std::regex& pattern) {
    return std::regex_match(path, pattern) || std::regex_match(name, pattern);
  });
}

std::vector<std::string> Ignored::strike_from(std::string& line) const {
  std::vector<std::string> matches;
  for (const std::regex& pattern : patterns_) {
    std::string rest;
    auto from = line.cbegin();
    for (std::sregex_iterator match(from, line.cend(), pattern), end; match != end; ++match) {
      if (std::string text = match->str(); !text.empty()) matches.push_back(std::move(text));
      rest.append(from, (*match)[0].first);
      from = (*match)[0].second;
    }
    line = std::move(rest.append(from, line.cend()));
  }
  return matches;
}

}  // namespace samebrot::crosscheck
