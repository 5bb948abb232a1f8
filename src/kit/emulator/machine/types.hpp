// How values of PTX's types lie in registers and in memory.
#pragma once

#include <cstdint>
#include <optional>

#include "ptx/syntax.hpp"

namespace samebrot::machine {

using ptx::is_one_of, ptx::Modifier, ptx::Op, ptx::Type;

constexpr Type predicate = Type::pred, b32 = Type::b32, b64 = Type::b64;

/// A number in the PTX text, as a value of this type.
std::uint64_t literal_bits(const ptx::Operand& literal, Type type);

struct Layout {
  std::uint64_t size = 0, alignment = 1;
};

/// Nothing for a type that has no bytes, such as .texref.
std::optional<Layout> layout_of(const ptx::Variable& variable);

}  // namespace samebrot::machine
