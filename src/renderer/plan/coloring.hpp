// The tables and constants with which a scene's escapes become colours.
#pragma once

#include <span>
#include <vector>

#include "fractal/color.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

/// The palette's cycle in linear light, in fractal::ramp_size steps.
std::vector<fractal::Light> make_ramp(const Palette& palette);

/// Where the scene gives no density, it is fitted to `probed`. The result points to `ramp`.
fractal::Coloring make_coloring(const Scene& scene, std::span<const fractal::Light> ramp,
                                std::span<const fractal::Escape> probed);

/// A density that suits typical views at all depths, for when there is no one view to fit.
double typical_density(ColorScale scale);

}  // namespace samebrot
