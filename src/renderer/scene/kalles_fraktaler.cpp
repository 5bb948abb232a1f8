// Kalles Fraktaler's .kfr files.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "samebrot/math.hpp"
#include "scene/import.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

constexpr std::size_t cycle_length = 1024;
constexpr double default_bailout_radius = 10000;

Document parse_lines(std::string_view text, std::string_view origin) {
  Document document{std::string(origin), {}};
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = trim(take_until(text, '\n'));
    if (line.empty() || line.starts_with('#')) continue;
    // Skipping such a line could drop the rest of a coordinate that a mail program wrapped.
    if (line.find(':') == std::string_view::npos) {
      document.refuse(number, fmt::format("{} is not of the form Key: value", excerpt(line)));
    }
    if (document.entries.size() == max_values) document.refuse(number, "too many keys");
    const std::string key = lowercase(trim(take_until(line, ':')));
    if (!trim(line).empty()) document.entries.push_back({key, std::string(trim(line)), number});
  }
  return document;
}

void read_view(Import& file, const Document& document) {
  file.refuse_formula_if(file.number("FractalType", 0) != 0, "FractalType");
  file.refuse_formula_if(file.number("Power", 2) != 2, "Power");
  for (const char* key : {"UseHybridFormula", "SeedR", "SeedI"}) {
    file.refuse_formula_if(file.flag(key), key);
  }
  file.refuse_transform_if(std::abs(file.number("StretchAmount", 0)) > negligible_stretch,
                           "StretchAmount", "a stretch");
  file.refuse_transform_if(file.flag("ExponentialMap"), "ExponentialMap", "an exponential map");

  file.copy("Re", "re", "0");
  file.copy("Im", "im");
  file.copy("Zoom", "zoom", "1");
  file.copy("Iterations", "iterations");
  // Later versions count supersamples in ImageWidth, and keep the picture's size apart.
  const bool has_target = document.find("TargetWidth") != nullptr;
  file.copy(has_target ? "TargetWidth" : "ImageWidth", "width");
  file.copy(has_target ? "TargetHeight" : "ImageHeight", "height");

  // ImagPointsUp mirrors the offset after turning it, where a scene's flip comes first.
  file.scene.flip = !file.flag("ImagPointsUp");
  file.copy_rotation("RotateAngle", file.scene.flip ? Import::Turn::same : Import::Turn::opposite);
}

Palette read_bgr(const Import& file, std::string_view key) {
  Palette colors = file.colors(key);
  for (Rgb& color : colors) std::swap(color.r, color.b);
  return colors;
}

/// The program's own table: it eases from key to key along half a sine wave, and rounds down.
Palette spread_round_cycle(const Palette& keys) {
  Palette cycle(cycle_length);
  for (std::size_t index = 0; index < cycle_length; ++index) {
    const std::size_t place = index * keys.size();
    const Rgb from = keys[place / cycle_length];
    const Rgb to = keys[(place / cycle_length + 1) % keys.size()];
    const double fraction = static_cast<double>(place % cycle_length) / cycle_length;
    const double eased = (1 - samebrot::cos(std::numbers::pi * fraction)) / 2;
    const auto mix = [&](int a, int b) { return static_cast<std::uint8_t>(a + (b - a) * eased); };
    cycle[index] = {mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)};
  }
  return cycle;
}

/// Sets the escape radius, and returns the file's smooth count less the scene's.
double read_bailout(Import& file, const Document& document) {
  // Before SmoothingMethod, SmoothMethod chose the smoothing and the radius together.
  const bool is_recent = document.find("SmoothingMethod") != nullptr;
  const char* const smoothing = is_recent ? "SmoothingMethod" : "SmoothMethod";
  file.lack_coloring_if(file.flag(smoothing), smoothing);

  double radius = default_bailout_radius;
  if (is_recent && !file.flag(smoothing) && file.flag("BailoutRadiusPreset")) {
    constexpr double custom_preset = 3;
    const bool is_custom = file.number("BailoutRadiusPreset", 0) == custom_preset;
    radius = is_custom ? std::max(2.0, file.number("BailoutRadiusCustom", 2)) : 2;
  }
  // Between large radii the smooth count only shifts, so the default radius can serve for them.
  file.scene.escape_radius = std::min(radius, file.scene.escape_radius);
  // The program numbers z = c as 0, where a scene's count has 1.
  return samebrot::log2(samebrot::log(radius) / samebrot::log(file.scene.escape_radius)) - 1;
}

void note_lacking_coloring(Import& file, const Document& document) {
  for (const char* key : {"Slopes", "MultiColor", "Flat", "InvTransition", "ColorPhaseStrength",
                          "TextureEnabled", "TriangleInequalityAverage"}) {
    file.lack_coloring_if(file.flag(key), key);
  }
  file.lack_coloring_if(!file.flag("Smooth", true), "Smooth");
  // These shape the escape test, and so the bands of colour; 1 is the circle.
  for (const char* key : {"BailoutNormPreset", "real", "imag"}) {
    file.lack_coloring_if(file.number(key, 1) != 1, key);
  }
  const Entry* shader = document.find("GLSL");
  file.lack_coloring_if(
      file.flag("UseOpenGL") && shader != nullptr &&
          !shader->value.starts_with(R"(vec3\ colour()\ {\ return\ KF_Colour();\ })"),
      "GLSL");
}

void read_coloring(Import& file, const Document& document) {
  const double method = file.number("ColorMethod", 0);
  const bool is_linear = method == 0;
  const bool is_root = method == 1;
  file.lack_coloring_if(!is_linear && !is_root, "ColorMethod");
  note_lacking_coloring(file, document);
  const double count_shift = read_bailout(file, document);

  if (const Palette interior = read_bgr(file, "InteriorColor"); !interior.empty()) {
    file.scene.interior_color = interior.front();
  }
  const Palette keys = read_bgr(file, "Colors");
  // Colours chosen for a distance make noise, or a black picture, when indexed by counts.
  const bool is_distance = method >= 5 && method <= 8;
  if (keys.empty() || is_distance) return;
  file.scene.palette = spread_round_cycle(keys);
  // With another method, IterDiv divides something else than counts: the density is left to fit.
  if (!is_linear && !is_root) return;

  const double written_divisor = file.number("IterDiv", 1);
  const double divisor = written_divisor > 0 ? std::clamp(written_divisor, 1e-9, 1e30) : 1;
  const double entries = file.number("ColorOffset", 0) + (is_linear ? count_shift / divisor : 0);
  const double cycles = entries / cycle_length;
  file.scene.color_scale = is_linear ? ColorScale::linear : ColorScale::sqrt;
  file.scene.color_density = 1 / (divisor * cycle_length);
  file.scene.color_offset = cycles - std::floor(cycles);
}

}  // namespace

bool is_kalles_fraktaler(std::string_view text) {
  constexpr std::array telling_keys{"re",    "im",          "zoom",  "iterations",
                                    "power", "fractaltype", "colors"};
  while (!text.empty()) {
    const std::string_view line = trim(take_until(text, '\n'));
    const std::size_t mark = line.find_first_of(":=");
    if (mark == std::string_view::npos || line.starts_with('#')) continue;
    if (line[mark] == '=') return false;
    const std::string key = lowercase(trim(line.substr(0, mark)));
    if (std::find(telling_keys.begin(), telling_keys.end(), key) != telling_keys.end()) return true;
  }
  return false;
}

LoadedScene read_kalles_fraktaler(std::string_view text, std::string_view origin) {
  const Document document = parse_lines(text, origin);
  Import file(document);
  read_view(file, document);
  read_coloring(file, document);

  LoadedScene loaded = file.finish();
  if (document.find("RotateAngle") == nullptr && file.flag("Rotate")) {
    loaded.warnings.push_back(fmt::format(
        "{}: the obsolete key Rotate is ignored, as it is by Kalles Fraktaler 2.15", origin));
  }
  return loaded;
}

}  // namespace samebrot
