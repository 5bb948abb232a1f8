// The reference orbit as samples read it, with the linear skips along it.
#pragma once

#include <vector>

#include "fractal/perturbed.hpp"
#include "plan/orbit.hpp"

namespace samebrot {

struct SkipRule {
  /// log2 of the largest |dc|.
  double log_radius;
  /// log2 of the largest |offset| / |Z| whose square may be neglected.
  double log_tolerance;
};

/// Owns what a fractal::OrbitTable points to.
template <class Real>
struct OrbitStorage {
  std::vector<fractal::OrbitPoint<Real>> points;
  std::vector<std::uint32_t> first_skip;
  std::vector<fractal::Skip<Real>> skips;
};

template <class Real>
OrbitStorage<Real> build_orbit_table(std::span<const fractal::Wide<double>> orbit,
                                     const SkipRule& rule, const Monitor& monitor);

}  // namespace samebrot
