// A change of density alone would spin the palette, as the counts may be millions of cycles from 0.
// So the offset moves with it, such that a point at the view's median count keeps its colour.
#include "find/color_track.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "samebrot/math.hpp"
#include "scene/decimal_math.hpp"

namespace samebrot {
namespace {

double to_six_digits(double value) { return to_double(rounded_to_digits(to_decimal(value), 6)); }

/// Lowers the densities until none differs from its neighbour by more than `most_step`, and rounds
/// the corners off. Too few colours for a while are better than noise.
void calm(std::vector<double>& log_densities, double most_step) {
  for (int direction = 0; direction < 2; ++direction) {
    for (std::size_t key = 1; key < log_densities.size(); ++key) {
      log_densities[key] = std::min(log_densities[key], log_densities[key - 1] + most_step);
    }
    std::ranges::reverse(log_densities);
  }
  const std::vector<double> sharp = log_densities;
  for (std::size_t key = 1; key + 1 < sharp.size(); ++key) {
    log_densities[key] = std::min(sharp[key], (sharp[key - 1] + sharp[key] + sharp[key + 1]) / 3);
  }
}

}  // namespace

std::optional<ColorFit> fit_colors(const Survey& survey, ColorScale scale) {
  constexpr std::size_t fewest = 4;
  const std::vector<double>& values = survey.values;
  if (values.size() < fewest) return {};
  const double lowest = values.front();
  const double span = values[values.size() * 7 / 8] - lowest;
  // The whole set's plain background should not take the whole palette.
  const auto lowest_count = static_cast<double>(survey.counts.front());
  const double cycles = std::clamp(lowest_count / 32, 0.25, 1.0);
  // Finer steps of the smooth count are its own rounding.
  constexpr double finest_count = 0x1p-12;
  const double finest =
      scale == ColorScale::sqrt ? finest_count / (2 * samebrot::sqrt(lowest_count)) : finest_count;
  constexpr double highest_density = 1e6;
  const double density = std::min(cycles / std::max(span, finest), highest_density);
  return ColorFit{lowest, values[values.size() / 2], samebrot::log2(density)};
}

ColorTrack::ColorTrack(const std::vector<std::optional<ColorFit>>& fits, double octaves) {
  // A view with nothing to fit takes its shallower neighbour's colours.
  const ColorFit first =
      **std::ranges::find_if(fits, [](const auto& fit) { return fit.has_value(); });
  std::vector<double> log_densities;
  ColorFit fit = first;
  for (const std::optional<ColorFit>& own : fits) {
    fit = own.value_or(fit);
    keys_.push_back({fit.median, 0, 0});
    log_densities.push_back(fit.log_density);
  }
  // The density may halve or double as the zoom does.
  calm(log_densities, octaves);
  for (std::size_t key = 0; key < keys_.size(); ++key) {
    keys_[key].log_density = log_densities[key];
    keys_[key].place = key == 0 ? (first.median - first.lowest) * samebrot::exp2(log_densities[0])
                                : between(keys_[key - 1], keys_[key], 1).place;
  }
}

ColorTrack::Key ColorTrack::between(const Key& from, const Key& to, double fraction) {
  const double rise = (to.median - from.median) * fraction;
  const double doublings = (to.log_density - from.log_density) * fraction;
  // The place moves by the integral of the density over the median.
  const double mean_factor = std::abs(doublings) < 0x1p-20 ? 1
                                                           : (samebrot::exp2(doublings) - 1) /
                                                                 (doublings * std::numbers::ln2);
  const double place = from.place + rise * samebrot::exp2(from.log_density) * mean_factor;
  return {from.median + rise, from.log_density + doublings, place - std::floor(place)};
}

void ColorTrack::apply(double depth, Scene& scene) const {
  const double along = depth * static_cast<double>(keys_.size() - 1);
  const auto before = static_cast<std::size_t>(along);
  const Key key = before + 1 < keys_.size()
                      ? between(keys_[before], keys_[before + 1], along - std::floor(along))
                      : keys_.back();
  scene.color_density = to_six_digits(samebrot::exp2(key.log_density));
  const double offset = scene.color_offset + key.place - key.median * *scene.color_density;
  scene.color_offset = to_six_digits(offset - std::floor(offset));
}

}  // namespace samebrot
