// Comparisons, tests and selections.
#include "isa/families.hpp"
#include "isa/float_format.hpp"

namespace samebrot::isa {
namespace {

template <class Number>
bool holds(Comparison comparison, Number a, Number b) {
  // For each comparison, the outcomes that satisfy it.
  constexpr unsigned less = 1, equal = 2, greater = 4, unordered = 8;
  static constexpr unsigned ordered[] = {equal,        less | greater, less,
                                         less | equal, greater,        greater | equal};
  const unsigned outcome = a < b ? less : a == b ? equal : a > b ? greater : unordered;
  if (comparison >= Comparison::num)
    return (outcome == unordered) == (comparison == Comparison::nan);
  if (outcome == unordered) return comparison >= Comparison::equ;
  return (ordered[static_cast<unsigned>(comparison) % 6] & outcome) != 0;
}

bool compare(Form form, Bits a, Bits b) {
  const auto comparison = static_cast<Comparison>(form.mode);
  const Type type = element(form.source);
  if (is_signed(type)) return holds(comparison, number(a, type), number(b, type));
  if (!is_float(type)) return holds(comparison, extend(a, type), extend(b, type));
  const FloatFormat format(type);
  const auto value = [&](Bits x) { return format.value(form.ftz != 0 ? format.flush(x) : x); };
  return holds(comparison, value(a), value(b));
}

bool join(Form form, bool outcome, Bits predicate) {
  switch (form.join) {
    case Join::both:
      return outcome && predicate != 0;
    case Join::either:
      return outcome || predicate != 0;
    case Join::one:
      return outcome != (predicate != 0);
    default:
      return outcome;
  }
}

// The second is that of the upper halves of pairs, or else the opposite of the first.
Two<Bits, Bits> two_predicates(Form form, Bits a, Bits b, Bits c) {
  const bool first = compare(form, a, b);
  const bool second = is_pair(form.source) ? compare(form, a >> 16, b >> 16) : !first;
  return {join(form, first, c), join(form, second, c)};
}

Bits one_predicate(Form form, Bits a, Bits b, Bits c) { return join(form, compare(form, a, b), c); }

Bits truth_value(Form form, Bits a, Bits b, Bits c) {
  const Bits truth = is_float(form.type) ? FloatFormat(element(form.type)).one() : ~Bits{0};
  if (!is_pair(form.source)) return one_predicate(form, a, b, c) * truth;
  const auto [low, high] = two_predicates(form, a, b, c);
  return (low * truth & 0xffff) | high * truth << 16;
}

template <auto function>
auto unjoined(Form form, Bits a, Bits b) {
  return function(form, a, b, 0);
}

template <auto function, class Result>
Kernel comparison_kernel(Form form) {
  if (form.join != Join::none) return sized<function, Result, Fit, Fit, bool>(form.source);
  return sized<unjoined<function>, Result, Fit, Fit>(form.source);
}

Bits select_by_sign(Form form, Bits a, Bits b, Bits c) { return compare(form, c, 0) ? a : b; }

Bits copy_sign(Form form, Bits from, Bits to) {
  const FloatFormat format(form.type);
  return (from & format.sign()) | format.magnitude(to);
}

Bits classify(Form form, Bits a) {
  const FloatFormat format(form.type);
  const Bits size = format.magnitude(a);
  const bool is_finite = size < format.infinity();
  const bool is_subnormal = size != 0 && size < format.smallest_normal();
  const bool answers[] = {is_finite,        size == format.infinity(),  !format.is_nan(a),
                          format.is_nan(a), is_finite && !is_subnormal, is_subnormal};
  return answers[form.mode];
}

Kernel setting_kernel(const ptx::Opcode& opcode, Form& form) {
  using enum Modifier;
  if (form.op == Op::setp) form.source = form.type;
  form.mode =
      opcode.has(lo, ls, hi, hs)
          ? mode_among(opcode, {eq, ne, lo, ls, hi, hs})
          : mode_among(opcode, {eq, ne, lt, le, gt, ge, equ, neu, ltu, leu, gtu, geu, num, nan});
  if (const auto index = opcode.which({and_, or_, xor_})) form.join = static_cast<Join>(*index + 1);
  if (form.op == Op::set) return comparison_kernel<truth_value, Narrow>(form);
  return form.extra_result != 0 ? comparison_kernel<two_predicates, Two<bool, bool>>(form)
                                : comparison_kernel<one_predicate, bool>(form);
}

}  // namespace

Kernel comparison_family(const ptx::Opcode& opcode, Form& form) {
  using enum Modifier;
  switch (form.op) {
    case Op::selp:
      return nullptr;
    case Op::copysign:
      return sized<copy_sign, Fit, Fit, Fit>(form.type);
    case Op::slct:
      form.mode = static_cast<std::uint8_t>(Comparison::ge);
      return sized<select_by_sign, Fit, Fit, Fit, Narrow>(form.type);
    case Op::testp:
      form.mode = mode_among(opcode, {finite, infinite, number, notanumber, normal, subnormal});
      return sized<classify, bool, Fit>(form.type);
    default:
      return setting_kernel(opcode, form);
  }
}

}  // namespace samebrot::isa
