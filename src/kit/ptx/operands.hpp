// What follows an opcode.
#pragma once

#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::ptx {

/// Appends to `operands`, and stops at the semicolon. Parentheses hold a list in a call, and an
/// expression elsewhere.
void parse_operands(Lexer& lexer, bool is_call, std::vector<Operand>& operands);

}  // namespace samebrot::ptx
