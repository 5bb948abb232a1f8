// A part of a sweep, and what it finds, for host and device.
#pragma once

#include <cstdint>

#include "functions.hpp"

namespace samebrot::math_test {

inline constexpr std::uint32_t float_sign = std::uint32_t{1} << 31;

/// The `count` bit patterns first, first + stride, ..., which are positive, and their negatives.
struct Floats {
  std::uint32_t first, count, stride;
};

struct Tally {
  std::uint64_t digest = 0;
  std::uint64_t wrong = 0;
  std::uint32_t a_wrong_argument = 0;
  std::uint32_t worst_argument = 0;
  /// In ULP.
  double worst_error = 0;
};

SAMEBROT_MATH_INLINE void note_wrong(Tally& tally, std::uint32_t argument) {
  ++tally.wrong;
  tally.a_wrong_argument = argument;
}

/// Of equal errors the larger argument's stays, so that the order does not show.
SAMEBROT_MATH_INLINE void note_error(Tally& tally, std::uint32_t argument, double error) {
  if (error < tally.worst_error) return;
  if (error == tally.worst_error && argument < tally.worst_argument) return;
  tally.worst_error = error;
  tally.worst_argument = argument;
}

inline void add(Tally& total, const Tally& part) {
  total.digest += part.digest;
  total.wrong += part.wrong;
  if (part.wrong != 0) total.a_wrong_argument = part.a_wrong_argument;
  note_error(total, part.worst_argument, part.worst_error);
}

}  // namespace samebrot::math_test
