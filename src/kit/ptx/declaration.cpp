// Spaces, types, array extents and initial values.
#include "ptx/declaration.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <optional>
#include <ranges>
#include <string_view>
#include <utility>

#include "ptx/expression.hpp"

namespace samebrot::ptx {
namespace {

// Far above any memory, and yet no size in bytes can overflow.
constexpr std::uint64_t max_elements = std::uint64_t{1} << 48;
constexpr std::uint64_t max_padding = std::uint64_t{1} << 20;
constexpr std::size_t max_dimensions = 32;

// In the order of Space.
constexpr std::array<std::string_view, 7> space_names{".reg",    ".param", ".local", ".shared",
                                                      ".global", ".const", ".tex"};

std::optional<Space> space_named(std::string_view directive) {
  const auto name = std::ranges::find(space_names, directive.substr(0, directive.find(':')));
  if (name == space_names.end()) return std::nullopt;
  return static_cast<Space>(name - space_names.begin());
}

}  // namespace

void DeclarationParser::parse_variables(Linkage linkage, std::vector<Variable>& variables) {
  Variable common = parse_specifiers();
  common.linkage = linkage;
  for (bool more = true; more; more = lexer_.accept(',')) {
    Variable& variable = variables.emplace_back(common);
    const std::vector<std::uint64_t> strides = parse_declarator(variable);
    if (!lexer_.accept('=')) continue;
    if (variable.type.ends_with("ref")) {  // The settings of a texture or sampler.
      lexer_.skip_group('{', '}');
      continue;
    }
    parse_initial_values(variable, strides, 0);
    const std::uint64_t count = variable.initial.size();
    if (variable.elements == 0 && !strides.empty()) {
      variable.elements = (count + strides[0] - 1) / strides[0] * strides[0];
    }
    if (count > variable.elements) lexer_.fail("damaged PTX: too many initial values");
  }
  lexer_.expect(';');
}

std::vector<Variable> DeclarationParser::parse_parameters() {
  std::vector<Variable> parameters;
  if (!lexer_.accept('(') || lexer_.accept(')')) return parameters;
  for (bool more = true; more; more = lexer_.accept(',')) {
    parse_declarator(parameters.emplace_back(parse_specifiers()));
  }
  lexer_.expect(')');
  return parameters;
}

Variable DeclarationParser::parse_specifiers() {
  Variable variable;
  variable.ptx_line = lexer_.line();
  vector_width_ = 1;
  std::optional<Space> space;
  // After .ptr, a space and an alignment are those of what it points at.
  for (bool is_pointer = false; lexer_.kind() == Lexer::Kind::directive;) {
    if (const auto named = space_named(lexer_.text())) {
      if (!space) space = named;
      lexer_.advance();
    } else if (lexer_.accept(".align")) {
      const auto alignment = static_cast<std::uint32_t>(parse_count(lexer_, UINT32_MAX));
      if (!std::has_single_bit(alignment)) lexer_.fail("damaged PTX: .align needs a power of two");
      if (!is_pointer) variable.alignment = alignment;
    } else if (lexer_.accept(".ptr")) {
      is_pointer = true;
    } else if (lexer_.accept(".attribute")) {
      parse_attributes(variable);
    } else if (lexer_.at(".v2") || lexer_.at(".v4") || lexer_.at(".v8")) {
      vector_width_ = static_cast<std::uint64_t>(lexer_.take().back() - '0');
    } else if (variable.type.empty()) {
      variable.type = lexer_.text().substr(1);
      lexer_.advance();
    } else {
      break;
    }
  }
  if (!space && !variable.type.empty()) {
    lexer_.fail("the directive ." + variable.type + " is not known");
  }
  if (!space) lexer_.fail_expecting("a declaration");
  if (variable.type.empty()) lexer_.fail_expecting("a type");
  variable.space = *space;
  return variable;
}

void DeclarationParser::parse_attributes(Variable& variable) {
  lexer_.expect('(');
  while (!lexer_.accept(')')) {
    variable.managed |= lexer_.at(".managed");
    if (!lexer_.at(".managed") && !lexer_.at(".unified") && !lexer_.at(',')) {
      lexer_.fail_expecting(".managed or .unified");
    }
    lexer_.advance();
    lexer_.skip_group('(', ')');
  }
}

// Returns, for each dimension from the outermost, the elements in one step along it.
std::vector<std::uint64_t> DeclarationParser::parse_declarator(Variable& variable) {
  variable.name = lexer_.take_name();
  if (lexer_.accept('<')) {
    variable.numbered = static_cast<std::uint32_t>(parse_count(lexer_, UINT32_MAX));
    lexer_.expect('>');
  }
  std::vector<std::uint64_t> extents;
  while (lexer_.accept('[')) {
    Operand extent;
    if (!lexer_.at(']')) parse_expression(lexer_, extent);
    if (extent.kind != Operand::Kind::integer || (extent.bits == 0 && !extents.empty()) ||
        extents.size() == max_dimensions) {
      lexer_.fail("damaged PTX: no array can have this shape");
    }
    extents.push_back(extent.bits);
    lexer_.expect(']');
  }
  if (vector_width_ > 1) extents.push_back(vector_width_);
  for (std::uint64_t& extent : std::views::reverse(extents)) {
    if (extent > max_elements / variable.elements) {
      lexer_.fail("damaged PTX: an array has more than 2^48 elements");
    }
    variable.elements *= std::exchange(extent, std::uint64_t{variable.elements});
  }
  return extents;
}

void DeclarationParser::parse_initial_values(Variable& variable,
                                             const std::vector<std::uint64_t>& strides,
                                             std::size_t depth) {
  if (!lexer_.accept('{')) {
    parse_initial_value(variable.initial.emplace_back());
    return;
  }
  if (depth > strides.size()) lexer_.fail("damaged PTX: more braces than dimensions");
  if (depth > 0) {  // The row before may have been short.
    const std::uint64_t stride = strides[depth - 1];
    const std::uint64_t missing = (stride - variable.initial.size() % stride) % stride;
    padding_ += missing;
    if (padding_ > max_padding) lexer_.fail("short rows leave out over 2^20 initial values");
    variable.initial.resize(variable.initial.size() + missing);
    if (lexer_.at('}')) variable.initial.emplace_back();
  }
  const std::uint64_t start = variable.initial.size();
  for (bool more = !lexer_.at('}'); more; more = lexer_.accept(',')) {
    parse_initial_values(variable, strides, depth + 1);
  }
  if (depth > 0 && variable.initial.size() - start > strides[depth - 1]) {
    lexer_.fail("damaged PTX: too many initial values");
  }
  lexer_.expect('}');
}

void DeclarationParser::parse_initial_value(InitialValue& initial) {
  Operand& value = initial.value;
  parse_expression(lexer_, value);
  const bool is_masked = value.kind == Operand::Kind::integer && lexer_.accept('(');
  if (is_masked) {
    initial.mask = std::exchange(value.bits, 0);
    const int shift = std::countr_zero(initial.mask);
    if (initial.mask == 0 || shift % 8 != 0 || initial.mask >> shift != 0xFF) {
      lexer_.fail("damaged PTX: a mask must pick one byte");
    }
    parse_expression(lexer_, value);
    if (value.kind != Operand::Kind::name) {
      value.bits = (value.bits & std::exchange(initial.mask, 0)) >> shift;
    }
  }
  if (value.name == "generic" && lexer_.accept('(')) {
    initial.generic = true;
    value.name = lexer_.take_name();
    parse_offset(lexer_, value);
    lexer_.expect(')');
    parse_offset(lexer_, value);
  }
  if (is_masked) lexer_.expect(')');
}

}  // namespace samebrot::ptx
