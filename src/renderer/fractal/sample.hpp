// Where a sample lies, and what iterating it gives.
#pragma once

#include "fractal/wide.hpp"

namespace samebrot::fractal {

/// A position in the picture, in sample spacings to the right of its centre and up from it.
struct Position {
  double right, up;
};

/// All the samples of a picture.
struct Grid {
  std::uint32_t columns, rows;

  [[nodiscard]] SAMEBROT_INLINE Position position(std::uint32_t column, std::uint32_t row) const {
    // Whole numbers of half spacings, so nothing is rounded.
    return {0.5 * static_cast<std::int32_t>(2 * column + 1 - columns),
            0.5 * static_cast<std::int32_t>(rows - 2 * row - 1)};
  }
};

/// What one sample spacing to the right, and one up, add to c.
struct Axes {
  Complex<double> right, up;

  [[nodiscard]] SAMEBROT_INLINE Complex<double> point(Complex<double> origin,
                                                      Position position) const {
    return {raw_fma(position.right, right.x, raw_fma(position.up, up.x, origin.x)),
            raw_fma(position.right, right.y, raw_fma(position.up, up.y, origin.y))};
  }
};

struct Escape {
  /// 0 for a sample that does not escape within the limit.
  std::uint64_t count;
  /// |z|^2 at the escape.
  float norm;
  /// |z|^2 / |dz/dc|^2 there, with c in pixels; only with distance shading.
  float norm_over_slope;
};

/// At a large escape radius, a sample whole pixels from the set has a |dz/dc|^2 beyond the floats.
/// Where even the scaled one is, the distance is too small to show.
template <class Real>
SAMEBROT_INLINE float norm_over_slope(float z_norm, const Complex<Real>& slope) {
  constexpr float largest_float = 0x1.fffffep127F;
  const auto slope_norm = static_cast<float>(norm<OneLane<Real>>(slope));
  if (slope_norm <= largest_float) return z_norm / slope_norm;
  constexpr auto scale = static_cast<Real>(0x1p-32);
  return z_norm * 0x1p-64F /
         static_cast<float>(norm<OneLane<Real>>({slope.x * scale, slope.y * scale}));
}

/// Brent's cycle finder. A state that returns bit for bit will never escape, so stopping there
/// changes no count, however often or seldom a back end looks.
template <class Real>
struct CycleWatch {
  /// No state is this large.
  Real x = static_cast<Real>(0x1p100), y = 0;
  std::uint64_t tag = 0;
  std::uint32_t looks = 0;

  /// The state must have moved on since the last look.
  SAMEBROT_INLINE bool has_seen(Real now_x, Real now_y, std::uint64_t now_tag = 0) {
    if (now_tag == tag && now_x == x && now_y == y) return true;
    if ((looks & (looks + 1)) == 0) {
      x = now_x;
      y = now_y;
      tag = now_tag;
    }
    ++looks;
    return false;
  }
};

/// Stands in for the slope when there is no distance shading.
struct NoSlope {};

}  // namespace samebrot::fractal
