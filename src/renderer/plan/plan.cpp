#include "plan/plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "plan/coloring.hpp"
#include "plan/probe.hpp"

namespace samebrot {
namespace {

using fractal::Complex;

template <class Real>
Real escape_norm(const Scene& scene) {
  return static_cast<Real>(scene.escape_radius * scene.escape_radius);
}

/// A square with this half side lies within the escape radius.
template <class Real>
Real escape_gate(const Scene& scene) {
  return fractal::from_top_bits<Real>(
      fractal::top_bits(static_cast<Real>(0.7 * scene.escape_radius)));
}

template <class Real, bool is_shaded>
fractal::Direct<Real, is_shaded> make_direct(const Scene& scene, const View& view) {
  const auto in_plane = [&](Complex<double> axis) {
    return fractal::to_plain<double>({axis.x, axis.y, view.spacing.exponent});
  };
  return {.center = {nearest_double(parse_decimal(scene.re, "re")),
                     nearest_double(parse_decimal(scene.im, "im"))},
          .axes = {in_plane(view.axes.right), in_plane(view.axes.up)},
          .pixel_size = static_cast<Real>(fractal::to_plain(view.pixel_size).x),
          .escape_norm = escape_norm<Real>(scene),
          .escape_gate = escape_gate<Real>(scene),
          .limit = scene.iterations};
}

template <class Real, bool is_shaded>
fractal::Perturbed<Real, is_shaded> make_perturbed(const Scene& scene, const View& view,
                                                   const fractal::OrbitTable<Real>& table) {
  const double re = nearest_double(parse_decimal(scene.re, "re"));
  return {.table = table,
          .axes = view.axes,
          .axes_exponent = view.spacing.exponent,
          .has_real_center = parse_decimal(scene.im, "im").digits.empty() && std::abs(re) <= 4,
          .real_center = re,
          .pixel_size = fractal::rounded_to<Real>(view.pixel_size),
          .escape_norm = escape_norm<Real>(scene),
          .escape_gate = escape_gate<Real>(scene),
          .limit = scene.iterations};
}

/// A relative error in an offset moves its sample by that share of its distance from the centre.
/// In double, a step may move the corners by 2^-20 of a spacing; in float, by its own rounding.
/// A long orbit may crawl past a parabolic point, where errors of one sign add up, so it gets less.
double log_tolerance(const Scene& scene, const View& view, std::size_t orbit_points, Skips skips) {
  if (skips == Skips::none) return -std::numeric_limits<double>::infinity();
  if (scene.precision == Precision::single_precision) return -24;
  const auto length_bits = static_cast<double>(std::bit_width(orbit_points));
  return std::min({-32.0, -20 - view.log_radius_in_samples, -16 - length_bits});
}

template <class Real>
void choose_iterator(const Scene& scene, const View& view, const OrbitStretch& orbit,
                     const Monitor& monitor, Skips skips, Plan& plan) {
  using fractal::Iterator;
  const bool shaded = scene.shading == Shading::distance;
  if (choose_method(scene, view) == Method::direct) {
    plan.iterator = shaded ? Iterator(make_direct<Real, true>(scene, view))
                           : Iterator(make_direct<Real, false>(scene, view));
    return;
  }
  const SkipRule rule{view.log_radius, log_tolerance(scene, view, orbit.points.size(), skips)};
  const auto& storage = plan.orbit_storage.emplace<OrbitStorage<Real>>(
      build_orbit_table<Real>(orbit.points, rule, monitor));
  const fractal::OrbitTable<Real> table{
      storage.points.data(), storage.first_skip.data(), storage.skips.data(),
      static_cast<std::uint32_t>(storage.points.size() - 1), orbit.loop_start};
  plan.iterator = shaded ? Iterator(make_perturbed<Real, true>(scene, view, table))
                         : Iterator(make_perturbed<Real, false>(scene, view, table));
}

}  // namespace

Plan::Plan(const Scene& scene, const View& view, const OrbitStretch& orbit, const Monitor& monitor,
           Skips skips)
    : width(scene.width), samples(scene.samples), grid(view.grid), ramp(make_ramp(scene.palette)) {
  if (scene.precision == Precision::double_precision) {
    choose_iterator<double>(scene, view, orbit, monitor, skips, *this);
  } else {
    choose_iterator<float>(scene, view, orbit, monitor, skips, *this);
  }
  const Probe probe = probe_view(iterator, grid, monitor);
  coloring = make_coloring(scene, ramp, probe.escapes);
  seconds_per_sample = probe.seconds_per_sample;
}

}  // namespace samebrot
