#include "machine/types.hpp"

#include <bit>

namespace samebrot::machine {

std::optional<Type> parse_type(std::string_view name) {
  using enum Type::Kind;
  struct Named {
    std::string_view name;
    Type type;
  };
  static constexpr Named types[] = {{"pred", predicate},
                                    {"b8", {8}},
                                    {"b16", {16}},
                                    {"b32", b32},
                                    {"b64", b64},
                                    {"b128", {128}},
                                    {"u8", {8}},
                                    {"u16", {16}},
                                    {"u32", b32},
                                    {"u64", b64},
                                    {"s8", {8, signed_integer}},
                                    {"s16", {16, signed_integer}},
                                    {"s32", {32, signed_integer}},
                                    {"s64", {64, signed_integer}},
                                    {"f16", {16}},
                                    {"bf16", {16}},
                                    {"f16x2", b32},
                                    {"bf16x2", b32},
                                    {"f32", {32, floating}},
                                    {"f64", {64, floating}}};
  for (const Named& named : types) {
    if (named.name == name) return named.type;
  }
  return std::nullopt;
}

std::uint64_t literal_bits(const ptx::Operand& literal, Type type) {
  using Kind = ptx::Operand::Kind;
  if (type.bits == 1) return literal.bits != 0 ? 1 : 0;
  const auto convert = [&](auto value) -> std::uint64_t {
    if (type.bits == 64) return std::bit_cast<std::uint64_t>(static_cast<double>(value));
    return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  };
  if (literal.kind == Kind::float64 && type.bits == 32) {
    return convert(std::bit_cast<double>(literal.bits));
  }
  if (type.kind != Type::Kind::floating) return literal.bits;
  if (literal.kind == Kind::float32 && type.bits == 64) {
    return convert(std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits)));
  }
  if (literal.kind == Kind::integer) return convert(static_cast<std::int64_t>(literal.bits));
  return literal.bits;
}

std::optional<Layout> layout_of(const ptx::Variable& variable) {
  const auto type = parse_type(variable.type);
  if (!type || type->bits < 8 || variable.elements >> 40 != 0) return std::nullopt;
  const std::uint64_t element = type->bits / 8;
  return Layout{element * variable.elements, std::max<std::uint64_t>(variable.alignment, element)};
}

Opcode::Opcode(std::string_view text) {
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t dot = std::min(text.find('.', start), text.size());
    const std::string_view part = text.substr(start, dot - start);
    parts_.push_back(part.substr(0, part.find("::")));
    start = dot + 1;
  }
}

std::optional<unsigned> Opcode::which(std::initializer_list<std::string_view> modifiers) const {
  unsigned position = 0;
  for (const std::string_view modifier : modifiers) {
    if (has(modifier)) return position;
    ++position;
  }
  return std::nullopt;
}

std::string_view Opcode::type_name() const {
  for (std::size_t part = parts_.size() - 1; part > 0; --part) {
    if (parse_type(parts_[part])) return parts_[part];
  }
  return {};
}

}  // namespace samebrot::machine
