// What an H100's texture unit does, in two stages: sampling.cpp chooses texels and weights, and
// filter.cpp makes a value of them. Both are fitted to the GPU's results.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "machine/texture.hpp"

namespace samebrot::machine {

using Coordinates = std::array<float, 3>;

/// Places between texels, weights and levels count in these parts of 1.
constexpr int texel_parts = 256;

struct Tap {
  /// 0 for the border.
  Address address = 0;
  int weight = 0;
  /// It may be, though its weight has been rounded to 0. Its NaN then still spreads.
  bool is_used = false;
  /// The caller sets it, where it is used and has an address.
  const std::byte* bytes = nullptr;
};

/// Four texels of one slice: low x and y, high x, high y, and both high.
using Quad = std::array<Tap, 4>;

struct Taps {
  /// Two slices of two levels at most.
  std::array<Quad, 4> quads{};
  unsigned count = 0, of_first_level = 1;
};

/// `level` is before the texture's bounds.
Taps taps_at(const Texture& texture, Coordinates place, std::uint32_t layer, int level);
/// The four texels that a filter would take, each with the whole weight.
Quad quad_around(const Texture& texture, Coordinates place, std::uint32_t layer);

int fixed_level(float level);
/// Not for a cube.
int level_of_gradients(const Texture& texture, Coordinates place, Coordinates along_x,
                       Coordinates along_y);

/// The register that a channel gives. A texel that is not filtered keeps its NaN or its subnormal.
std::uint32_t filtered(const Texture& texture, const Taps& taps, unsigned channel);
std::uint32_t unfiltered(const Texture& texture, const Tap& tap, unsigned channel);

}  // namespace samebrot::machine
