// A GPU thread's lanes type (see fractal/lanes.hpp).
#pragma once

#include "fractal/lanes.hpp"

namespace samebrot::cuda {

template <class Real>
struct ThreadLane : fractal::OneLane<Real> {
  /// Any instruction, even an integer one, takes an issue slot from the multipliers.
  static constexpr bool free_doubling = false;

  /// Top bits order the same when read as floats, whose absolute value and maximum are one
  /// instruction together.
  static SAMEBROT_INLINE float size(Real bound) {
    return fractal::bit_copy<float>(fractal::top_bits(bound));
  }
  static SAMEBROT_INLINE float size(const fractal::Complex<Real>& z) {
    return fmaxf(fabsf(size(z.x)), fabsf(size(z.y)));
  }
  /// Without the maximum, which would pass over a NaN.
  static SAMEBROT_INLINE bool is_within(const fractal::Complex<Real>& z, Real bound) {
    return fabsf(size(z.x)) < size(bound) && fabsf(size(z.y)) < size(bound);
  }
};

}  // namespace samebrot::cuda
