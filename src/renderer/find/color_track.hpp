// Colours that follow a zoom without flicker.
#pragma once

#include <optional>
#include <vector>

#include "find/survey.hpp"
#include "samebrot/scene.hpp"

namespace samebrot {

/// How one view would be coloured on its own. Values are on the scene's colour scale.
struct ColorFit {
  double lowest, median;
  double log_density;
};

/// Nothing if too few samples escaped.
std::optional<ColorFit> fit_colors(const Survey& survey, ColorScale scale);

class ColorTrack {
 public:
  /// `fits` are of views from the shallow end to the deep one, each `octaves` deeper than the last.
  /// At least one has a value.
  ColorTrack(const std::vector<std::optional<ColorFit>>& fits, double octaves);

  /// Sets the density, and adds to the offset. `depth` is 0 at the shallow end, and 1 at the deep.
  void apply(double depth, Scene& scene) const;

 private:
  struct Key {
    double median, log_density;
    /// The median's place in the palette, in cycles.
    double place;
  };

  [[nodiscard]] static Key between(const Key& from, const Key& to, double fraction);

  std::vector<Key> keys_;
};

}  // namespace samebrot
