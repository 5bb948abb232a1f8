// A zoom film: the scene of each of its frames.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "samebrot/scene.hpp"

namespace samebrot {

/// As many as six digits can number.
inline constexpr std::uint32_t max_film_frames = 1'000'000;

struct Film {
  /// The last frame, whose `orbit_bits` and `color_density` should come from steady_for_film().
  Scene scene;
  /// The first frame's zoom, unless that frame is also the last.
  std::string from;
  std::uint32_t frames = 1;
  /// If set, it gives each frame its colours. `along` is 0 at the first frame, and 1 at the last.
  std::function<void(double along, Scene& frame)> recolor{};

  /// Frames count from 0, and differ in zoom by a constant factor. Stored films rely on the
  /// very digits: they are the same on every platform, and must stay the same in every version.
  [[nodiscard]] Scene frame(std::uint32_t index) const;
};

}  // namespace samebrot
