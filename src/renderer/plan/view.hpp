// A scene's geometry, and the choices that follow from it.
#pragma once

#include "fractal/sample.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

struct View {
  explicit View(const Scene& scene);

  fractal::Grid grid;
  /// The distance between samples, a normal real number.
  fractal::Wide<double> spacing;
  fractal::Wide<double> pixel_size;
  /// In units of 2^spacing.exponent.
  fractal::Axes axes;
  /// log2 of the distance from the centre to a corner, in spacings.
  double log_radius_in_samples;
  /// The same in the plane.
  double log_radius;
};

/// Never `automatic`.
Method choose_method(const Scene& scene, const View& view);

/// Whether neighbouring samples round to different values of c in the scene's precision.
bool direct_resolves(const Scene& scene, const View& view);

std::uint32_t choose_orbit_bits(const Scene& scene, const View& view);

}  // namespace samebrot
