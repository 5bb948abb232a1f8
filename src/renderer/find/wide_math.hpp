// What a search needs of wide numbers, beyond what a picture does. All take and give normal
// numbers.
#pragma once

#include "fractal/wide.hpp"
#include "samebrot/math.hpp"

namespace samebrot::search {

using Number = fractal::Wide<double>;

inline Number real(double value) { return normalized(Number{value, 0, 0}); }
inline Number plus(const Number& a, const Number& b) { return bounded(a + b); }
inline Number minus(const Number& a, const Number& b) { return plus(a, {-b.x, -b.y, b.exponent}); }
inline Number times(const Number& a, const Number& b) { return bounded(a * b); }

/// 0 if `b` is.
inline Number over(const Number& a, const Number& b) {
  const double norm = b.x * b.x + b.y * b.y;
  return norm == 0 ? Number{} : times(a, {b.x / norm, -b.y / norm, -b.exponent});
}

inline Number magnitude(const Number& a) {
  return normalized(Number{samebrot::sqrt(a.x * a.x + a.y * a.y), 0, a.exponent});
}

/// Whether |a| < |b|.
inline bool is_shorter(const Number& a, const Number& b) {
  return is_smaller(magnitude(a), magnitude(b));
}

inline bool is_same(const Number& a, const Number& b) {
  return a.exponent == b.exponent && a.x == b.x && a.y == b.y;
}

}  // namespace samebrot::search
