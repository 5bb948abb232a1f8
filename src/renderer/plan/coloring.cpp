#include "plan/coloring.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace samebrot {
namespace {

using fractal::light_levels;
using fractal::ramp_size;

/// The light level of an sRGB value between 0 and 255.
std::uint16_t light_level(double byte) {
  const double encoded = byte / 255;
  const double linear =
      encoded <= 0.04045 ? encoded / 12.92 : samebrot::pow((encoded + 0.055) / 1.055, 2.4);
  return static_cast<std::uint16_t>(std::floor(linear * (light_levels - 1) + 0.5));
}

struct SrgbTables {
  SrgbTables() {
    std::uint32_t level = 0;
    for (std::uint32_t byte = 0; byte < to_light.size(); ++byte) {
      to_light[byte] = light_level(byte);
      const std::uint32_t end = byte == 255 ? light_levels : light_level(byte + 0.5);
      for (; level < end; ++level) to_srgb[level] = static_cast<std::uint8_t>(byte);
    }
  }

  [[nodiscard]] fractal::Light light(Rgb color) const {
    return {to_light[color.r], to_light[color.g], to_light[color.b]};
  }

  std::array<std::uint16_t, 256> to_light{};
  std::array<std::uint8_t, light_levels> to_srgb{};
};

const SrgbTables& srgb_tables() {
  static const SrgbTables tables;
  return tables;
}

/// In cycles of the palette.
struct Spread {
  double density, offset;
};

/// Starts the palette at the view's lowest counts, and spreads it over the bulk of the rest.
Spread fit_spread(const fractal::Coloring& coloring, ColorScale scale,
                  std::span<const fractal::Escape> probed) {
  constexpr std::size_t fewest = 8;
  if (probed.size() < fewest) return {typical_density(scale), 0};
  std::vector<double> values;
  values.reserve(probed.size());
  for (const auto& escape : probed) {
    values.push_back(coloring.scaled_count(escape.count, samebrot::log2(escape.norm)));
  }
  std::sort(values.begin(), values.end());
  const double low = values.front();
  const double high = values[values.size() * 7 / 8];
  // Shallow views are mostly plain background, which should not take the whole palette.
  const double lowest_count = coloring.square_root ? low * low : low;
  const double cycles = std::clamp(lowest_count / 400, 0.25, 1.0);
  const double density = cycles / std::max(high - low, 0x1p-10);
  return {density, -low * density};
}

}  // namespace

double typical_density(ColorScale scale) { return scale == ColorScale::sqrt ? 0.25 : 1.0 / 256; }

std::vector<fractal::Light> make_ramp(const Palette& palette) {
  std::vector<fractal::Light> ramp;
  ramp.reserve(ramp_size);
  for (std::size_t step = 0; step < ramp_size; ++step) {
    const std::size_t stop = step * palette.size() / ramp_size;
    const std::size_t weight = step * palette.size() % ramp_size;
    const auto mix = [&](std::uint8_t from, std::uint8_t to) {
      return static_cast<std::uint8_t>((from * (ramp_size - weight) + to * weight + ramp_size / 2) /
                                       ramp_size);
    };
    const Rgb from = palette[stop];
    const Rgb to = palette[(stop + 1) % palette.size()];
    ramp.push_back(srgb_tables().light({mix(from.r, to.r), mix(from.g, to.g), mix(from.b, to.b)}));
  }
  return ramp;
}

fractal::Coloring make_coloring(const Scene& scene, std::span<const fractal::Light> ramp,
                                std::span<const fractal::Escape> probed) {
  const auto escape_norm = static_cast<float>(scene.escape_radius * scene.escape_radius);
  fractal::Coloring coloring{.ramp = ramp.data(),
                             .to_srgb = srgb_tables().to_srgb.data(),
                             .interior = srgb_tables().light(scene.interior_color),
                             .density = 0,
                             .offset = 0,
                             .escape_level = samebrot::log2(samebrot::log2(escape_norm)),
                             .square_root = scene.color_scale == ColorScale::sqrt,
                             .shaded = scene.shading == Shading::distance};
  const Spread spread = scene.color_density ? Spread{*scene.color_density, 0}
                                            : fit_spread(coloring, scene.color_scale, probed);
  const double offset = spread.offset + scene.color_offset;
  coloring.density = spread.density * ramp_size;
  coloring.offset = (offset - std::floor(offset)) * ramp_size;
  return coloring;
}

}  // namespace samebrot
