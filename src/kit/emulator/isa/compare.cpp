// Comparisons, tests and selections.
#include "isa/float_format.hpp"
#include "isa/opcode.hpp"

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

bool take_comparison(Opcode& opcode) {
  Form& form = opcode.form;
  std::optional<unsigned> index = opcode.take_one_of(
      {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
  if (!index && is_one_of(form.source, Type::u16, Type::u32, Type::u64)) {
    index = opcode.take_one_of({"eq", "ne", "lo", "ls", "hi", "hs"});
  }
  form.mode = index.value_or(0);
  Comparison last = is_bits(form.source) ? Comparison::ne : Comparison::ge;
  if (is_float(form.source)) last = Comparison::nan;
  return index && static_cast<Comparison>(*index) <= last;
}

bool is_short_float(Type type) { return is_one_of(element(type), Type::f16, Type::bf16); }

bool can_set(Type result, Type source) {
  if (is_one_of(result, Type::u32, Type::s32)) return true;
  if (is_pair(source)) return result == source;
  if (is_one_of(result, Type::u16, Type::s16)) return is_short_float(source);
  if (result == Type::f32) return is_plain(source);
  return is_one_of(result, Type::f16, Type::bf16) &&
         (is_plain(source) || source == Type::f16 || source == result);
}

}  // namespace

std::optional<Operation> decode_comparison(Opcode& opcode) {
  Form& form = opcode.form;
  form.source = form.op == Op::set ? opcode.take_type() : form.type;
  const Type source = form.source;
  if (!(is_plain(source) || is_short_float(source)) || !take_comparison(opcode)) return {};
  if (const auto index = opcode.take_one_of({"and", "or", "xor"})) {
    form.join = static_cast<Join>(*index + 1);
    form.extra_source = 1;
  }
  form.ftz = is_one_of(element(source), Type::f16, Type::f32) && opcode.take("ftz");

  Operation operation;
  if (form.op == Op::set) {
    if (!can_set(form.type, source) || (form.type == Type::bf16 && form.ftz != 0)) return {};
    operation = opcode.operation(comparison_kernel<truth_value, Narrow>(form), {form.type},
                                 {source, source});
  } else if (is_pair(source) || (opcode.results() == 2 && is_plain(source))) {
    form.extra_result = 1;
    operation = opcode.operation(comparison_kernel<two_predicates, Two<bool, bool>>(form),
                                 {Type::pred, Type::pred}, {source, source});
  } else {
    operation = opcode.operation(comparison_kernel<one_predicate, bool>(form), {Type::pred},
                                 {source, source});
  }
  if (form.join != Join::none) operation.sources.push_back(operand_type(Type::pred));
  return operation;
}

std::optional<Operation> decode_selection(Opcode& opcode) {
  Form& form = opcode.form;
  const Type type = form.type;
  if (!is_plain(type)) return {};
  if (form.op == Op::selp) return opcode.operation(nullptr, {type}, {type, type, Type::pred});
  if (form.op == Op::copysign) {
    if (!is_float(type)) return {};
    return opcode.uniform(sized<copy_sign, Fit, Fit, Fit>(type), 2);
  }
  form.source = opcode.take_type();
  if (!is_one_of(form.source, Type::s32, Type::f32)) return {};
  form.ftz = form.source == Type::f32 && opcode.take("ftz");
  form.mode = static_cast<unsigned>(Comparison::ge);
  return opcode.operation(sized<select_by_sign, Fit, Fit, Fit, Narrow>(type), {type},
                          {type, type, form.source});
}

std::optional<Operation> decode_test(Opcode& opcode) {
  Form& form = opcode.form;
  const std::optional<unsigned> test =
      opcode.take_one_of({"finite", "infinite", "number", "notanumber", "normal", "subnormal"});
  if (!test || !is_one_of(form.type, Type::f32, Type::f64)) return {};
  form.mode = *test;
  return opcode.operation(sized<classify, bool, Fit>(form.type), {Type::pred}, {form.type});
}

}  // namespace samebrot::isa
