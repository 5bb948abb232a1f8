// The built-in palettes, lists of colours, and Fractint .map files.
#include "scene/palette.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <system_error>

#include "samebrot/error.hpp"
#include "scene/decimal.hpp"
#include "scene/par_file.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

struct BuiltIn {
  std::string_view name;
  std::string_view colors;
};

// Scene files may name these, so their colours are part of the recipe and never change.
constexpr std::array built_ins{
    BuiltIn{"tide",
            "#060b2b,#0b1e5b,#124092,#1f6cbd,#459bd8,#85c6e8,#c6e6f0,#f7f5e6,"
            "#fde3a0,#fbbd4f,#ef8c1f,#cc5a17,#963022,#5c1a30,#2e1032,#120a2a"},
    BuiltIn{"ember",
            "#0a0410,#260a2c,#521040,#851a40,#b62d31,#de501c,#f58220,#fdb642,"
            "#ffe289,#fff8dc,#ecd2ae,#c59b85,#946668,#623d50,#391f38,#190c20"},
    BuiltIn{"glacier",
            "#040d1a,#08203a,#0c3a5c,#12597c,#1f7c98,#3ba1b1,#6cc4c8,#a9e1de,"
            "#eefaf7,#ccdff2,#a2b9e3,#7b90cc,#5868aa,#3a457f,#212852,#0e142d"},
    BuiltIn{"forest",
            "#06130f,#0b2a20,#12452d,#226236,#43803c,#719e47,#a4ba5c,#d3d584,"
            "#f6efc4,#ecce8c,#d6a35b,#b3773a,#875128,#5a341d,#332115,#15150f"},
    BuiltIn{"orchid",
            "#0f0824,#261052,#4a1a80,#77249c,#a733a3,#d24d9c,#f07695,#fca8a2,"
            "#fee0cc,#d8f0e2,#90dad6,#4fb5c8,#2b87b0,#1f5a8e,#1a3465,#13183e"},
    BuiltIn{"spectrum",
            "#40288c,#3550c0,#2580d8,#1aabcf,#2bc9ab,#66da7b,#aae058,#e4d945,"
            "#fbbb37,#fa9130,#ee6337,#d83b4e,#b5246d,#8c1d84,#631f8b"},
    BuiltIn{"mono", "#000000,#262626,#808080,#d9d9d9,#ffffff,#d9d9d9,#808080,#262626"},
};

Palette parse_color_list(std::string_view text) {
  Palette palette;
  for (const std::string_view item : split_list(text, max_palette_colors)) {
    palette.push_back(parse_color(item, "palette"));
  }
  check_palette_size(palette.size(), "palette");
  return palette;
}

/// Removes the next number from a line of a .map file. Text may touch its last digit.
std::uint8_t take_channel(std::string_view& line, const std::string& where) {
  line = line.substr(std::min(line.size(), line.find_first_not_of(" \t,")));
  const std::string_view number = line.substr(0, line.find_first_not_of("0123456789.-"));
  if (number.empty()) throw InputError(where + ": expected a colour as three numbers, R G B");
  line.remove_prefix(number.size());
  // Some programs scale full brightness to 256.
  return static_cast<std::uint8_t>(
      std::min<std::uint64_t>(parse_whole(number, where, "0", "256"), 255));
}

}  // namespace

Rgb parse_color(std::string_view text, std::string_view key) {
  if (text.size() == 7 && text.starts_with('#')) {
    std::uint32_t value = 0;
    const char* const end = text.data() + text.size();
    if (std::from_chars(text.data() + 1, end, value, 16).ptr == end) {
      return {static_cast<std::uint8_t>(value >> 16U), static_cast<std::uint8_t>(value >> 8U),
              static_cast<std::uint8_t>(value)};
    }
  }
  throw InputError(fmt::format("{}: {} is not a colour such as #ff8000", key, excerpt(text)));
}

std::string format_color(Rgb color) {
  return fmt::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b);
}

void check_palette_size(std::size_t colors, std::string_view key) {
  if (colors == 0 || colors > max_palette_colors) {
    throw InputError(
        fmt::format("{}: a palette has from 1 to {} colours", key, max_palette_colors));
  }
}

Palette parse_fractint_map(std::string_view text, std::string_view origin) {
  const std::string normal = normalize_text(text);
  // Files from DOS may end in Ctrl-Z.
  std::string_view rest = std::string_view(normal).substr(0, normal.find('\x1A'));
  Palette palette;
  for (std::size_t number = 1; !rest.empty() && palette.size() <= max_palette_colors; ++number) {
    std::string_view line = trim(take_until(rest, '\n'));
    if (line.empty() || line.starts_with('#') || line.starts_with(';')) continue;
    const std::string where = fmt::format("{}:{}", origin, number);
    try {
      palette.push_back(
          {take_channel(line, where), take_channel(line, where), take_channel(line, where)});
    } catch (const InputError&) {
      // Fractint reads no further, so authors put their notes here.
      if (palette.size() == fractint_colors) break;
      throw;
    }
  }
  check_palette_size(palette.size(), origin);
  return palette;
}

std::vector<std::string> palette_names() {
  std::vector<std::string> names;
  names.reserve(built_ins.size());
  for (const BuiltIn& palette : built_ins) names.emplace_back(palette.name);
  return names;
}

Palette default_palette() { return parse_color_list(built_ins.front().colors); }

Palette load_palette(std::string_view name_or_file, const std::filesystem::path& folder,
                     std::vector<std::filesystem::path>& files_read) {
  const std::string name = lowercase(name_or_file);
  for (const BuiltIn& palette : built_ins) {
    if (palette.name == name) return parse_color_list(palette.colors);
  }
  if (name.starts_with('#')) return parse_color_list(name);

  const std::filesystem::path file = folder / path_from_utf8(name_or_file);
  std::error_code ignored;
  if (name.empty() || !std::filesystem::exists(split_entry_path(file).file, ignored)) {
    throw InputError(fmt::format("palette: {} is neither a file nor one of {}",
                                 excerpt(name_or_file), fmt::join(palette_names(), ", ")));
  }
  return read_palette_file(file, files_read);
}

Palette load_palette(std::string_view name_or_file) {
  std::vector<std::filesystem::path> files_read;
  return load_palette(name_or_file, {}, files_read);
}

}  // namespace samebrot
