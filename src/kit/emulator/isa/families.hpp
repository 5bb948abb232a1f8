// The families of instructions that only compute. The table has checked an opcode before it gets
// here, so a family has only to choose its kernel.
#pragma once

#include "isa/form.hpp"

namespace samebrot::isa {

/// Completes the form, and gives its scalar kernel. A form that has a vector kernel needs no other.
using Family = Kernel(const ptx::Opcode& opcode, Form& form);

Family integer_family, logic_family, bit_field_family, move_family, comparison_family, float_family,
    conversion_family;

/// These set the operation's kernel, and a detail of their own in place of a Form.
void choose_video(const ptx::Opcode& opcode, Operation& operation);
void choose_approximation(const ptx::Opcode& opcode, Operation& operation);

}  // namespace samebrot::isa
