// A scene: everything that decides a picture's pixels, and nothing else.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace samebrot {

enum class Method : std::uint8_t { automatic, direct, perturbation };
enum class Precision : std::uint8_t { double_precision, single_precision };
enum class Shading : std::uint8_t { none, distance };
/// The function of the smooth count that moves through the palette.
enum class ColorScale : std::uint8_t { sqrt, linear };

/// An sRGB colour.
struct Rgb {
  std::uint8_t r = 0, g = 0, b = 0;
  bool operator==(const Rgb&) const = default;
};

/// Colours spread evenly round a cycle.
using Palette = std::vector<Rgb>;

/// The built-in palettes; the first is the default.
std::vector<std::string> palette_names();
/// A built-in palette by name, a list such as "#000000,#ff8000", or else a Fractint .map file by
/// path (UTF-8).
Palette load_palette(std::string_view name_or_file);
Palette default_palette();

struct Scene {
  /// Decimal numbers of any length. The view is 4 / zoom high.
  std::string re = "-0.75", im = "0", zoom = "1.5";
  std::uint32_t width = 1920, height = 1080;
  std::uint64_t iterations = 10000;
  /// Samples along each side of a pixel.
  std::uint32_t samples = 1;
  /// Degrees. An offset from the centre is mirrored by `flip` (the imaginary axis then points
  /// down), then multiplied by exp(i rotate): the picture turns clockwise.
  double rotate = 0;
  bool flip = false;
  double escape_radius = 256;
  Method method = Method::automatic;
  Precision precision = Precision::double_precision;
  /// Fraction bits of the reference orbit; without a value, as many as the zoom needs.
  std::optional<std::uint32_t> orbit_bits;

  /// A sample's place in the palette, in cycles, is scale(smooth count) * density + offset.
  Palette palette = default_palette();
  ColorScale color_scale = ColorScale::sqrt;
  /// Without a value, it is fitted to the counts in the view.
  std::optional<double> color_density;
  double color_offset = 0;
  Rgb interior_color;
  Shading shading = Shading::none;

  std::uint32_t recipe = 1;

  bool operator==(const Scene&) const = default;
};

/// Throws InputError, naming the key, if a value is malformed or beyond a limit.
void validate(const Scene& scene);

/// Sets one value from its text, as a flag or a scene file gives it. `key` is the name of a member
/// of Scene, or "center" (RE,IM) or "size" (WxH). Throws InputError as validate() does.
void set_scene_value(Scene& scene, std::string_view key, std::string_view text);

/// The scene as a TOML file that parses back to an equal scene.
std::string to_toml(const Scene& scene);

struct LoadedScene {
  Scene scene;
  /// What the file asked for and the picture will lack, a line each.
  std::vector<std::string> warnings;
};

/// Reads scene text in any known format, told by its content. `origin` names it in errors.
LoadedScene parse_scene(std::string_view text, std::string_view origin);
/// Reads a scene file in any known format, or the scene inside a PNG.
LoadedScene load_scene(const std::filesystem::path& file);

/// The words that scene files and flags use.
std::string_view to_string(Method method);
std::string_view to_string(Precision precision);

}  // namespace samebrot
