#include "machine/sampling.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <optional>

#include "approx/special_unit.hpp"
#include "samebrot/math.hpp"

namespace samebrot::machine {
namespace {

using Edge = Texture::Edge;
using Index = std::array<std::int64_t, 3>;

double tamed(float x) { return std::isnormal(x) || std::isinf(x) ? x : 0; }

/// Of the part of `weight` that goes to the higher texel. Ties go down, or else up.
int share(int weight, int fraction, bool ties_up) {
  return (weight * fraction + (ties_up ? 128 : 127)) / texel_parts;
}

/// For each face of a cube, the directions in which x and y grow: an axis from 1, with a sign.
constexpr std::array<std::array<int, 2>, 6> face_axes{
    {{-3, -2}, {3, -2}, {1, 3}, {1, -3}, {1, -2}, {-1, -2}}};

template <class Number>
std::pair<unsigned, std::array<Number, 3>> project(const std::array<Number, 3>& direction) {
  const auto length = [&](unsigned axis) {
    return std::isnan(static_cast<double>(direction[axis])) ? -1 : std::abs(direction[axis]);
  };
  const unsigned axis = length(2) >= length(1) && length(2) >= length(0) ? 2
                        : length(1) >= length(0)                         ? 1
                                                                         : 0;
  const unsigned face = 2 * axis + (direction[axis] < 0 ? 1 : 0);
  const auto along = [&](int way) { return way < 0 ? -direction[-way - 1] : direction[way - 1]; };
  return {face, {along(face_axes[face][0]), along(face_axes[face][1]), length(axis)}};
}

class Sampling {
 public:
  Sampling(const Texture& texture, Coordinates given, std::uint32_t layer) : texture_(texture) {
    const std::array<std::uint32_t, 3>& size = texture.levels.front().size;
    const std::uint32_t longest = std::max(size[0], size[1]);
    const bool is_solid = texture.shape == Texture::Shape::solid;
    const int of_depth = is_solid && size[2] > 2300 ? 22 : 21;
    const int of_faces = longest > 65536 ? 23 : longest > 8192 ? 22 : of_depth;
    fraction_bits_ = {of_faces, of_faces, of_depth};
    std::ranges::transform(given, place_.begin(), tamed);
    if (texture.shape == Texture::Shape::cube) {
      turn_to_face(given);
      slice_ += 6 * std::min(layer, size[2] / 6 - 1);
    } else if (!is_solid) {
      slice_ = std::min(layer, size[2] - 1);
    }
  }

  void add_level(unsigned level, int weight, bool filters, Taps& taps) const {
    const Image& image = texture_.levels[level];
    Index low{0, 0, slice_};
    std::array<int, 3> fractions{};
    for (unsigned axis = 0; axis < (texture_.shape == Texture::Shape::solid ? 3 : 2); ++axis) {
      const double texels = in_texels(image, axis);
      std::int64_t parts = texel_parts * static_cast<std::int64_t>(std::floor(texels));
      if (filters)
        parts = static_cast<std::int64_t>(std::floor(texels * texel_parts + 0.5)) - texel_parts / 2;
      if (texture_.edges[axis] == Edge::clamp && !(filters && texture_.is_seamless) && weight != 0)
        parts =
            std::clamp<std::int64_t>(parts, 0, std::int64_t{texel_parts} * (image.size[axis] - 1));
      low[axis] = parts >> 8;
      fractions[axis] = static_cast<int>(parts & 255);
    }
    const int far = share(weight, fractions[2], false);
    if (far != weight || weight == 0) add_quad(image, low, weight - far, fractions, taps);
    ++low[2];
    if (far != 0) add_quad(image, low, far, fractions, taps);
  }

 private:
  // ptxas scales the direction by an approximate reciprocal.
  void turn_to_face(Coordinates direction) {
    const float longest = std::fmax(std::fmax(std::abs(direction[0]), std::abs(direction[1])),
                                    std::abs(direction[2]));
    const approx::Bits scale =
        approx::unit::reciprocal<approx::Float>(std::bit_cast<approx::Bits>(longest));
    std::array<double, 3> scaled{};
    std::ranges::transform(direction, scaled.begin(), [&](float x) {
      const float product = x * std::bit_cast<float>(scale);
      return std::isnan(product) ? product : tamed(product);
    });
    const auto [face, on_face] = project(scaled);
    slice_ = face;
    // Anything below the middle stays below it.
    const auto from_edge = [](double x) {
      return std::isnan(x) ? 0.5 : (x < 0 ? std::min(x, -0x1p-40) : x) / 2 + 0.5;
    };
    place_ = {from_edge(on_face[0]), from_edge(on_face[1]), 0};
  }

  [[nodiscard]] double in_texels(const Image& image, unsigned axis) const {
    constexpr double far = 1 << 30;
    double x = std::clamp(place_[axis], -far, far);
    if (!texture_.has_unit_coordinates) return x;
    const Edge edge = texture_.edges[axis];
    x = edge == Edge::wrap || edge == Edge::mirror ? std::fmod(x, 2) : std::clamp(x, -2.0, 3.0);
    const double parts = 1 << fraction_bits_[axis];
    return std::floor(x * parts) / parts * image.size[axis];
  }

  void add_quad(const Image& image, const Index& low, int weight,
                const std::array<int, 3>& fractions, Taps& taps) const {
    const int right = share(weight, fractions[0], true);
    const int low_left = share(weight - right, fractions[1], false);
    const int low_right = share(right, fractions[1], true);
    const std::array weights{weight - right - low_left, right - low_right, low_left, low_right};
    Quad& quad = taps.quads[taps.count++];
    std::optional<unsigned> missing;
    for (unsigned corner = 0; corner < quad.size(); ++corner) {
      const auto address = locate(image, {low[0] + corner % 2, low[1] + corner / 2, low[2]});
      quad[corner] = {
          address.value_or(0), weights[corner],
          address && (corner % 2 == 0 || fractions[0] != 0) && (corner < 2 || fractions[1] != 0)};
      if (!address) missing = corner;
    }
    if (!missing) return;
    // Only three texels meet at a cube's corner.
    const int lost = std::exchange(quad[*missing].weight, 0), third = (lost + 1) / 3;
    quad[*missing ^ 1].weight += third;
    quad[*missing ^ 2].weight += third;
    quad[*missing ^ 3].weight += lost - 2 * third;
  }

  /// Nothing beyond the corner of a seamless cube.
  [[nodiscard]] std::optional<Address> locate(const Image& image, Index index) const {
    const std::int64_t side = image.size[0];
    const auto is_off = [&](unsigned axis) {
      return index[axis] < 0 || index[axis] >= image.size[axis];
    };
    if (texture_.is_seamless && is_off(0) && is_off(1)) return std::nullopt;
    if (texture_.is_seamless && (is_off(0) || is_off(1))) index = round_the_edge(index, side);
    for (unsigned axis = 0; axis < index.size(); ++axis) {
      if (!is_off(axis)) continue;
      const Edge edge = texture_.edges[axis];
      if (edge == Edge::border) return 0;
      const std::int64_t size = image.size[axis],
                         turn = (index[axis] % (2 * size) + 2 * size) % (2 * size);
      index[axis] = edge == Edge::clamp  ? std::clamp<std::int64_t>(index[axis], 0, size - 1)
                    : edge == Edge::wrap ? turn % size
                                         : std::min(turn, 2 * size - 1 - turn);
    }
    return image.first + static_cast<Address>(index[0]) * texture_.format.bytes() +
           static_cast<Address>(index[1]) * image.pitch +
           static_cast<Address>(index[2]) * image.slice_pitch();
  }

  // In half texels from the cube's centre.
  static Index round_the_edge(const Index& index, std::int64_t side) {
    const auto face = static_cast<unsigned>(index[2] % 6);
    Index point{};
    point[face / 2] = face % 2 == 0 ? side - 1 : 1 - side;
    for (unsigned axis = 0; axis < 2; ++axis) {
      const int way = face_axes[face][axis];
      point[std::abs(way) - 1] = (way < 0 ? -1 : 1) * (2 * index[axis] + 1 - side);
    }
    const auto [next, on_face] = project(point);
    return {(on_face[0] + side - 1) / 2, (on_face[1] + side - 1) / 2, index[2] - face + next};
  }

  const Texture& texture_;
  std::array<double, 3> place_{};
  std::uint32_t slice_ = 0;
  /// Of a coordinate that is a fraction.
  std::array<int, 3> fraction_bits_{};
};

// Gradients are floats of nine fraction bits.
double unit_of(double x, int bits = 9) { return x == 0 ? 1 : std::ldexp(1, std::ilogb(x) - bits); }
double cut_to(double x, double unit) { return std::trunc(x / unit) * unit; }
double cut(double x) { return cut_to(x, unit_of(x)); }

double short_sum(double a, double b, int bits) {
  const double unit = unit_of(std::max(std::abs(a), std::abs(b)), bits);
  return cut(cut_to(a, unit) + cut_to(b, unit));
}

// The multiplier lacks its six lowest columns, and rounds up the rest.
double short_product(double x, double y) {
  const auto digits_of = [](double z) { return static_cast<unsigned>(std::abs(z) / unit_of(z)); };
  const unsigned a = digits_of(x), b = digits_of(y);
  unsigned product = 7U << 6U;
  for (unsigned bit = 1; bit <= b; bit *= 2) product += a * (b & bit) & ~63U;
  return std::copysign(cut((product & ~511U) * unit_of(x) * unit_of(y)), x);
}

// For three dimensions, ptxas gives the unit the neighbouring places instead of the gradients.
double step_to_neighbour(float place, float slope) {
  constexpr float too_far = 0x1p97F;
  const float neighbour = place + slope;
  if (std::abs(place) >= too_far || std::abs(neighbour) >= too_far) return too_far;
  return short_sum(tamed(neighbour), -tamed(place), 24);
}

double rough_length(std::array<double, 3> parts, const std::array<double, 3>& factors) {
  for (double& part : parts) part = std::abs(part);
  std::ranges::sort(parts);
  for (unsigned rank = 0; rank < parts.size(); ++rank) {
    const double unit = unit_of(parts[rank]) * unit_of(factors[rank], 0);
    parts[rank] = cut(cut_to(parts[rank] * factors[rank] + unit / 2, unit));
  }
  return short_sum(parts[2], short_sum(parts[1], parts[0], 9), 9);
}

}  // namespace

int fixed_level(float level) {
  return static_cast<int>(std::clamp(tamed(level), -1024.0, 1024.0) * texel_parts);
}

// The longest of the two gradients and of the two diagonals between them.
int level_of_gradients(const Texture& texture, Coordinates place, Coordinates along_x,
                       Coordinates along_y) {
  constexpr double far = 1e30;
  std::array<double, 3> x{}, y{}, sum{}, difference{};
  for (unsigned axis = 0; axis < x.size(); ++axis) {
    const double size = texture.levels.front().size[axis];
    const auto in_texels = [&](float slope) {
      const double step = texture.shape == Texture::Shape::solid
                              ? step_to_neighbour(place[axis], slope)
                              : tamed(slope);
      return short_product(std::clamp(step, -far, far), size);
    };
    x[axis] = in_texels(along_x[axis]);
    y[axis] = in_texels(along_y[axis]);
    sum[axis] = short_sum(x[axis], y[axis], 10);
    difference[axis] = short_sum(x[axis], -y[axis], 10);
  }
  constexpr std::array straight{1 / 4.0, 11 / 32.0, 1.0},
      diagonal{11 / 64.0, 121 / 512.0, 11 / 16.0};
  const double longest =
      std::max({rough_length(x, straight), rough_length(y, straight), rough_length(sum, diagonal),
                rough_length(difference, diagonal), 1 / far});
  // The unit's table of logarithms has an entry for each of eight fraction bits.
  const double entry = std::floor(longest / unit_of(longest, 8));
  const double fraction =
      entry == texel_parts ? 0 : samebrot::log2((entry + 0.47) / texel_parts) * texel_parts;
  return std::ilogb(longest) * texel_parts +
         std::min(static_cast<int>(std::lround(fraction)), texel_parts - 1);
}

Taps taps_at(const Texture& texture, Coordinates place, std::uint32_t layer, int level) {
  level = std::min(level, fixed_level(texture.most_level));
  level = std::clamp(std::max(level, fixed_level(texture.least_level)), 0,
                     texel_parts * (static_cast<int>(texture.levels.size()) - 1));
  if (!texture.filters_levels) level = (level + texel_parts / 2) / texel_parts * texel_parts;
  const Sampling sampling(texture, place, layer);
  Taps taps;
  const auto first = static_cast<unsigned>(level / texel_parts);
  const int coarse = level % texel_parts;
  sampling.add_level(first, texel_parts - coarse, texture.filters, taps);
  taps.of_first_level = taps.count;
  if (coarse != 0) sampling.add_level(first + 1, coarse, texture.filters, taps);
  return taps;
}

Quad quad_around(const Texture& texture, Coordinates place, std::uint32_t layer) {
  Taps taps;
  Sampling(texture, place, layer).add_level(0, 0, true, taps);
  for (Tap& tap : taps.quads.front()) tap = {tap.address, texel_parts, true};
  return taps.quads.front();
}

}  // namespace samebrot::machine
