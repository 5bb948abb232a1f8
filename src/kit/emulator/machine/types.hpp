// PTX's types and opcodes, as text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string_view>
#include <vector>

#include "isa/operation.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::machine {

using Type = isa::OperandType;

constexpr Type predicate{1}, b32{32}, b64{64};

/// From a name without its dot, as in "u32".
std::optional<Type> parse_type(std::string_view name);

/// A number in the PTX text, as a value of this type.
std::uint64_t literal_bits(const ptx::Operand& literal, Type type);

struct Layout {
  std::uint64_t size = 0, alignment = 1;
};

/// Nothing for a type that has no bytes, such as .texref.
std::optional<Layout> layout_of(const ptx::Variable& variable);

/// An opcode cut at its dots. A qualifier after "::" changes nothing here, and is dropped.
class Opcode {
 public:
  explicit Opcode(std::string_view text);

  [[nodiscard]] std::string_view name() const { return parts_.front(); }
  [[nodiscard]] bool has(std::string_view modifier) const {
    return std::find(parts_.begin() + 1, parts_.end(), modifier) != parts_.end();
  }
  /// The position in `modifiers` of the first that the opcode has.
  [[nodiscard]] std::optional<unsigned> which(
      std::initializer_list<std::string_view> modifiers) const;
  [[nodiscard]] bool has_any(std::initializer_list<std::string_view> modifiers) const {
    return which(modifiers).has_value();
  }
  /// The last modifier that names a type, or an empty string.
  [[nodiscard]] std::string_view type_name() const;

 private:
  std::vector<std::string_view> parts_;
};

}  // namespace samebrot::machine
