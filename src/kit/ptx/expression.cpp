// Evaluates by C's rules, on 64-bit integers and doubles, as the PTX manual asks.
#include "ptx/expression.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <locale>
#include <optional>
#include <sstream>
#include <utility>

namespace samebrot::ptx {
namespace {

constexpr int max_expression_depth = 200;
constexpr std::uint64_t warp_size = 32;

struct Number {
  Operand::Kind kind = Operand::Kind::integer;
  std::uint64_t bits = 0;
  bool is_unsigned = false;

  static Number truth(bool value) { return {.bits = value ? 1U : 0U}; }
  static Number real(double value) {
    return {Operand::Kind::float64, std::bit_cast<std::uint64_t>(value)};
  }

  [[nodiscard]] bool is_integer() const { return kind == Operand::Kind::integer; }
  [[nodiscard]] std::int64_t as_signed() const { return static_cast<std::int64_t>(bits); }
  [[nodiscard]] double as_double() const {
    if (kind == Operand::Kind::float64) return std::bit_cast<double>(bits);
    if (kind == Operand::Kind::float32) {
      return static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(bits)));
    }
    return is_unsigned ? static_cast<double>(bits) : static_cast<double>(as_signed());
  }
};

std::optional<std::uint64_t> read_digits(std::string_view text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc{} || end != text.data() + text.size()) return std::nullopt;
  return value;
}

// from_chars would do, but older versions of libc++ have none for doubles.
std::optional<Number> read_decimal_real(std::string_view text) {
  std::istringstream stream{std::string(text)};
  stream.imbue(std::locale::classic());
  double value = 0;
  if (!(stream >> value) || !stream.eof()) return std::nullopt;
  return Number::real(value);
}

std::optional<Number> read_literal(std::string_view text) {
  const int prefix = text.size() > 2 && text[0] == '0' ? text[1] | ' ' : 0;
  if (prefix == 'f' || prefix == 'd') {
    const auto bits = read_digits(text.substr(2), 16);
    if (!bits || text.size() != (prefix == 'f' ? 10U : 18U)) return std::nullopt;
    return Number{prefix == 'f' ? Operand::Kind::float32 : Operand::Kind::float64, *bits};
  }
  const bool has_suffix = text.ends_with('U');
  const std::string_view digits = text.substr(0, text.size() - (has_suffix ? 1 : 0));
  const auto value = prefix == 'x' || prefix == 'b'
                         ? read_digits(digits.substr(2), prefix == 'x' ? 16 : 2)
                         : read_digits(digits, text[0] == '0' ? 8 : 10);
  if (value) return Number{.bits = *value, .is_unsigned = has_suffix || *value >> 63 != 0};
  if (prefix == 'x' || text.find_first_of(".eE") == std::string_view::npos) return std::nullopt;
  return read_decimal_real(text);
}

struct BinaryOperator {
  std::string_view text;
  int precedence = 0;
};

constexpr int additive_precedence = 9;
constexpr std::array<BinaryOperator, 18> binary_operators{{{"+", additive_precedence},
                                                           {"-", additive_precedence},
                                                           {"*", 10},
                                                           {"/", 10},
                                                           {"%", 10},
                                                           {"<<", 8},
                                                           {">>", 8},
                                                           {"<", 7},
                                                           {">", 7},
                                                           {"<=", 7},
                                                           {">=", 7},
                                                           {"==", 6},
                                                           {"!=", 6},
                                                           {"&", 5},
                                                           {"^", 4},
                                                           {"|", 3},
                                                           {"&&", 2},
                                                           {"||", 1}}};

template <class T>
std::optional<Number> compare_numbers(std::string_view relation, T a, T b) {
  if (relation == "<") return Number::truth(a < b);
  if (relation == ">") return Number::truth(a > b);
  if (relation == "<=") return Number::truth(a <= b);
  if (relation == ">=") return Number::truth(a >= b);
  if (relation == "==") return Number::truth(a == b);
  if (relation == "!=") return Number::truth(a != b);
  return std::nullopt;
}

std::optional<Number> combine_reals(std::string_view operation, double a, double b) {
  if (operation == "+") return Number::real(a + b);
  if (operation == "-") return Number::real(a - b);
  if (operation == "*") return Number::real(a * b);
  if (operation == "/") return Number::real(a / b);
  return compare_numbers(operation, a, b);
}

std::optional<Number> combine_integers(std::string_view operation, Number a, Number b) {
  const bool is_unsigned = a.is_unsigned || b.is_unsigned;
  const auto usual = [&](std::uint64_t bits) {
    return Number{.bits = bits, .is_unsigned = is_unsigned};
  };
  if (operation == "+") return usual(a.bits + b.bits);
  if (operation == "-") return usual(a.bits - b.bits);
  if (operation == "*") return usual(a.bits * b.bits);
  if (operation == "&") return usual(a.bits & b.bits);
  if (operation == "|") return usual(a.bits | b.bits);
  if (operation == "^") return usual(a.bits ^ b.bits);
  if (operation == "&&") return Number::truth(a.bits != 0 && b.bits != 0);
  if (operation == "||") return Number::truth(a.bits != 0 || b.bits != 0);
  if (operation == "/" || operation == "%") {
    if (b.bits == 0) return std::nullopt;
    if (operation == "%") return Number{.bits = a.bits % b.bits};  // Unlike C's, never signed.
    if (is_unsigned) return usual(a.bits / b.bits);
    if (b.as_signed() == -1) return usual(0 - a.bits);
    return usual(static_cast<std::uint64_t>(a.as_signed() / b.as_signed()));
  }
  if (operation == "<<" || operation == ">>") {
    if (b.bits > 63) return std::nullopt;
    const std::uint64_t right =
        a.is_unsigned ? a.bits >> b.bits : static_cast<std::uint64_t>(a.as_signed() >> b.bits);
    a.bits = operation == "<<" ? a.bits << b.bits : right;
    return a;
  }
  return is_unsigned ? compare_numbers(operation, a.bits, b.bits)
                     : compare_numbers(operation, a.as_signed(), b.as_signed());
}

class Evaluator {
 public:
  /// `sign` is a - or ! that was already read.
  explicit Evaluator(Lexer& lexer, char sign = '\0') : lexer_(lexer), sign_(sign) {}

  Number conditional(int depth) {
    const Number condition = binary(1, depth);
    if (!lexer_.accept('?')) return condition;
    const Number if_true = conditional(depth + 1);
    lexer_.expect(':');
    const Number if_false = conditional(depth + 1);
    return integer(condition).bits != 0 ? if_true : if_false;
  }

  Number binary(int least_precedence, int depth) {
    Number left = unary(depth);
    while (!lexer_.at(',') && !lexer_.at(';') && !lexer_.at(']')) {
      const auto found = std::ranges::find_if(
          binary_operators, [&](const BinaryOperator& each) { return lexer_.at(each.text); });
      if (found == binary_operators.end() || found->precedence < least_precedence) break;
      lexer_.advance();
      const Number right = binary(found->precedence + 1, depth + 1);
      const auto result = left.is_integer() && right.is_integer()
                              ? combine_integers(found->text, left, right)
                              : combine_reals(found->text, left.as_double(), right.as_double());
      if (!result) lexer_.fail("damaged PTX: this " + std::string(found->text) + " has no value");
      left = *result;
    }
    return left;
  }

  [[nodiscard]] Number integer(Number number) const {
    if (!number.is_integer()) lexer_.fail("damaged PTX: an integer is needed here");
    return number;
  }

 private:
  Number unary(int depth) {
    if (depth > max_expression_depth) lexer_.fail("damaged PTX: an expression nests too deeply");
    const char sign = std::exchange(sign_, '\0');
    if (sign == '-' || (sign == '\0' && lexer_.accept('-'))) return negate(unary(depth + 1));
    if (sign == '!' || lexer_.accept('!'))
      return Number::truth(integer(unary(depth + 1)).bits == 0);
    if (lexer_.at_number()) {
      const auto literal = read_literal(lexer_.text());
      if (!literal) lexer_.fail_expecting("a number of at most 64 bits");
      lexer_.advance();
      return *literal;
    }
    if (lexer_.accept('+')) return unary(depth + 1);
    if (lexer_.accept('~')) return {.bits = ~integer(unary(depth + 1)).bits, .is_unsigned = true};
    if (lexer_.accept("WARP_SZ")) return {.bits = warp_size};
    if (!lexer_.accept('(')) lexer_.fail_expecting("a value");
    const bool is_unsigned = lexer_.accept(".u64");
    if (is_unsigned || lexer_.accept(".s64")) {
      lexer_.expect(')');
      return {.bits = integer(unary(depth + 1)).bits, .is_unsigned = is_unsigned};
    }
    const Number inner = conditional(depth + 1);
    lexer_.expect(')');
    return inner;
  }

  static Number negate(Number number) {
    const int sign = number.kind == Operand::Kind::float32 ? 31 : 63;
    number.bits = number.is_integer() ? 0 - number.bits : number.bits ^ (std::uint64_t{1} << sign);
    return number;
  }

  Lexer& lexer_;
  char sign_;
};

}  // namespace

void parse_expression(Lexer& lexer, Operand& result) {
  // Before a name, as in !p or vmad's -a, a sign is no part of a constant expression.
  const char sign = lexer.at('!') || lexer.at('-') ? lexer.take().front() : '\0';
  if (lexer.at_name() && !lexer.at("WARP_SZ")) {
    result.kind = Operand::Kind::name;
    result.negated = sign != '\0';
    result.name = lexer.text();
    lexer.advance();
    parse_offset(lexer, result);
  } else {
    const Number number = Evaluator(lexer, sign).conditional(0);
    result.kind = number.kind;
    result.bits = number.bits;
  }
}

void parse_offset(Lexer& lexer, Operand& name) {
  if (!lexer.at('+') && !lexer.at('-')) return;
  Evaluator evaluator(lexer);
  name.bits += evaluator.integer(evaluator.binary(additive_precedence, 0)).bits;
}

std::uint64_t parse_count(Lexer& lexer, std::uint64_t limit) {
  const auto number = lexer.at_number() ? read_literal(lexer.text()) : std::nullopt;
  if (!number || !number->is_integer() || number->bits > limit) {
    lexer.fail_expecting("an integer of at most " + std::to_string(limit));
  }
  lexer.advance();
  return number->bits;
}

}  // namespace samebrot::ptx
