// What an opcode says, packed into the bits that a kernel gets as its `detail`.
#pragma once

#include <bit>
#include <cstdint>

#include "isa/operation.hpp"

namespace samebrot::isa {

using ptx::is_one_of, ptx::Modifier, ptx::Op, ptx::Type;

// clang-format off
enum class Comparison : std::uint8_t {
  eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan
};
// clang-format on

enum class Rounding : std::uint8_t { nearest_even, toward_zero, down, up, nearest_away };

/// Which part of an integer product is kept.
enum class Part : std::uint8_t { low, high, whole };

/// How a comparison is joined with a predicate.
enum class Join : std::uint8_t { none, both, either, one };

struct Form {
  Op op;
  Type type;
  /// The sources' type, where an opcode names two.
  Type source;
  /// A Comparison, a Part, or whatever else the family chooses between.
  std::uint8_t mode;
  Rounding rounding : 3;
  Join join : 2;
  std::uint8_t ftz : 1, sat : 1, relu : 1, satfinite : 1;
  /// The rounding is to a whole number.
  std::uint8_t integral : 1;
  /// Set where there are more operands than the family's plain form has.
  std::uint8_t extra_result : 1, extra_source : 1;
  /// Room to grow. Every bit has a name, so that equal forms have equal details.
  std::uint8_t spare_bits : 4;
  std::uint16_t spare;
};
static_assert(sizeof(Form) == sizeof(Detail));

/// Whether the `detail` of its Operation is one.
bool has_form(const ptx::Opcode& opcode);

/// The position in `choices` of the one that the opcode has, or else 0.
inline std::uint8_t mode_among(const ptx::Opcode& opcode, std::initializer_list<Modifier> choices) {
  return static_cast<std::uint8_t>(opcode.which(choices).value_or(0));
}

}  // namespace samebrot::isa
