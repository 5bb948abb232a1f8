// The quadratic interpolator inside the GPU's special function unit. Oberman and Siu describe it in
// "A high-performance area-efficient multifunction interpolator" (2005).
#pragma once

#include <cstdint>

#include "samebrot/compat.hpp"

namespace samebrot::approx {

/// A place within a segment has this many bits.
inline constexpr int offset_bits = 17;

/// The interpolator's sum counts units of 2^sum_scale.
inline constexpr int sum_scale = -41;

/// One piece of a function.
struct Segment {
  std::int64_t constant;
  std::int32_t linear;
  std::int32_t quadratic;

  bool operator==(const Segment&) const = default;
};

/// About offset^2 / 2^19. The squarer adds each bit's square and twice each product of two bits,
/// but leaves out every such term below 2^19.
SAMEBROT_INLINE std::int64_t truncated_square(std::uint32_t offset) {
  // What remains is high^2 / 2, and high >> (k + 1) for each set bit 8 - k of the offset. Those
  // seven rows are laid in the bytes of a word, selected and summed, by a multiplication each.
  constexpr std::uint64_t each_byte = 0x0101'0101'0101'0101;
  const std::uint64_t high = offset >> 9;
  const std::uint64_t middle = offset >> 2 & 0x7f;
  const std::uint64_t rows = (high >> 1) * 0x0000'0408'1020'4081 & 0x0001'0307'0f1f'3f7f;
  const std::uint64_t selected = (middle * 0x0040'2010'0804'0201 >> 6 & each_byte) * 0xff;
  return static_cast<std::int64_t>((high * high >> 1) + ((rows & selected) * each_byte >> 56));
}

SAMEBROT_INLINE std::int64_t interpolate(const Segment& segment, std::uint32_t offset) {
  return segment.constant + segment.linear * std::int64_t{offset} +
         segment.quadratic * truncated_square(offset);
}

/// `position` is a fraction of 23 bits, in a range that 2^index_bits segments share equally.
SAMEBROT_INLINE std::int64_t interpolate(const Segment* segments, int index_bits,
                                         std::uint32_t position) {
  const std::uint32_t scaled = position << index_bits >> (23 - offset_bits);
  return interpolate(segments[scaled >> offset_bits], scaled & ((1U << offset_bits) - 1));
}

}  // namespace samebrot::approx
