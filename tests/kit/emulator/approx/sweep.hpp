// The operands on which the instructions are compared, for host and device.
#pragma once

#include <cstdint>
#include <string_view>

#include "approx/models.hpp"
#include "kit/math/functions.hpp"

namespace samebrot::approx::test {

#define SAMEBROT_OPCODE(opcode, bits, sources, model) opcode,
inline constexpr std::string_view modelled_opcodes[] = {
    SAMEBROT_APPROX_INSTRUCTIONS(SAMEBROT_OPCODE)};
#undef SAMEBROT_OPCODE

enum class Coverage {
  /// 2^20 edge and random cases, among them every 16-bit operand.
  sample,
  /// 2^32 cases: every 32-bit operand, every upper word of a double, or that many pairs.
  full
};

struct Shape {
  unsigned bits;
  unsigned sources;
};

struct Operands {
  std::uint64_t a;
  std::uint64_t b;
};

SAMEBROT_INLINE std::uint64_t case_count(Shape shape, Coverage coverage) {
  if (shape.bits == 16) return std::uint64_t{1} << 16;
  return std::uint64_t{1} << (coverage == Coverage::full ? 32 : 20);
}

/// From -4 to 3.
SAMEBROT_INLINE std::uint64_t nudge(std::uint64_t choice) { return (choice & 7) - 4; }

/// One of 256 floats around zero, 1, infinity and the powers of two at the ends of the range.
SAMEBROT_INLINE std::uint64_t edge_float(std::uint64_t choice) {
  const std::uint64_t row = choice >> 3 & 15;
  const std::uint64_t field = row + (row < 5 ? 0 : row < 10 ? 120 : 240);
  return ((choice >> 7 & 1) << 31 | field << 23) + nudge(choice);
}

SAMEBROT_INLINE Operands division_operands(std::uint64_t index, std::uint64_t noise) {
  if (index < 0x1'0000) return {edge_float(index >> 8), edge_float(index)};
  const std::uint64_t other = noise >> 32;
  switch (index % 16) {
    case 0:
      return {edge_float(other), noise};
    case 1:
      return {noise, edge_float(other)};
    // Quotients next to the least normal float, and next to overflow.
    case 2:
      return {noise - (126 << 23) + nudge(other), noise};
    case 3:
      return {noise + (128 << 23) + nudge(other), noise};
    default:
      return {other, noise};
  }
}

/// Bits above the operands' width mean nothing.
SAMEBROT_INLINE Operands operands_of(Shape shape, Coverage coverage, std::uint64_t index) {
  const std::uint64_t noise = math_test::scramble((index + 1) * math_test::golden_gamma);
  if (shape.sources == 2) return division_operands(index, noise);
  if (shape.bits == 16) return {noise << 16 | index, 0};
  if (coverage == Coverage::full) return {shape.bits == 32 ? index : index << 32 | noise >> 32, 0};
  // The neighbours of every power of two, then numbers of every length, then any.
  if (index < 0x1'0000) return {(index >> 3 << (shape.bits - 13)) + nudge(index), 0};
  return {index < 0x2'0000 ? noise >> index % 64 : noise, 0};
}

}  // namespace samebrot::approx::test
