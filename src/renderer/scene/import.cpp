// What the readers of other programs' parameter files share.
#include "scene/import.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "scene/decimal.hpp"
#include "scene/palette.hpp"
#include "support/text.hpp"

namespace samebrot {

void Import::copy(std::string_view key, std::string_view our_key, std::string_view fallback) {
  if (const Entry* entry = document_.find(key)) {
    document_.read(*entry, [&](std::string_view text) { set_scene_value(scene, our_key, text); });
  } else if (!fallback.empty()) {
    set_scene_value(scene, our_key, fallback);
  }
}

void Import::copy_rotation(std::string_view key, Turn turn) {
  copy(key, "rotate");
  if (turn == Turn::opposite && scene.rotate != 0) scene.rotate = -scene.rotate;
}

double Import::number(std::string_view key, double fallback) const {
  const Entry* entry = document_.find(key);
  if (entry == nullptr) return fallback;
  return document_.read(*entry, [&](std::string_view text) {
    return to_double(parse_in_range(trim(text), key, "-1e300", "1e300"));
  });
}

bool Import::flag(std::string_view key, bool fallback) const {
  const Entry* entry = document_.find(key);
  if (entry == nullptr) return fallback;
  const std::string word = lowercase(trim(entry->value));
  return word == "true" || (word != "false" && number(key, 0) != 0);
}

bool Import::differs(std::string_view key, double usual) const {
  const Entry* entry = document_.find(key);
  if (entry == nullptr) return false;
  const std::string word = lowercase(trim(entry->value));
  if (word == "true" || word == "false") return usual != (word == "true" ? 1 : 0);
  try {
    return number(key, usual) != usual;
  } catch (const InputError&) {
    return true;
  }
}

Palette Import::colors(std::string_view key) const {
  const Entry* entry = document_.find(key);
  if (entry == nullptr) return {};
  return document_.read(*entry, [&](std::string_view text) {
    const std::vector<std::string_view> levels = split_list(text, 3 * max_palette_colors);
    check_palette_size((levels.size() + 2) / 3, key);
    if (levels.size() % 3 != 0) {
      throw InputError(fmt::format("{}: each colour needs three numbers", key));
    }
    const auto level = [&](std::size_t index) {
      return static_cast<std::uint8_t>(parse_whole(levels[index], key, "0", "255"));
    };
    Palette palette;
    for (std::size_t index = 0; index < levels.size(); index += 3) {
      palette.push_back({level(index), level(index + 1), level(index + 2)});
    }
    return palette;
  });
}

void Import::refuse(std::string_view key, std::string_view why) const {
  const Entry& entry = *document_.find(key);
  document_.refuse(entry.line, fmt::format("{}: {} {}", key, excerpt(entry.value), why));
}

void Import::refuse_formula_if(bool condition, std::string_view key) const {
  if (condition) refuse(key, "asks for another formula; samebrot draws only z^2 + c, from z = 0");
}

void Import::refuse_transform_if(bool condition, std::string_view key,
                                 std::string_view name) const {
  if (condition) refuse(key, fmt::format("asks for {}, which samebrot lacks", name));
}

void Import::lack_coloring_if(bool condition, std::string_view key) {
  if (condition) lacking_.emplace_back(key);
}

void Import::ignore_if(bool condition, std::string_view key) {
  if (condition) ignored_.emplace_back(key);
}

void Import::warn_of_other_keys(std::string_view program, std::string_view known) {
  const std::vector<std::string_view> patterns = split_list(known, max_values);
  std::vector<std::string> others;
  for (const Entry& entry : document_.entries) {
    const auto matches = [&](std::string_view pattern) {
      return pattern.ends_with('*') ? entry.key.starts_with(pattern.substr(0, pattern.size() - 1))
                                    : entry.key == pattern;
    };
    if (std::none_of(patterns.begin(), patterns.end(), matches))
      others.push_back(excerpt(entry.key));
  }
  if (others.empty()) return;
  constexpr std::size_t most_named = 20;
  if (others.size() > most_named) {
    others[most_named] = fmt::format("and {} more", others.size() - most_named);
    others.resize(most_named + 1);
  }
  warnings_.push_back(fmt::format("{}: read as a file from {}, ignoring the unknown keys {}",
                                  document_.origin, program, fmt::join(others, ", ")));
}

LoadedScene Import::finish() const {
  LoadedScene loaded{scene, warnings_};
  if (!ignored_.empty()) {
    loaded.warnings.push_back(fmt::format("{}: the result may differ, since samebrot ignores {}",
                                          document_.origin, fmt::join(ignored_, ", ")));
  }
  if (!lacking_.empty()) {
    loaded.warnings.push_back(
        fmt::format("{}: the colours will differ, since samebrot lacks the colouring set by {}",
                    document_.origin, fmt::join(lacking_, ", ")));
  }
  return loaded;
}

}  // namespace samebrot
