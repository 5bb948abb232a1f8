// An opcode being read. A family takes the modifiers that it models, and any that is left over
// makes the instruction unknown.
#pragma once

#include <initializer_list>

#include "isa/form.hpp"

namespace samebrot::isa {

class Opcode {
 public:
  Opcode(std::string_view text, unsigned results, unsigned sources);

  /// Starts with the first type named. The family fills in the rest.
  Form form{};

  std::string_view text() const { return text_; }
  std::string_view name() const { return text_.substr(0, text_.find('.')); }
  unsigned results() const { return results_; }
  unsigned sources() const { return sources_; }

  bool has(std::string_view modifier) const;
  bool take(std::string_view modifier);
  /// Takes the first of `choices` that is there, and gives its index.
  std::optional<unsigned> take_one_of(std::initializer_list<std::string_view> choices);
  /// The next type named, or `none`. The first is taken from the start.
  Type take_type();
  /// Takes .rn, .rz, .rm or .rp into the form.
  bool take_rounding();
  bool is_used_up() const;

  /// The operation that runs `kernel` with the form as its detail. A form that has a vector kernel
  /// needs no other.
  Operation operation(Kernel kernel, std::initializer_list<Type> results,
                      std::initializer_list<Type> sources) const;
  /// The same, for one result and `sources` sources that all have the form's type.
  Operation uniform(Kernel kernel, unsigned sources) const;

 private:
  static constexpr unsigned most_words = 10;

  std::string_view text_;
  unsigned results_, sources_;
  std::array<std::string_view, most_words> modifiers_;
  std::array<Type, most_words> types_{};
  unsigned modifier_count_ = 0, type_count_ = 0, types_taken_ = 0;
  bool is_too_long_ = false;
};

OperandType operand_type(Type type);

/// Reads the opcodes of some families. Nothing if the form is not modelled.
using Decoder = std::optional<Operation>(Opcode& opcode);

Decoder decode_integer, decode_carry, decode_dot_product, decode_logic, decode_shift,
    decode_bit_field, decode_move, decode_comparison, decode_selection, decode_float, decode_test,
    decode_conversion, decode_video, decode_approximation;

}  // namespace samebrot::isa
