// Each vector instruction set against the scalar sampler, in all that a sample yields.
#include "cpu/sampler.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <random>

#include "plan/planner.hpp"

namespace samebrot::cpu {
namespace {

struct Location {
  const char *re, *im, *zoom;
};

constexpr Location locations[] = {
    {"-0.75", "0", "1"},
    {"3", "3", "1e-30"},
    {"-0.743643887037151", "0.13182590420533", "1e11"},
    {"-1.7548776662466927", "0", "30"},
    {"-1.99999999913827011875827476290869", "0", "1e16"},
    {"0.2500001", "0", "1e8"},
    {"-0.1", "0.1", "1e200"},
    {"-2", "0", "1e110"},
    {"0", "1", "1e1000"},
};

/// Stretches of neighbours, so close that they stay together to the end, or so far that they part
/// at once. Some lie on the middle row, and the last vector is never full.
std::vector<fractal::Position> some_positions(std::mt19937& random) {
  std::vector<fractal::Position> positions;
  for (int stretch = 0; stretch < 24; ++stretch) {
    const double right = static_cast<double>(random() % 600) - 300;
    const double up = stretch % 4 == 0 ? 0 : static_cast<double>(random() % 300) - 150;
    const double spacing = 8.0 / (1U << stretch % 12);
    for (int sample = 0; sample < 16; ++sample) positions.push_back({right + sample * spacing, up});
  }
  positions.push_back({0, 0});
  return positions;
}

bool is_same(const fractal::Escape& a, const fractal::Escape& b) {
  return a.count == b.count && fractal::top_bits(a.norm) == fractal::top_bits(b.norm) &&
         fractal::top_bits(a.norm_over_slope) == fractal::top_bits(b.norm_over_slope);
}

void check_vectors(const Scene& scene, const std::vector<fractal::Position>& positions) {
  RenderReport report;
  const auto plan = Planner(1).plan(scene, {}, report);
  const auto escapes_by = [&](Sampler sampler) {
    const std::atomic<bool> stop = false;
    std::vector<fractal::Escape> escapes(positions.size());
    sampler(plan->iterator, {positions.data(), escapes.data(), positions.size(), &stop});
    return escapes;
  };
  const std::vector<fractal::Escape> expected = escapes_by(sample_scalar);
  for (const InstructionSet& set : vector_instruction_sets()) {
    CAPTURE(set.name);
    CHECK(std::ranges::equal(escapes_by(set.sampler), expected, is_same));
  }
}

TEST_CASE("perturbation in vectors gives every sample its own bits" *
          doctest::skip(vector_instruction_sets().empty())) {
  std::mt19937 random(5);
  for (const Location& location : locations) {
    for (const Precision precision : {Precision::double_precision, Precision::single_precision}) {
      for (const Shading shading : {Shading::none, Shading::distance}) {
        Scene scene;
        scene.re = location.re;
        scene.im = location.im;
        scene.zoom = location.zoom;
        scene.width = 640;
        scene.height = 360;
        scene.iterations = 12'000;
        scene.escape_radius = random() % 2 == 0 ? 2 : scene.escape_radius;
        scene.method = Method::perturbation;
        scene.precision = precision;
        scene.shading = shading;
        CAPTURE(to_toml(scene));
        check_vectors(scene, some_positions(random));
      }
    }
  }
}

}  // namespace
}  // namespace samebrot::cpu
