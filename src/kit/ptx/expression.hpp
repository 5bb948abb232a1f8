// PTX's literals and constant expressions.
#pragma once

#include <cstdint>

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::ptx {

/// A number, or a name with an offset or a sign. `result` must be as it was constructed.
void parse_expression(Lexer& lexer, Operand& result);

/// Adds to a name whatever "+ 4" or "- 4" follows it.
void parse_offset(Lexer& lexer, Operand& name);

/// An integer literal, of at most `limit`.
std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit = UINT64_MAX);

}  // namespace samebrot::ptx
