// Integer arithmetic.
#include "isa/each_lane.hpp"
#include "isa/families.hpp"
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

Kernel carry_kernel(Form form) {
  using Both = Two<Fit, bool>;
  const bool multiplies = is_one_of(form.op, Op::mad, Op::madc);
  if (!is_one_of(form.op, Op::addc, Op::subc, Op::madc)) {
    return multiplies ? sized<start_mad_chain, Both, Fit, Fit, Fit>(form.type)
                      : sized<start_chain, Both, Fit, Fit>(form.type);
  }
  if (form.extra_result != 0) {
    return multiplies ? sized<mad_with_carry, Both, Fit, Fit, Fit, bool>(form.type)
                      : sized<add_with_carry, Both, Fit, Fit, bool>(form.type);
  }
  return multiplies ? sized<end_chain<mad_with_carry>, Fit, Fit, Fit, Fit, bool>(form.type)
                    : sized<end_chain<add_with_carry>, Fit, Fit, Fit, bool>(form.type);
}

}  // namespace

Kernel integer_family(const ptx::Opcode& opcode, Form& form) {
  form.mode = mode_among(opcode, {Modifier::lo, Modifier::hi, Modifier::wide});
  if (opcode.has(Modifier::cc) || opcode.is(Op::addc, Op::subc, Op::madc))
    return carry_kernel(form);
  if (opcode.has(Modifier::wide) || opcode.is(Op::abs, Op::neg)) return nullptr;
  if (opcode.is(Op::div, Op::rem)) return sized<divide, Fit, Fit, Fit>(form.type);
  if (opcode.is(Op::mul, Op::mul24)) return sized<binary, Fit, Fit, Fit>(form.type);
  if (opcode.is(Op::mad, Op::mad24, Op::sad)) return sized<ternary, Fit, Fit, Fit, Fit>(form.type);
  if (opcode.is(Op::dp2a, Op::dp4a)) return each_lane<dot_product, Narrow, Narrow, Narrow, Narrow>;
  return each_lane<on_halves<binary>, Narrow, Narrow, Narrow>;
}

}  // namespace samebrot::isa
