// An entry of a Fractint .par file: its view and its colours.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "samebrot/math.hpp"
#include "scene/decimal_math.hpp"
#include "scene/import.hpp"
#include "scene/palette.hpp"
#include "scene/par_file.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

constexpr double degrees_per_radian = 180 / std::numbers::pi;

/// Those read here, then those that only tune the program, its screen or its sound.
constexpr std::string_view fractint_keys =
    "reset,type,params,invert,initorbit,corners,center-mag,maxiter,bailout,bailoutest,colors,map,"
    "inside,outside,logmap,potential,distest,decomp,biomorph,ranges,fillcolor,passes,3d,"
    "float,periodicity,symmetry,mathtolerance,bfdigits,logmode,rseed,function,formula*,proximity,"
    "cycle*,video,viewwindows,aspectdrift,savename,savetime,overwrite,batch,comment,recordcolors,"
    "textcolors,showdot,showorbit,orbit*,screencoords,sound,hertz,volume,attenuate,polyphony,"
    "wavetype,attack,decay,sustain,srelease,scalemap";

/// The numbers between the slashes, of which there must be from `fewest` to `most`.
std::vector<Decimal> numbers_of(const Document& document, const Entry& entry, std::size_t fewest,
                                std::size_t most) {
  return document.read(entry, [&](std::string_view text) {
    std::vector<Decimal> numbers;
    while (!text.empty() && numbers.size() <= most) {
      numbers.push_back(parse_in_range(take_until(text, '/'), entry.key, "-1e999999", "1e999999"));
    }
    if (numbers.size() < fewest || numbers.size() > most) {
      throw InputError(
          fmt::format("{}: expected {} to {} numbers with / between", entry.key, fewest, most));
    }
    return numbers;
  });
}

bool has_other_word(const Document& document, std::string_view key, std::string_view usual) {
  const Entry* entry = document.find(key);
  return entry != nullptr && lowercase(entry->value) != usual;
}

void check_fractint_formula(const Import& file, const Document& document) {
  file.refuse_formula_if(!is_mandel_entry(document), "type");
  if (const Entry* params = document.find("params")) {
    // The first two are added to the orbit's start, and the rest are left from other formulas.
    std::vector<Decimal> start = numbers_of(document, *params, 0, 10);
    start.resize(2);
    file.refuse_formula_if(!start[0].digits.empty() || !start[1].digits.empty(), "params");
  }
  file.refuse_formula_if(has_other_word(document, "initorbit", "pixel") &&
                             has_other_word(document, "initorbit", "0/0"),
                         "initorbit");
  if (const Entry* invert = document.find("invert")) {
    std::string_view text = invert->value;
    file.refuse_transform_if(take_until(text, '/') != "0", "invert", "an inversion");
  }
}

/// The part of the plane that an entry shows. The angles are in degrees.
struct Frame {
  Decimal re, im, zoom;
  /// Width over height.
  double aspect = 0;
  double rotate = 0, skew = 0;
  bool flip = false;
};

/// x / y / magnification / x factor / rotation / skew. The view is 2 / magnification high.
Frame frame_from_center(std::vector<Decimal> numbers) {
  numbers.resize(6);
  const double factor = numbers[3].digits.empty() ? 1 : to_double(numbers[3]);
  const bool upside_down = numbers[2].negative;
  numbers[2].negative = false;
  return {.re = numbers[0],
          .im = numbers[1],
          .zoom = numbers[2] * to_decimal(2),
          .aspect = 4 / (3 * std::abs(factor)),
          .rotate = ((factor < 0) != upside_down ? 180 : 0) - to_double(numbers[4]),
          .skew = to_double(numbers[5]),
          .flip = factor < 0};
}

/// The top left corner is (first, fourth), the bottom right (second, third), and the bottom left
/// (fifth, sixth).
Frame frame_from_corners(std::vector<Decimal> numbers) {
  if (numbers.size() == 5) throw InputError("corners: expected 4 or 6 numbers with / between");
  if (numbers.size() == 4) numbers.insert(numbers.end(), {numbers[0], numbers[2]});
  const std::array sides{numbers[1] - numbers[4], numbers[2] - numbers[5], numbers[0] - numbers[4],
                         numbers[3] - numbers[5]};
  // In units of 10^scale, the sides fit a double.
  const std::int64_t scale = order_of(*std::ranges::max_element(sides, magnitude_below));
  const auto side = [&](std::size_t index) {
    return to_double(sides[index] * Decimal{false, "1", -scale});
  };
  const double right_x = side(0), right_y = side(1), up_x = side(2), up_y = side(3);
  const double area = right_x * up_y - right_y * up_x;
  if (std::abs(area) < 1e-9) throw InputError("corners: they enclose no area");
  const double width = samebrot::sqrt(right_x * right_x + right_y * right_y);
  const double height = std::abs(area) / width;
  const Decimal half = to_decimal(0.5);
  return {
      .re = (numbers[0] + numbers[1]) * half,
      .im = (numbers[2] + numbers[3]) * half,
      .zoom = rounded_to_digits(to_decimal(4 / height), 12) * Decimal{false, "1", -scale},
      .aspect = width / height,
      .rotate = samebrot::atan2(right_y, right_x) * degrees_per_radian,
      .skew = samebrot::atan2(right_x * up_x + right_y * up_y, std::abs(area)) * degrees_per_radian,
      .flip = area < 0};
}

void show_frame(const Frame& frame, Import& file) {
  set_scene_value(file.scene, "re", to_text(frame.re));
  set_scene_value(file.scene, "im", to_text(frame.im));
  set_scene_value(file.scene, "zoom", to_text(frame.zoom));
  set_scene_value(file.scene, "rotate", fmt::format("{:.12g}", frame.rotate));
  file.scene.flip = frame.flip;
  // The entry has no size, so its shape is fitted into the default one.
  const double width = std::min<double>(file.scene.width, file.scene.height * frame.aspect);
  const double height = std::min<double>(file.scene.height, file.scene.width / frame.aspect);
  file.scene.width = static_cast<std::uint32_t>(std::max(1.0, std::round(width)));
  file.scene.height = static_cast<std::uint32_t>(std::max(1.0, std::round(height)));
  // Less comes from the rounding of the corners.
  constexpr double least_seen_skew = 0.1;
  file.ignore_if(std::abs(frame.skew) > least_seen_skew,
                 fmt::format("the skew of {:.1f} degrees", std::abs(frame.skew)));
}

void read_fractint_view(Import& file, const Document& document) {
  // The last of the two counts. Without a value, either only says how the program should save.
  Entry view{"corners", "-2.5/1.5/-1.5/1.5", 0};
  for (const Entry& entry : document.entries) {
    if ((entry.key == "corners" || entry.key == "center-mag") && !entry.value.empty()) view = entry;
  }
  const bool corners = view.key == "corners";
  const std::vector<Decimal> numbers = numbers_of(document, view, corners ? 4 : 3, 6);
  document.read(view, [&](std::string_view /*text*/) {
    show_frame(corners ? frame_from_corners(numbers) : frame_from_center(numbers), file);
  });
  file.copy("maxiter", "iterations", "150");
}

/// Three letters of six bits each are a colour, as is #rrggbb; <n> blends n colours between two.
Palette decode_colors(std::string_view text) {
  constexpr std::string_view letters =
      "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_`abcdefghijklmnopqrstuvwxyz";
  const auto refuse = [&] {
    return InputError(fmt::format("colors: expected one of up to {} colours at {}", fractint_colors,
                                  excerpt(text)));
  };
  const auto level = [&](std::size_t index) {
    const std::size_t place = index < text.size() ? letters.find(text[index]) : letters.size();
    if (place >= letters.size()) throw refuse();
    return static_cast<std::uint8_t>(place);
  };
  const bool has_eight_bits = text.starts_with('#');
  Palette colors;
  while (!text.empty()) {
    std::size_t steps = 1;
    if (text.starts_with('<') && !colors.empty()) {
      text.remove_prefix(1);
      steps += parse_whole(take_until(text, '>'), "colors", "0", "254");
    }
    if (colors.size() + steps > fractint_colors) throw refuse();
    const Rgb to = has_eight_bits ? parse_color(text.substr(0, 7), "colors")
                                  : Rgb{level(0), level(1), level(2)};
    text.remove_prefix(has_eight_bits ? 7 : 3);
    const Rgb from = colors.empty() ? to : colors.back();
    for (std::size_t step = 1; step <= steps; ++step) {
      const auto mix = [&](std::uint8_t a, std::uint8_t b) {
        return static_cast<std::uint8_t>((a * (steps - step) + b * step + steps / 2) / steps);
      };
      colors.push_back({mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)});
    }
  }
  if (has_eight_bits) return colors;
  const auto widen = [](unsigned six) { return static_cast<std::uint8_t>(six << 2U | six >> 4U); };
  for (Rgb& color : colors) color = {widen(color.r), widen(color.g), widen(color.b)};
  return colors;
}

/// Empty if there is no such file in `folder`. DOS cared for neither case nor extension.
Palette read_map(std::string_view name, const fs::path& folder, std::vector<fs::path>& files_read) {
  std::string leaf = printable(name.substr(name.find_last_of("/\\:") + 1));
  if (std::ranges::any_of(leaf, [](char byte) { return (byte & 0x80) != 0; })) return {};
  if (leaf.find('.') == std::string::npos) leaf += ".map";
  for (const fs::path& file : {folder / leaf, folder / lowercase(leaf)}) {
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) continue;
    files_read.push_back(file);
    return parse_fractint_map(read_small_file(file), path_to_utf8(file));
  }
  return {};
}

/// The entry that gives the colours, or null.
const Entry* colors_entry(const Document& document) {
  const Entry* colors = document.find("colors");
  return colors != nullptr ? colors : document.find("map");
}

/// The program's table, which inside= indexes too.
Palette read_table(const Document& document, const fs::path& folder,
                   std::vector<fs::path>& files_read) {
  const Entry* entry = colors_entry(document);
  if (entry == nullptr) return {};
  return document.read(*entry, [&](std::string_view text) {
    if (entry->key == "map") return read_map(text, folder, files_read);
    return text.starts_with('@') ? read_map(text.substr(1), folder, files_read)
                                 : decode_colors(text);
  });
}

/// Counts never take the table's first colour.
Palette cycle_of(Palette table) {
  if (table.size() > 1) table.erase(table.begin());
  return table;
}

void read_interior(Import& file, const Document& document, const Palette& table) {
  const Entry* inside = document.find("inside");
  const std::string word = inside == nullptr ? "1" : lowercase(inside->value);
  if (word == "maxiter" || word == "-1") {
    const Palette cycle = cycle_of(table);
    file.scene.interior_color = cycle[(file.scene.iterations - 1) % cycle.size()];
  } else if (word.find_first_not_of("0123456789") == std::string::npos) {
    const double index = std::fmod(file.number("inside", 1), static_cast<double>(table.size()));
    file.scene.interior_color = table[static_cast<std::size_t>(index)];
  } else {
    file.lack_coloring_if(true, "inside");
  }
}

void read_coloring(Import& file, const Document& document, const Palette& table) {
  bool follows_counts = true;
  const auto lack_if = [&](bool condition, const char* key) {
    file.lack_coloring_if(condition, key);
    follows_counts = follows_counts && !condition;
  };
  lack_if(has_other_word(document, "outside", "iter"), "outside");
  lack_if(file.differs("logmap", 0) && has_other_word(document, "logmap", "no"), "logmap");
  for (const char* key : {"potential", "distest", "decomp", "ranges"}) {
    lack_if(file.differs(key, 0), key);
  }
  file.lack_coloring_if(file.differs("biomorph", -1), "biomorph");
  file.lack_coloring_if(has_other_word(document, "bailoutest", "mod"), "bailoutest");
  file.lack_coloring_if(has_other_word(document, "fillcolor", "normal"), "fillcolor");
  if (table.empty()) {
    if (const Entry* entry = colors_entry(document)) {
      file.lack_coloring_if(true, excerpt(entry->value) + ", a map that is not beside the file");
    }
    return;
  }
  file.scene.palette = cycle_of(table);
  read_interior(file, document, table);
  if (!follows_counts) return;

  // The program's bailout is a square. A larger radius only shifts the smooth count.
  const double their_radius = samebrot::sqrt(std::max(4.0, file.number("bailout", 4)));
  const double count_shift =
      samebrot::log2(samebrot::log(file.scene.escape_radius) / samebrot::log(their_radius));
  // It numbers z = c as 0, the cycle starts at its count 1, and a band's middle is half a count on.
  constexpr double first_band = 2.5;
  const auto length = static_cast<double>(file.scene.palette.size());
  const double cycles = -(count_shift + first_band) / length;
  file.scene.color_scale = ColorScale::linear;
  file.scene.color_density = 1 / length;
  file.scene.color_offset = cycles - std::floor(cycles);
}

}  // namespace

Palette fractint_palette(const Document& document, const fs::path& folder,
                         std::vector<fs::path>& files_read) {
  const Palette table = read_table(document, folder, files_read);
  if (const Entry* entry = colors_entry(document); entry != nullptr && table.empty()) {
    document.refuse(entry->line, excerpt(entry->value) + " is a map that is not beside the file");
  }
  return cycle_of(table);
}

LoadedScene read_fractint(const Document& document, const fs::path& folder,
                          std::vector<fs::path>& files_read) {
  Import file(document);
  check_fractint_formula(file, document);
  read_fractint_view(file, document);
  read_coloring(file, document, read_table(document, folder, files_read));
  const Entry* passes = document.find("passes");
  file.ignore_if(passes != nullptr && lowercase(passes->value) == "o", "passes=o");
  file.ignore_if(has_other_word(document, "3d", "no"), "3d");
  file.warn_of_other_keys("Fractint", fractint_keys);
  return file.finish();
}

}  // namespace samebrot
