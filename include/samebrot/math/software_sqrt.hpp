// A correctly rounded square root for constant expressions, in which no instruction can run.
#pragma once

#include "samebrot/math/software_fma.hpp"

namespace samebrot::detail {

SAMEBROT_MATH_RARE double software_sqrt(double x) {
  if (x == 0 || x == infinity()) return x;
  if (has_sign(x) || is_nan(x)) return canonical_nan<double>();
  const Unpacked parts = unpack(x);
  const int odd = parts.exponent & 1;
  Uint64 unread = parts.significand << (10 + odd);
  Uint64 root = 0;
  Uint64 rest = 0;
  for (int step = 0; step < 56; ++step, unread <<= 2) {  // One bit a step, as on paper.
    rest = rest << 2 | unread >> 62;
    root <<= 1;
    if (rest > 2 * root) {
      rest -= 2 * root + 1;
      ++root;
    }
  }
  return round_to_double({0, root | (rest != 0 ? 1 : 0)}, (parts.exponent - odd) / 2 - 29);
}

// A double has more than twice a float's bits, so the second rounding does no harm.
SAMEBROT_MATH_RARE float software_sqrt(float x) {
  return static_cast<float>(software_sqrt(static_cast<double>(x)));
}

}  // namespace samebrot::detail
