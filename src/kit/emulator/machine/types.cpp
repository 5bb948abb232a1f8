#include "machine/types.hpp"

#include <algorithm>
#include <bit>

namespace samebrot::machine {

std::uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  using enum ptx::Operand::Kind;
  if (width(type) == 1) return literal.bits != 0 ? 1 : 0;
  const auto convert = [&](auto value) -> std::uint64_t {
    if (width(type) == 64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  };
  if (literal.kind == float64 && width(type) == 32) {
    return convert(std::bit_cast<double>(literal.bits));
  }
  if (!is_one_of(type, Type::f32, Type::f64)) return literal.bits;
  if (literal.kind == float32 && width(type) == 64) {
    return convert(std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits)));
  }
  if (literal.kind == integer) return convert(static_cast<std::int64_t>(literal.bits));
  return literal.bits;
}

std::optional<Layout> layout_of(const ptx::Variable& variable) {
  const Type type = ptx::type_named(variable.type);
  if (width(type) < 8 || variable.elements >> 40 != 0) return std::nullopt;
  const std::uint64_t element = width(type) / 8;
  return Layout{element * variable.elements, std::max<std::uint64_t>(variable.alignment, element)};
}

}  // namespace samebrot::machine
