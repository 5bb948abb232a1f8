// Each kind of operand holds only simpler kinds, so no input can nest them deeply.
#include "ptx/operands.hpp"

#include <utility>

#include "ptx/expression.hpp"

namespace samebrot::ptx {
namespace {

void parse_items(Lexer& lexer, Operand::Kind kind, char close, Operand& operand) {
  operand.kind = kind;
  if (kind == Operand::Kind::list && lexer.accept(close)) return;
  operand.items.reserve(2);
  for (bool more = true; more; more = lexer.accept(',')) {
    parse_expression(lexer, operand.items.emplace_back());
  }
  lexer.expect(close);
}

void parse_scalar_or_vector(Lexer& lexer, Operand& operand) {
  if (lexer.accept('{')) {
    parse_items(lexer, Operand::Kind::vector, '}', operand);
  } else {
    parse_expression(lexer, operand);
  }
}

void parse_address(Lexer& lexer, Operand& operand) {
  parse_expression(lexer, operand);
  if (operand.kind != Operand::Kind::name && operand.kind != Operand::Kind::integer) {
    lexer.fail("damaged PTX: an address must be a name or an integer");
  }
  operand.kind = Operand::Kind::address;
  while (lexer.accept(',')) parse_scalar_or_vector(lexer, operand.items.emplace_back());
  lexer.expect(']');
  lexer.accept(".unified");
}

void parse_operand(Lexer& lexer, bool is_call, Operand& operand) {
  if (lexer.accept('[')) {
    parse_address(lexer, operand);
  } else if (is_call && lexer.accept('(')) {
    parse_items(lexer, Operand::Kind::list, ')', operand);
  } else {
    parse_scalar_or_vector(lexer, operand);
    if (!lexer.accept('|')) return;
    Operand pair;
    pair.kind = Operand::Kind::pair;
    pair.items.resize(2);
    pair.items[0] = std::move(operand);
    parse_expression(lexer, pair.items[1]);
    operand = std::move(pair);
  }
}

}  // namespace

void parse_operands(Lexer& lexer, bool is_call, std::vector<Operand>& operands) {
  if (lexer.at(';')) return;
  for (bool more = true; more; more = lexer.accept(',')) {
    parse_operand(lexer, is_call, operands.emplace_back());
  }
  if (!lexer.at(';')) lexer.fail_expecting(";");
}

}  // namespace samebrot::ptx
