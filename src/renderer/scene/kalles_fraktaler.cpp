// Kalles Fraktaler's .kfr files, and its .kfp palettes, which have the same keys.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "samebrot/math.hpp"
#include "scene/hybrid_formula.hpp"
#include "scene/import.hpp"

namespace samebrot {
namespace {

constexpr std::size_t cycle_length = 1024;
constexpr double default_bailout_radius = 10000;

/// The parameters, and the settings that bear on the picture's size or antialiasing.
constexpr std::string_view kalles_keys =
    "version,re,im,zoom,iterations,period,fractaltype,power,usehybridformula,hybridformula,seed,"
    "seedr,seedi,"
    "factorar,factorai,rotateangle,stretchangle,stretchamount,imagpointsup,exponentialmap,rotate,"
    "ratio,imagewidth,imageheight,targetwidth,targetheight,targetsupersample,jitter*,"
    "colors,colormethod,coloroffset,colorphasestrength,iterdiv,interiorcolor,differences,smooth,"
    "smoothmethod,smoothingmethod,bailoutradius*,bailoutnorm*,real,imag,flat,invtransition,"
    "multicolor,multicolors,blendmc,slope*,texture*,triangleinequalityaverage,useopengl,glsl,"
    "usesrgb";

void check_kalles_formula(const Import& file, const Document& document) {
  // A hybrid takes the place of FractalType and Power, which still name most others best.
  const bool uses_hybrid = file.flag("UseHybridFormula");
  const Entry* hybrid = document.find("HybridFormula");
  if (!uses_hybrid || hybrid == nullptr || !document.read(*hybrid, is_plain_hybrid)) {
    file.refuse_formula_if(file.number("FractalType", 0) != 0, "FractalType");
    file.refuse_formula_if(file.number("Power", 2) != 2, "Power");
    file.refuse_formula_if(uses_hybrid, "UseHybridFormula");
  }
  for (const char* key : {"SeedR", "SeedI"}) file.refuse_formula_if(file.flag(key), key);
}

/// Later versions count supersamples in ImageWidth, and keep the picture's size in TargetWidth.
void read_size(Import& file, const Document& document) {
  const bool has_width = document.find("TargetWidth") != nullptr;
  const bool has_height = document.find("TargetHeight") != nullptr;
  const bool has_target = has_width || has_height;
  file.copy(has_target ? "TargetWidth" : "ImageWidth", "width");
  file.copy(has_target ? "TargetHeight" : "ImageHeight", "height");
  if (has_width == has_height) return;

  // The missing side keeps the shape of the supersampled image, or else the program's own.
  const double image_width = file.number("ImageWidth", 0);
  const double image_height = file.number("ImageHeight", 0);
  const double aspect =
      image_width >= 1 && image_height >= 1 ? image_width / image_height : 16.0 / 9;
  const auto side = [](double pixels) {
    return static_cast<std::uint32_t>(std::clamp(std::round(pixels), 1.0, 1e6));
  };
  if (has_width) {
    file.scene.height = side(file.scene.width / aspect);
  } else {
    file.scene.width = side(file.scene.height * aspect);
  }
}

void read_kalles_view(Import& file, const Document& document) {
  file.refuse_transform_if(std::abs(file.number("StretchAmount", 0)) > negligible_stretch,
                           "StretchAmount", "a stretch");
  file.refuse_transform_if(file.flag("ExponentialMap"), "ExponentialMap", "an exponential map");

  file.copy("Re", "re", "0");
  file.copy("Im", "im");
  file.copy("Zoom", "zoom", "1");
  file.copy("Iterations", "iterations");
  read_size(file, document);

  // ImagPointsUp mirrors the offset after turning it, where a scene's flip comes first.
  file.scene.flip = !file.flag("ImagPointsUp");
  file.copy_rotation("RotateAngle", file.scene.flip ? Import::Turn::same : Import::Turn::opposite);
  // Kalles Fraktaler 2.15 ignores these two as well. A Ratio of 360 is no stretch.
  if (document.find("RotateAngle") == nullptr) {
    file.ignore_if(file.differs("Rotate", 0), "the obsolete Rotate");
    file.ignore_if(file.differs("Ratio", 360) && file.differs("Ratio", 0), "the obsolete Ratio");
  }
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
  file.lack_coloring_if(file.flag("UseOpenGL") && file.differs("UseSRGB", 0), "UseSRGB");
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
  // The program would spread a palette that the file does not hold.
  file.lack_coloring_if(keys.empty() && file.differs("IterDiv", 1), "IterDiv without Colors");
  file.lack_coloring_if(keys.empty() && file.differs("ColorOffset", 0),
                        "ColorOffset without Colors");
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

Palette kalles_fraktaler_palette(const Document& document) {
  const Palette keys = read_bgr(Import(document), "Colors");
  return keys.empty() ? keys : spread_round_cycle(keys);
}

LoadedScene read_kalles_fraktaler(const Document& document) {
  Import file(document);
  check_kalles_formula(file, document);
  read_kalles_view(file, document);
  read_coloring(file, document);
  // With this key come the program's many settings, which tune only its speed and its window.
  if (document.find("SettingsVersion") == nullptr) {
    file.warn_of_other_keys("Kalles Fraktaler", kalles_keys);
  }
  return file.finish();
}

}  // namespace samebrot
