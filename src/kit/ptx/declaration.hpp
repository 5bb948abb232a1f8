// Declarations of variables and parameters.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/lexer.hpp"
#include "ptx/syntax.hpp"

namespace samebrot::ptx {

class DeclarationParser {
 public:
  explicit DeclarationParser(Lexer& lexer) : lexer_(lexer) {}

  /// As in ".reg .b32 a, b;". Appends to `variables`.
  void parse_variables(Linkage linkage, std::vector<Variable>& variables);
  /// As in "(.param .u64 a, .param .u32 b)"; none if no parenthesis follows.
  std::vector<Variable> parse_parameters();

 private:
  Variable parse_specifiers();
  void parse_attributes(Variable& variable);
  std::vector<std::uint64_t> parse_declarator(Variable& variable);
  void parse_initial_values(Variable& variable, const std::vector<std::uint64_t>& strides,
                            std::size_t depth);
  void parse_initial_value(InitialValue& initial);

  Lexer& lexer_;
  /// The elements of one value of the type being declared.
  std::uint64_t vector_width_ = 1;
  /// Zeros added so far to fill out short rows, which cost memory but no text.
  std::uint64_t padding_ = 0;
};

}  // namespace samebrot::ptx
