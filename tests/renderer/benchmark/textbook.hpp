// The Mandelbrot loop as textbooks give it. Built with a compiler's default flags, it is the
// baseline for speed, and the control that shows what those flags do to a picture.
#pragma once

#include <cstdint>

#include "samebrot/compat.hpp"

namespace textbook {

/// The first n with |z_n| > 2, or 0.
template <class Real>
SAMEBROT_INLINE std::uint32_t escape_count(Real c_re, Real c_im, std::uint32_t limit) {
  Real x = 0;
  Real y = 0;
  for (std::uint32_t n = 1; n <= limit; ++n) {
    const Real next_x = x * x - y * y + c_re;
    y = 2 * x * y + c_im;
    x = next_x;
    if (x * x + y * y > 4) return n;
  }
  return 0;
}

struct View {
  double re, im, zoom;
  std::uint32_t width, height, limit;
};

constexpr View seahorse{-0.743643887037151, 0.131825904205330, 1e10, 3840, 2160, 20000};

template <class Real>
SAMEBROT_INLINE std::uint32_t pixel_count(const View& view, std::uint32_t x, std::uint32_t y) {
  const double size = 4 / (view.zoom * view.height);
  return escape_count(static_cast<Real>(view.re + (x + 0.5 - 0.5 * view.width) * size),
                      static_cast<Real>(view.im + (0.5 * view.height - y - 0.5) * size),
                      view.limit);
}

}  // namespace textbook
