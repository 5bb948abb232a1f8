// A scene made ready to iterate: all that a back end needs, and every choice already made.
#pragma once

#include <variant>

#include "fractal/color.hpp"
#include "fractal/iterator.hpp"
#include "plan/orbit_table.hpp"
#include "plan/view.hpp"

namespace samebrot {

/// Whether perturbation skips. Scenes always do; tests and benchmarks compare with `none`.
enum class Skips : std::uint8_t { linear, none };

/// Not copied or moved, as the iterator and the colouring point into it.
struct Plan {
  /// `orbit` is read only for perturbation.
  Plan(const Scene& scene, const View& view, const OrbitStretch& orbit, const Monitor& monitor,
       Skips skips = Skips::linear);
  Plan(const Plan&) = delete;
  Plan& operator=(const Plan&) = delete;

  std::uint32_t width;
  std::uint32_t samples;
  fractal::Grid grid;
  std::variant<std::monostate, OrbitStorage<double>, OrbitStorage<float>> orbit_storage;
  fractal::Iterator iterator;
  std::vector<fractal::Light> ramp;
  fractal::Coloring coloring{};
  /// Roughly what one sample costs a CPU thread.
  double seconds_per_sample = 0;
};

}  // namespace samebrot
