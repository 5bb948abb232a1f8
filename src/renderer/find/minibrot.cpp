#include "find/minibrot.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "find/newton.hpp"
#include "find/period_search.hpp"
#include "scene/decimal_math.hpp"

namespace samebrot {
namespace {

constexpr double log10_of_2 = 0x1.34413509f79ffp-2;

/// The set reaches 2 from its nucleus, and may point any way.
std::string zoom_that_frames(const search::Number& size, const Scene& scene) {
  constexpr double filled = 0.85;
  const double narrowing = std::min(1.0, static_cast<double>(scene.width) / scene.height);
  const search::Number length = search::magnitude(size);
  const double digits =
      (samebrot::log2(filled * narrowing / length.x) - length.exponent) * log10_of_2;
  const double whole = std::floor(digits);
  Decimal zoom = rounded_to_digits(to_decimal(samebrot::exp2((digits - whole) / log10_of_2)), 3);
  zoom.exponent += static_cast<std::int64_t>(whole);
  return to_text(zoom);
}

std::string explain_none(const search::PeriodSearch& found, const Scene& scene) {
  if (found.is_exhausted) return "this view holds no minibrot: zoom out, or move to the set's edge";
  return fmt::format("this view holds no minibrot of a period up to {}: {}", found.clear_to,
                     found.clear_to < scene.iterations
                         ? "it is too intricate to search further, so zoom in"
                         : "raise --iterations to search further");
}

}  // namespace

Minibrot find_minibrot(const Scene& scene, const SearchOptions& options) {
  validate(scene);
  Scene framed = scene;
  framed.orbit_bits.reset();
  const Monitor monitor{options.cancel, {}, [&](std::uint64_t steps, double fraction) {
                          options.progress(fraction, fmt::format("of the orbit, step {}", steps));
                        }};
  const search::Point center{parse_decimal(scene.re, "re"), parse_decimal(scene.im, "im")};
  const View view(scene);
  ReferenceOrbit orbit(center.re, center.im, choose_orbit_bits(framed, view));
  const search::Reference reference(orbit.stretch_for(view.log_radius, scene.iterations, monitor,
                                                      std::thread::hardware_concurrency()),
                                    view.log_radius, monitor);

  const search::PeriodSearch found =
      search::search_periods(view, reference, scene.iterations, monitor, [&](std::uint64_t period) {
        options.progress(static_cast<double>(period) / static_cast<double>(scene.iterations),
                         fmt::format("of the periods, at {}", period));
      });
  if (!found.cardioid) return {0, scene, explain_none(found, scene)};

  const search::Nucleus& nucleus = *found.cardioid;
  set_scene_value(framed, "zoom", zoom_that_frames(nucleus.size, scene));
  const search::Point point =
      search::refine_nucleus(center, nucleus, view.log_radius, [&](int step, double fraction) {
        monitor.throw_if_cancelled();
        options.progress(fraction,
                         fmt::format("of Newton step {}, period {}", step, nucleus.period));
      });
  framed.re = to_text(point.re);
  framed.im = to_text(point.im);
  // A minibrot at this many periods is as sharp as the whole set at this many iterations.
  constexpr std::uint64_t periods_for_outline = 1000;
  framed.iterations = std::max(scene.iterations, nucleus.period * periods_for_outline);
  if (framed.method == Method::direct) framed.method = Method::automatic;
  return {nucleus.period, framed, {}};
}

}  // namespace samebrot
