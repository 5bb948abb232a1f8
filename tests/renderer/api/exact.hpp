// Escape counts by direct iteration in GMP's floating point. It shares no code with the renderer.
#pragma once

#include <cstdint>
#include <optional>
#include <random>

#include "samebrot/scene.hpp"

namespace samebrot::test {

std::uint64_t count_at(const Scene& scene, double column, double row);

/// The count of pixel (x, y), unless a shift of 2^-stable_bits pixels changes it. The scene has
/// one sample a pixel.
std::optional<std::uint64_t> stable_count(const Scene& scene, std::uint32_t x, std::uint32_t y,
                                          int stable_bits = 16);

/// A scene at zoom 10^digits whose centre is near the set's boundary, found by zooming in on
/// slow points chosen at random.
Scene random_location(std::mt19937& random, int digits);

}  // namespace samebrot::test
