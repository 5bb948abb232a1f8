// A hybrid formula is `loop start/stanza/...`. A stanza is `repeats|line|...`: its lines are
// applied to z in turn, and then c is added. A line is `term;term;operation`, and a term is `abs
// x,abs y,negate x,negate y,power,factor's real part,factor's imaginary part`.
#include "scene/hybrid_formula.hpp"

#include <array>
#include <optional>

#include "scene/decimal.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

/// factor * z^power
struct Monomial {
  double factor = 1, power = 1;
};

double take_number(std::string_view& text, char separator) {
  return to_double(parse_decimal(trim(take_until(text, separator)), "HybridFormula"));
}

/// `outer` applied to `inner`, if the outer power is one that can lead to a square.
std::optional<Monomial> compose(Monomial outer, Monomial inner) {
  if (outer.power != 1 && outer.power != 2) return {};
  return Monomial{outer.factor * inner.factor * (outer.power == 2 ? inner.factor : 1),
                  outer.power * inner.power};
}

std::optional<Monomial> read_term(std::string_view text) {
  std::array<double, 7> fields{};
  for (double& field : fields) field = take_number(text, ',');
  const auto [abs_x, abs_y, negate_x, negate_y, power, factor, imaginary_factor] = fields;
  if (imaginary_factor != 0) return {};
  if (factor == 0 || power == 0) return Monomial{factor, 0};
  if (abs_x != 0 || abs_y != 0 || negate_x != negate_y) return {};
  return compose({factor, power}, {negate_x != 0 ? -1.0 : 1.0, 1});
}

std::optional<Monomial> read_line(std::string_view text) {
  constexpr double add = 0;
  constexpr double subtract = 1;
  constexpr double multiply = 2;
  const std::optional<Monomial> one = read_term(take_until(text, ';'));
  const std::optional<Monomial> two = read_term(take_until(text, ';'));
  const double operation = take_number(text, ';');
  if (!one || !two) return {};
  if (operation == multiply) return Monomial{one->factor * two->factor, one->power + two->power};
  if (operation != add && operation != subtract) return {};
  if (one->factor != 0 && two->factor != 0 && one->power != two->power) return {};
  return Monomial{one->factor + (operation == add ? two->factor : -two->factor),
                  one->factor != 0 ? one->power : two->power};
}

bool is_square(std::string_view stanza) {
  take_number(stanza, '|');
  std::optional<Monomial> step = Monomial{};
  while (step && !stanza.empty()) {
    const std::optional<Monomial> line = read_line(take_until(stanza, '|'));
    step = line ? compose(*line, *step) : std::nullopt;
  }
  return step && step->factor == 1 && step->power == 2;
}

}  // namespace

bool is_plain_hybrid(std::string_view formula) {
  take_number(formula, '/');
  bool plain = !formula.empty();
  while (plain && !formula.empty()) plain = is_square(take_until(formula, '/'));
  return plain;
}

}  // namespace samebrot
