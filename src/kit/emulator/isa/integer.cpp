// Integer arithmetic.
#include "isa/each_lane.hpp"
#include "isa/opcode.hpp"
#include "samebrot/math/bits.hpp"

namespace samebrot::isa {
namespace {

bool is_negative(Bits value, Type type) { return is_signed(type) && number(value, type) < 0; }

Bits product(Form form, Bits a, Bits b) {
  a = extend(a, form.type);
  b = extend(b, form.type);
  if (static_cast<Part>(form.mode) != Part::high) return a * b;
  if (width(form.type) < 64) return a * b >> width(form.type);
  return detail::wide_product(a, b).high - (is_negative(a, form.type) ? b : 0) -
         (is_negative(b, form.type) ? a : 0);
}

Bits product_24(Form form, Bits a, Bits b) {
  const Bits whole = extend(a, 24, is_signed(form.type)) * extend(b, 24, is_signed(form.type));
  return static_cast<Part>(form.mode) == Part::high ? whole >> 16 : whole;
}

Bits sum(Form form, Bits a, Bits b) {
  if (form.sat == 0) return a + b;
  return saturate(number(a, Type::s32) + number(b, Type::s32), 32, true);
}

bool is_less(Type type, Bits a, Bits b) {
  return is_signed(type) ? number(a, type) < number(b, type) : extend(a, type) < extend(b, type);
}

Bits magnitude(Bits value, Type type) {
  return is_negative(value, type) ? 0 - extend(value, type) : extend(value, type);
}

Bits divide(Form form, Bits a, Bits b) {
  const Bits dividend = magnitude(a, form.type);
  const Bits divisor = magnitude(b, form.type);
  if (divisor == 0) return ~Bits{0};
  const bool is_remainder = form.op == Op::rem;
  const Bits result = is_remainder ? dividend % divisor : dividend / divisor;
  const bool negate = is_negative(a, form.type) != (!is_remainder && is_negative(b, form.type));
  return negate ? 0 - result : result;
}

Bits binary(Form form, Bits a, Bits b) {
  switch (form.op) {
    case Op::add:
      return sum(form, a, b);
    case Op::sub:
      return saturate(number(a, Type::s32) - number(b, Type::s32), 32, true);
    case Op::mul:
      return product(form, a, b);
    case Op::mul24:
      return product_24(form, a, b);
    default: {
      const Bits chosen = is_less(form.type, a, b) == (form.op == Op::min) ? a : b;
      return form.relu != 0 && is_negative(chosen, form.type) ? 0 : chosen;
    }
  }
}

Bits ternary(Form form, Bits a, Bits b, Bits c) {
  if (form.op == Op::sad) return c + (is_less(form.type, a, b) ? b - a : a - b);
  return sum(form, form.op == Op::mad ? product(form, a, b) : product_24(form, a, b), c);
}

// As in the hardware, a subtraction adds the complement, and so clears the flag when it borrows.
Two<Bits, Bits> add_with_carry(Form form, Bits a, Bits b, Bits carry) {
  const Bits all = low_bits(width(form.type));
  if (is_one_of(form.op, Op::sub, Op::subc)) b = ~b;
  const Bits total = (a + b + carry) & all;
  return {total, carry != 0 ? total <= (a & all) : total < (a & all)};
}

Two<Bits, Bits> start_chain(Form form, Bits a, Bits b) {
  return add_with_carry(form, a, b, form.op == Op::sub ? 1 : 0);
}

Two<Bits, Bits> mad_with_carry(Form form, Bits a, Bits b, Bits c, Bits carry) {
  return add_with_carry(form, product(form, a, b), c, carry);
}

Two<Bits, Bits> start_mad_chain(Form form, Bits a, Bits b, Bits c) {
  return mad_with_carry(form, a, b, c, 0);
}

template <auto function>
constexpr auto end_chain =
    [](Form form, auto... sources) { return function(form, sources...).first; };

Bits dot_product(Form form, Bits a, Bits b, Bits c) {
  const unsigned bits = form.op == Op::dp4a ? 8 : 16;
  if (static_cast<Part>(form.mode) == Part::high) b >>= 16;
  for (unsigned index = 0; index < 32 / bits; ++index) {
    c += extend(a >> index * bits, bits, is_signed(form.type)) *
         extend(b >> index * 8, 8, is_signed(form.source));
  }
  return c;
}

bool take_part(Opcode& opcode, bool allow_whole) {
  const std::optional<unsigned> part = opcode.take_one_of({"lo", "hi", "wide"});
  opcode.form.mode = part.value_or(0);
  return part && (allow_whole || static_cast<Part>(*part) != Part::whole);
}

std::optional<Operation> decode_product(Opcode& opcode) {
  Form& form = opcode.form;
  const Type type = form.type;
  const bool is_24 = is_one_of(form.op, Op::mul24, Op::mad24);
  const bool adds = is_one_of(form.op, Op::mad, Op::mad24);
  if ((is_24 && width(type) != 32) || !take_part(opcode, !is_24 && width(type) < 64)) return {};
  const auto part = static_cast<Part>(form.mode);
  if (part == Part::whole) {
    const auto twice = static_cast<Type>(static_cast<unsigned>(type) + 1);
    return adds ? opcode.operation(nullptr, {twice}, {type, type, twice})
                : opcode.operation(nullptr, {twice}, {type, type});
  }
  if (!adds) return opcode.uniform(sized<binary, Fit, Fit, Fit>(type), 2);
  form.sat = type == Type::s32 && part == Part::high && opcode.take("sat");
  return opcode.uniform(sized<ternary, Fit, Fit, Fit, Fit>(type), 3);
}

}  // namespace

std::optional<Operation> decode_integer(Opcode& opcode) {
  Form& form = opcode.form;
  const Type type = form.type;
  if (!is_integer(element(type)) || width(type) < 16) return {};
  if (is_pair(type) && !is_one_of(form.op, Op::add, Op::min, Op::max)) return {};
  if (opcode.has("cc")) return decode_carry(opcode);
  switch (form.op) {
    case Op::add:
    case Op::sub:
      form.sat = type == Type::s32 && opcode.take("sat");
      return opcode.uniform(each_lane<on_halves<binary>, Narrow, Narrow, Narrow>, 2);
    case Op::min:
    case Op::max:
      form.relu = is_one_of(type, Type::s32, Type::s16x2) && opcode.take("relu");
      return opcode.uniform(each_lane<on_halves<binary>, Narrow, Narrow, Narrow>, 2);
    case Op::abs:
    case Op::neg:
      if (!is_signed(type)) return {};
      return opcode.uniform(nullptr, 1);
    case Op::div:
    case Op::rem:
      return opcode.uniform(sized<divide, Fit, Fit, Fit>(type), 2);
    case Op::sad:
      return opcode.uniform(sized<ternary, Fit, Fit, Fit, Fit>(type), 3);
    default:
      return decode_product(opcode);
  }
}

std::optional<Operation> decode_carry(Opcode& opcode) {
  Form& form = opcode.form;
  const Type type = form.type;
  const bool reads = is_one_of(form.op, Op::addc, Op::subc, Op::madc);
  const bool multiplies = is_one_of(form.op, Op::mad, Op::madc);
  if (!reads && !is_one_of(form.op, Op::add, Op::sub, Op::mad)) return {};
  if (!is_integer(type) || width(type) < 32 || (multiplies && !take_part(opcode, false))) return {};
  const bool writes = opcode.take("cc");
  form.extra_result = writes;

  using Both = Two<Fit, bool>;
  Kernel kernel = nullptr;
  if (!reads) {
    kernel = multiplies ? sized<start_mad_chain, Both, Fit, Fit, Fit>(type)
                        : sized<start_chain, Both, Fit, Fit>(type);
  } else if (writes) {
    kernel = multiplies ? sized<mad_with_carry, Both, Fit, Fit, Fit, bool>(type)
                        : sized<add_with_carry, Both, Fit, Fit, bool>(type);
  } else {
    kernel = multiplies ? sized<end_chain<mad_with_carry>, Fit, Fit, Fit, Fit, bool>(type)
                        : sized<end_chain<add_with_carry>, Fit, Fit, Fit, bool>(type);
  }
  Operation operation = opcode.uniform(kernel, multiplies ? 3 : 2);
  operation.writes_carry = writes;
  operation.reads_carry = reads;
  return operation;
}

std::optional<Operation> decode_dot_product(Opcode& opcode) {
  Form& form = opcode.form;
  form.source = opcode.take_type();
  if (!is_one_of(form.type, Type::u32, Type::s32) ||
      !is_one_of(form.source, Type::u32, Type::s32) ||
      (form.op == Op::dp2a && !take_part(opcode, false))) {
    return {};
  }
  const Type total = is_signed(form.type) ? form.type : form.source;
  return opcode.operation(each_lane<dot_product, Narrow, Narrow, Narrow, Narrow>, {total},
                          {form.type, form.source, total});
}

}  // namespace samebrot::isa
