#include "crosscheck/texts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <unordered_map>
#include <utility>

#include "support/text.hpp"

namespace samebrot::crosscheck {
namespace {

using Line = Text::Line;
using Variation = Text::Variation;

constexpr std::size_t no_line = std::string::npos;

// The line's fields, with one sign in place of each that `is_open` picks.
template <class IsOpen>
std::string pattern_of(const Line& line, const IsOpen& is_open) {
  std::string pattern;
  const std::vector<Field> fields = line.fields();
  for (std::size_t index = 0; index < fields.size(); ++index)
    pattern.append(is_open(index, fields[index]) ? "\n" : fields[index].text).append(" ");
  return pattern;
}

std::string shape_of(const Line& line) {
  return pattern_of(line, [](std::size_t, const Field& field) { return field.is_numeric(); });
}

std::string outline_of(const Line& line) {
  return pattern_of(
      line, [](std::size_t, const Field& field) { return field.kind != Field::Kind::mark; });
}

// Gives lines of one text their partners in another. Lines with equal keys pair in order.
class Pairing {
 public:
  Pairing(const std::vector<Line>& own, const std::vector<Line>& other)
      : partners(own.size(), no_line), is_taken(other.size()), own_(own), other_(other) {}

  /// With `only_as_many`, it leaves a key's lines alone unless both texts have as many of them.
  template <class KeyOf>
  void pair_by(const KeyOf& key_of, bool only_as_many = false) {
    std::unordered_map<decltype(key_of(own_[0])), std::array<std::vector<std::size_t>, 2>> waiting;
    for (std::size_t index = 0; index < own_.size(); ++index) {
      if (partners[index] == no_line) waiting[key_of(own_[index])][0].push_back(index);
    }
    for (std::size_t index = 0; index < other_.size(); ++index) {
      if (!is_taken[index]) waiting[key_of(other_[index])][1].push_back(index);
    }
    for (const auto& [key, lines] : waiting) {
      if (only_as_many && lines[0].size() != lines[1].size()) continue;
      for (std::size_t index = 0; index < std::min(lines[0].size(), lines[1].size()); ++index) {
        partners[lines[0][index]] = lines[1][index];
        is_taken[lines[1][index]] = true;
      }
    }
  }

  std::vector<std::size_t> partners;
  std::vector<bool> is_taken;

 private:
  const std::vector<Line>&own_, &other_;
};

const Variation* variation_of(const Line& line, std::size_t field) {
  const auto found = line.variations.find(field);
  return found == line.variations.end() ? nullptr : &found->second;
}

// Whether the builds' numbers are orders of magnitude further apart than they vary.
bool lie_far_apart(const Field& a, const Field& b,
                   const std::array<const Variation*, 2>& variations) {
  constexpr double far = 100, far_beyond_noise = 1000;
  const std::array quantities{quantity_of(a.text), quantity_of(b.text)};
  if (!a.is_numeric() || !b.is_numeric() || !quantities[0] || !quantities[1] ||
      quantities[0]->unit != quantities[1]->unit) {
    return false;
  }
  if (a.kind == Field::Kind::timing) {
    // One build may well be far slower, but then the clock's jumps move both.
    if (variations[0] != nullptr && variations[1] != nullptr) return false;
    // A 0 may have been rounded from a tenth of the last digit that either build prints.
    const double rounded_away = std::min(quantities[0]->step, quantities[1]->step) / 10;
    const auto [less, more] =
        std::minmax({std::abs(quantities[0]->value), std::abs(quantities[1]->value)});
    return more > far * std::max(less, rounded_away);
  }
  std::array least{std::abs(quantities[0]->value), std::abs(quantities[1]->value)}, most = least;
  double noise = 0;
  for (const std::size_t side : {0, 1}) {
    if (variations[side] == nullptr) return false;
    for (const std::string& value : variations[side]->values) {
      const std::optional<Quantity> quantity = quantity_of(value);
      if (!quantity) return false;
      least[side] = std::min(least[side], std::abs(quantity->value));
      most[side] = std::max(most[side], std::abs(quantity->value));
      noise = std::max(noise, std::abs(quantity->value - quantities[side]->value));
    }
  }
  return least[0] > far * most[1] || least[1] > far * most[0] ||
         std::abs(quantities[0]->value - quantities[1]->value) > far_beyond_noise * noise;
}

// Whether only the clock's jumps can have moved it. A timing with more digits varies by itself,
// unlike "3.1415 m/s", and a simulated time falls where its loop is cut short.
bool is_coarse_timing(const Field& field, const Field& later) {
  const Quantity was = quantity_of(field.text).value_or(Quantity{}),
                 is = quantity_of(later.text).value_or(Quantity{});
  return field.kind == Field::Kind::timing &&
         std::strtod(fmt::format("{:.4g}", was.value).c_str(), nullptr) == was.value &&
         !(was.is_duration && was.unit == is.unit && is.value < was.value);
}

// Each size of jump gives a timing another value, unless it is a speed that has fallen to 0.
bool is_decided_by_limit(const Variation* variation) {
  const std::string& first = variation->values.front();
  const std::optional<Quantity> quantity = quantity_of(first);
  return !variation->is_by_itself && (!quantity || quantity->value != 0) &&
         std::ranges::count(variation->values, first) == std::ssize(variation->values);
}

// Noise varies in both builds, and takes new values. A result that flips between two is none.
bool is_noise(const Field& a, const Field& b, const std::array<const Variation*, 2>& variations) {
  // A speed that has been rounded to 0 cannot fall further.
  if (a.kind == Field::Kind::timing && b.kind == Field::Kind::timing)
    return variations[0] != nullptr || variations[1] != nullptr;
  std::set<std::string_view> values{a.text, b.text};
  for (const Variation* variation : variations) {
    if (variation == nullptr || !variation->is_fresh) return false;
    values.insert(variation->values.begin(), variation->values.end());
  }
  if (a.is_numeric() && b.is_numeric())
    return values.size() > 2 && std::ranges::none_of(variations, is_decided_by_limit);
  // Words must never repeat, as in the name of a temporary file.
  return a.kind != Field::Kind::mark && b.kind != Field::Kind::mark &&
         values.size() == 2 + variations[0]->values.size() + variations[1]->values.size();
}

struct Match {
  bool is_alike = true, is_unsteady = false;
  std::vector<std::string> set_aside;
};

Match match_lines(const Line& a, const Line& b, const Spellings& spellings) {
  Match match;
  if (a.text == b.text) return match;
  const std::array fields{a.fields(), b.fields()};
  const auto from = [](const Field& field, const Line& line) {
    return line.text.substr(static_cast<std::size_t>(field.text.data() - line.text.data()));
  };
  // The field after the `size` bytes from `first` on, or 0 if they end inside one.
  const auto field_after = [&](std::size_t side, std::size_t first, std::size_t size) {
    const char* const end = fields[side][first].text.data() + size;
    while (fields[side][first].space_before.data() < end) ++first;
    return fields[side][first].space_before.data() == end ? first : 0;
  };
  // Columns are padded, so the space beside a field that is set aside goes with it.
  bool follows_aside = false;
  for (std::size_t i = 0, j = 0;;) {
    const Field &x = fields[0][i], &y = fields[1][j];
    const std::vector<Spellings::Found> found = spellings.at_start_of(from(x, a), from(y, b));
    const auto whole = std::ranges::find_if(found, [&](const Spellings::Found& pair) {
      return field_after(0, i, pair.sizes[0]) != 0 && field_after(1, j, pair.sizes[1]) != 0;
    });
    if (whole != found.end()) {
      if (whole->is_time) match.set_aside.emplace_back(x.text.data(), whole->sizes[0]);
      i = field_after(0, i, whole->sizes[0]), j = field_after(1, j, whole->sizes[1]);
      follows_aside = true;
      continue;
    }
    const std::array variations{variation_of(a, i), variation_of(b, j)};
    const bool is_gross = x.text != y.text && lie_far_apart(x, y, variations);
    const bool is_aside = x.text != y.text && !is_gross && is_noise(x, y, variations);
    if (is_aside) {
      match.set_aside.emplace_back(x.text);
    } else if (x.text != y.text || (x.space_before != y.space_before && !follows_aside)) {
      match.is_alike = false;
      match.is_unsteady = !is_gross && (variations[0] != nullptr || variations[1] != nullptr);
      return match;
    }
    if (x.text.empty()) return match;
    ++i, ++j, follows_aside = is_aside;
  }
}

AsideLine aside_of(const std::string& where, const Line& line, std::vector<std::string> fields) {
  return {where, line.number, std::string(line.text), std::move(fields)};
}

// Threads, of the host or of a kernel, print their lines in any order.
std::optional<Comparison> compare_in_any_order(const std::string& where, const Text& a,
                                               const Text& b, const Spellings& spellings) {
  if (a.lines.size() != b.lines.size()) return std::nullopt;
  Pairing pairing(a.lines, b.lines);
  pairing.pair_by([](const Line& line) { return line.text; });
  pairing.pair_by([](const Line& line) {
    return pattern_of(line, [&](std::size_t index, const Field&) {
      const Variation* const variation = variation_of(line, index);
      return variation != nullptr && variation->is_fresh;
    });
  });
  pairing.pair_by([](const Line&) { return 0; });
  Comparison result;
  std::size_t last_fixed = 0;
  for (std::size_t index = 0; index < a.lines.size(); ++index) {
    const std::string shape = shape_of(a.lines[index]);
    const bool is_fixed = !a.moving_shapes.contains(shape) && !b.moving_shapes.contains(shape);
    if (is_fixed && std::exchange(last_fixed, pairing.partners[index]) > pairing.partners[index])
      return std::nullopt;
    Match match = match_lines(a.lines[index], b.lines[pairing.partners[index]], spellings);
    if (!match.is_alike) return std::nullopt;
    if (!match.set_aside.empty() || pairing.partners[index] != index)
      result.set_aside.push_back(aside_of(where, a.lines[index], std::move(match.set_aside)));
  }
  return result;
}

// Of a long line, the part where it first differs from the other.
std::string shown(const Line* line, const Line* other) {
  if (line == nullptr) return "(no more lines)";
  constexpr std::size_t longest = 200;
  std::size_t start = 0;
  if (other != nullptr) {
    const auto at = std::ranges::mismatch(line->text, other->text).in1 - line->text.begin();
    if (std::cmp_greater(at, longest / 2) &&
        std::max(line->text.size(), other->text.size()) > longest)
      start = static_cast<std::size_t>(at) - longest / 2;
  }
  return (start == 0 ? "" : "...") + std::string(line->text.substr(start, longest));
}

}  // namespace

Text::Text(std::string_view bytes, const Ignored& ignored, const Words& words) {
  // A final line break makes an empty last line, so that its absence shows.
  std::uint64_t number = 0;
  for (bool has_more = !bytes.empty(); has_more;) {
    has_more = bytes.find('\n') != std::string_view::npos;
    Line line{take_until(bytes, '\n'), &words, ++number};
    std::string rest(ignored.empty() ? "" : line.text);
    if (std::vector<std::string> matches = ignored.strike_from(rest); !matches.empty()) {
      struck.push_back({"", number, std::string(line.text), std::move(matches), true});
      if (trim(rest).empty()) continue;
      line.text = shortened_.emplace_back(std::move(rest));
    }
    lines.push_back(std::move(line));
  }
  if (lines.size() == 1 && lines[0].text.empty()) lines.clear();
}

void Text::learn_from(const Text& rerun, Trust trust) {
  const bool only_timings = trust == Trust::coarse_timings;
  Pairing pairing(lines, rerun.lines);
  pairing.pair_by([](const Line& line) { return line.text; });
  pairing.pair_by([](const Line& line) {
    return pattern_of(
        line, [](std::size_t, const Field& field) { return field.kind == Field::Kind::timing; });
  });
  // A log that is written by the clock has other lines, whose results would seem to vary.
  pairing.pair_by(shape_of, true);
  pairing.pair_by(outline_of, true);

  // A column is one field of all the lines that have one shape.
  struct Column {
    std::set<std::string_view> before, after;
    std::vector<Variation*> variations;
  };
  std::unordered_map<std::string, std::map<std::size_t, Column>> columns;
  std::size_t last = no_line;
  for (std::size_t index = 0; index < lines.size(); ++index) {
    Line& line = lines[index];
    const std::size_t partner = pairing.partners[index];
    if (partner == no_line) {
      line.comes_and_goes = line.comes_and_goes || !only_timings;
      continue;
    }
    if (!only_timings && last != no_line && partner < pairing.partners[last])
      moving_shapes.insert({shape_of(line), shape_of(lines[last])});
    last = index;
    if (line.text == rerun.lines[partner].text) continue;
    const std::vector<Field> own = line.fields(), other = rerun.lines[partner].fields();
    auto& of_shape = columns[shape_of(line)];
    for (std::size_t field = 0; field < own.size(); ++field) {
      if (own[field].text == other[field].text) continue;
      if (only_timings && !is_coarse_timing(own[field], other[field])) continue;
      Column& column = of_shape[field];
      column.before.insert(own[field].text);
      column.after.insert(other[field].text);
      column.variations.push_back(&line.variations[field]);
      column.variations.back()->values.emplace_back(other[field].text);
      column.variations.back()->is_by_itself |= trust == Trust::all;
    }
  }
  for (const auto& [shape, of_shape] : columns) {
    for (const auto& [field, column] : of_shape) {
      if (std::ranges::includes(column.before, column.after)) {
        moving_shapes.insert(shape);
        continue;
      }
      for (Variation* variation : column.variations) variation->is_fresh = true;
    }
  }
  for (std::size_t index = 0; index < rerun.lines.size(); ++index) {
    if (!pairing.is_taken[index] && !only_timings) extra_lines.emplace(rerun.lines[index].text);
  }
}

Comparison compare_texts(const std::string& where, const Text& a, const Text& b,
                         const Spellings& spellings) {
  Comparison result;
  for (std::size_t index = 0; index < std::max(a.lines.size(), b.lines.size()); ++index) {
    const Line* const x = index < a.lines.size() ? &a.lines[index] : nullptr;
    const Line* const y = index < b.lines.size() ? &b.lines[index] : nullptr;
    Match match =
        x != nullptr && y != nullptr ? match_lines(*x, *y, spellings) : Match{false, false, {}};
    if (match.is_alike) {
      if (!match.set_aside.empty())
        result.set_aside.push_back(aside_of(where, *x, std::move(match.set_aside)));
      continue;
    }
    if (!a.moving_shapes.empty() || !b.moving_shapes.empty()) {
      if (auto unordered = compare_in_any_order(where, a, b, spellings)) {
        result = std::move(*unordered);
        break;
      }
    }
    const auto is_unsteady = [](const Line* line, const Text& other) {
      return line != nullptr && (line->comes_and_goes || other.extra_lines.contains(line->text));
    };
    Finding& finding = result.finding.emplace();
    finding.summary = fmt::format("line {} of {}", (x != nullptr ? x : y)->number, where);
    finding.details = {"A: " + shown(x, y), "B: " + shown(y, x)};
    if (match.is_unsteady || is_unsteady(x, b) || is_unsteady(y, a))
      finding.cause = Cause::unrepeatable;
    break;
  }
  for (AsideLine aside : a.struck.empty() ? b.struck : a.struck) {
    aside.where = where;
    result.set_aside.push_back(std::move(aside));
  }
  return result;
}

}  // namespace samebrot::crosscheck
