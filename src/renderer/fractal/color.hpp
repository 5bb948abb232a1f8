// From escapes to pixels. Light is summed in integers, so the order of the samples cannot matter.
#pragma once

#include "fractal/sample.hpp"
#include "samebrot/math.hpp"

namespace samebrot::fractal {

/// Linear light, 0 to 65535.
struct alignas(8) Light {
  std::uint16_t r, g, b;
};

struct LightSum {
  std::uint32_t r = 0, g = 0, b = 0;

  SAMEBROT_INLINE void add(Light light) {
    r += light.r;
    g += light.g;
    b += light.b;
  }

  [[nodiscard]] SAMEBROT_INLINE Light mean(std::uint32_t samples) const {
    if (samples == 1) return {narrow(r), narrow(g), narrow(b)};
    const std::uint32_t half = samples / 2;
    return {narrow((r + half) / samples), narrow((g + half) / samples),
            narrow((b + half) / samples)};
  }

  SAMEBROT_INLINE static std::uint16_t narrow(std::uint32_t level) {
    return static_cast<std::uint16_t>(level);
  }
};

constexpr std::uint32_t ramp_size = 4096;
constexpr std::uint32_t light_levels = 65536;

struct Coloring {
  /// The palette's cycle, in ramp_size steps.
  const Light* ramp;
  /// The sRGB byte for each of the light_levels.
  const std::uint8_t* to_srgb;
  Light interior;
  /// A sample's step on the ramp is scaled_count() * density + offset; neither is negative.
  double density, offset;
  /// log2(log2(escape radius^2)).
  float escape_level;
  bool square_root;
  bool shaded;

  /// The smooth count, or its square root.
  [[nodiscard]] SAMEBROT_INLINE double scaled_count(std::uint64_t count, float log_norm) const {
    const float fraction = 1 - (samebrot::log2(log_norm) - escape_level);
    const double smooth = larger(static_cast<double>(count) + static_cast<double>(fraction), 0.0);
    return square_root ? raw_sqrt(smooth) : smooth;
  }

  [[nodiscard]] SAMEBROT_INLINE Light light(const Escape& escape) const {
    if (escape.count == 0) return interior;
    const float log_norm = samebrot::log2(escape.norm);
    const double step = smaller(scaled_count(escape.count, log_norm) * density + offset, 0x1p62);
    const Light color = ramp[static_cast<std::int64_t>(step) & (ramp_size - 1)];
    return shaded ? dimmed(color, brightness(escape, log_norm)) : color;
  }

  /// Writes the three bytes of a pixel.
  SAMEBROT_INLINE void encode(Light light, std::uint8_t* rgb) const {
    rgb[0] = to_srgb[light.r];
    rgb[1] = to_srgb[light.g];
    rgb[2] = to_srgb[light.b];
  }

 private:
  /// The distance to the set, |z| ln|z| / |dz/dc|, in 65536ths of a pixel and at most one pixel.
  SAMEBROT_INLINE static std::uint32_t brightness(const Escape& escape, float log_norm) {
    constexpr float half_ln2 = 0.34657359F;
    const float pixels = half_ln2 * log_norm * raw_sqrt(escape.norm_over_slope);
    // A slope that overflowed leaves a NaN, and belongs to a sample on the boundary.
    return pixels >= 0 ? static_cast<std::uint32_t>(smaller(pixels, 1.0F) * 65536) : 0;
  }

  SAMEBROT_INLINE static Light dimmed(Light color, std::uint32_t level) {
    return {static_cast<std::uint16_t>(color.r * level >> 16),
            static_cast<std::uint16_t>(color.g * level >> 16),
            static_cast<std::uint16_t>(color.b * level >> 16)};
  }
};

}  // namespace samebrot::fractal
