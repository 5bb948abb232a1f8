#include "plan/view.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "plan/fixed_point.hpp"
#include "samebrot/error.hpp"
#include "samebrot/math.hpp"

namespace samebrot {
namespace {

using fractal::Complex;
using fractal::Wide;

/// exp(i degrees), exact at right angles.
Complex<double> turn(double degrees) {
  const double within_circle = std::fmod(degrees, 360);  // Exact, on any platform.
  const int quarters = static_cast<int>(within_circle / 90);
  const double radians = (within_circle - 90 * quarters) * (std::numbers::pi / 180);
  Complex<double> result{samebrot::cos(radians), samebrot::sin(radians)};
  for (int quarter = 0; quarter < (quarters + 4) % 4; ++quarter) result = {-result.y, result.x};
  return result;
}

Wide<double> quarter_height_over(const Scene& scene, std::uint32_t parts) {
  Wide<double> size = reciprocal(parse_decimal(scene.zoom, "zoom"), parts);
  size.exponent += 2;
  return size;
}

fractal::Axes make_axes(const Scene& scene, double length) {
  const Complex<double> direction = turn(scene.rotate);
  const Complex<double> right{direction.x * length, direction.y * length};
  return {right,
          scene.flip ? Complex<double>{right.y, -right.x} : Complex<double>{-right.y, right.x}};
}

}  // namespace

View::View(const Scene& scene)
    : grid{scene.width * scene.samples, scene.height * scene.samples},
      spacing(quarter_height_over(scene, grid.rows)),
      pixel_size(quarter_height_over(scene, scene.height)),
      axes(make_axes(scene, spacing.x)),
      log_radius_in_samples(
          rough_log2(normalized(Wide<double>{0.5 * grid.columns, 0.5 * grid.rows, 0}))),
      log_radius(log_radius_in_samples + rough_log2(spacing)) {}

Method choose_method(const Scene& scene, const View& view) {
  if (scene.method != Method::automatic) return scene.method;
  // Direct iteration errs like a shift of c by a few units in its last place. In double that stays
  // below 2^-16 of a sample; in float, below what perturbation's own rounding amounts to.
  const int finest = scene.precision == Precision::double_precision ? -32 : -12;
  return view.spacing.exponent >= finest ? Method::direct : Method::perturbation;
}

bool direct_resolves(const Scene& scene, const View& view) {
  // The set has no edge nearer to 0 than this.
  constexpr double nearest_edge = 0.25;
  const double largest =
      std::max({std::abs(nearest_double(parse_decimal(scene.re, "re"))),
                std::abs(nearest_double(parse_decimal(scene.im, "im"))), nearest_edge});
  const int fraction_bits = scene.precision == Precision::double_precision ? 52 : 23;
  return view.spacing.exponent >= std::ilogb(largest) - fraction_bits;
}

std::uint32_t choose_orbit_bits(const Scene& scene, const View& view) {
  constexpr int guard_bits = 64;
  constexpr int fewest = 128;
  const auto needed =
      static_cast<std::uint32_t>(std::max(guard_bits - view.spacing.exponent, fewest));
  // A film's frame may be drawn again at a larger size, which takes up some of the guard.
  if (scene.orbit_bits && *scene.orbit_bits + guard_bits / 2 < needed) {
    throw InputError(
        fmt::format("orbit_bits: {} is too few for this zoom; use --orbit-bits auto, or give {}",
                    *scene.orbit_bits, needed));
  }
  return scene.orbit_bits.value_or(needed);
}

}  // namespace samebrot
