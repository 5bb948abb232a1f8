#include "compiler/arithmetic.hpp"

#include <array>

namespace samebrot::compiler {
namespace {

using isa::Form, isa::Part, ptx::is_one_of, ptx::Op, ptx::Type;
using Sources = std::span<const Operand>;

unsigned bank_bits(Type type) { return width(type) == 64 ? 64 : 32; }

// A register may have more bits than its type, and those mean nothing.
Term extended(const Term& bits, Type type, unsigned total) {
  return bits.resized(width(type)).resized(total, is_signed(type));
}

Term value_of(Form form, const Operand& source) {
  return extended(source.bits, form.type, bank_bits(form.type));
}

Term shifted(const Term& value, std::string_view how, const Term& count) {
  const Term last = count.like(value.element.bits - 1);
  const Term moved = value.with(how, count.through("umin", {last}).resized(value.element.bits));
  return how == "ashr" ? moved : choose(count.is("ugt", last), value.like(0), moved);
}

Term product(Form form, Sources in) {
  const auto part = static_cast<Part>(form.mode);
  if (part == Part::low) return in[0].bits * in[1].bits;
  const unsigned bits = width(form.type);
  const Term whole =
      extended(in[0].bits, form.type, 2 * bits) * extended(in[1].bits, form.type, 2 * bits);
  return part == Part::whole ? whole : (whole >> bits).resized(bank_bits(form.type));
}

// No quotient of 32-bit integers is so near a whole number that a double rounds up to it.
Term divided(Form form, Sources in) {
  const Term a = value_of(form, in[0]), b = value_of(form, in[1]);
  const auto real = [&](const Term& term) {
    return term.converted(is_signed(form.type) ? "sitofp" : "uitofp", real_of(64));
  };
  const Term whole = real(a).with("fdiv", real(b)).through("trunc");
  const Term quotient =
      (whole + whole.like(std::bit_cast<std::uint64_t>(0x1.8p52))).as_bits().resized(32);
  return choose(b.is("eq", 0), b.like(UINT64_MAX),
                form.op == Op::rem ? a - quotient * b : quotient);
}

Term compared(Form form, Sources in) {
  constexpr std::array names{"eq", "ne", "lt", "le", "gt", "ge"};
  const std::string sign = form.mode < 2 ? "" : is_signed(form.type) ? "s" : "u";
  const unsigned bits = width(form.type);
  return in[0].bits.resized(bits).is(sign + names.at(form.mode), in[1].bits.resized(bits));
}

Term funnelled(Form form, Sources in) {
  const Term &low = in[0].bits, &high = in[1].bits, &count = in[2].bits;
  const Term wrapped = high.through(form.mode != 0 ? "fshr" : "fshl", {low, count});
  return form.sat != 0 ? choose(count.is("ugt", 31), form.mode != 0 ? high : low, wrapped)
                       : wrapped;
}

Term permuted(Sources in) {
  const Term& selectors = in[2].bits;
  Term all = selectors.like(0);
  for (std::uint64_t place = 0; place < 4; ++place) {
    const Term selector = selectors >> 4 * place;
    const Term byte = choose((selector & 4).is("ne", 0), in[1].bits, in[0].bits)
                          .with("lshr", (selector & 3) << 3);
    const Term sign = (byte << 24).with("ashr", byte.like(31));
    all = all | (choose((selector & 8).is("ne", 0), sign, byte) & 0xff) << 8 * place;
  }
  return all;
}

Term integer_result(Form form, Sources in) {
  const Term& a = in[0].bits;
  const std::string sign = is_signed(form.type) ? "s" : "u";
  const Term no = a.ir->constant(i1, 0);
  // clang-format off
  switch (form.op) {
    case Op::add: return a + in[1].bits;
    case Op::sub: return a - in[1].bits;
    case Op::neg: return a.like(0) - a;
    case Op::mul: return product(form, in);
    case Op::mad: return product(form, in) + in[2].bits;
    case Op::div: case Op::rem: return divided(form, in);
    case Op::abs: return value_of(form, in[0]).through("abs", {no});
    case Op::min: return value_of(form, in[0]).through(sign + "min", {value_of(form, in[1])});
    case Op::max: return value_of(form, in[0]).through(sign + "max", {value_of(form, in[1])});
    case Op::bit_and: return a & in[1].bits;
    case Op::bit_or: return a | in[1].bits;
    case Op::bit_xor: return a ^ in[1].bits;
    case Op::bit_not: return ~a;
    case Op::shl: return shifted(a, "shl", in[1].bits);
    case Op::shr: return shifted(value_of(form, in[0]), is_signed(form.type) ? "ashr" : "lshr", in[1].bits);
    case Op::shf: return funnelled(form, in);
    case Op::bfe: return shifted(a, "lshr", in[1].bits & 0xff) & ~shifted(a.like(UINT64_MAX), "shl", in[2].bits & 0xff);
    case Op::prmt: return permuted(in);
    case Op::popc: return a.through("ctpop").resized(32);
    case Op::clz: return a.through("ctlz", {no}).resized(32);
    case Op::setp: return compared(form, in);
    default: return extended(a, form.source, bank_bits(form.type));
  }
  // clang-format on
}

Translated integer(Form form, Sources in) { return {{{integer_result(form, in)}}}; }

Translated moved(Form form, Sources in) {
  if (form.source == Type::none) return {{in[0]}};
  const Term& first = in[0].bits;
  const unsigned half = width(form.source), bits = bank_bits(form.type);
  if (form.mode != 0) return {{{first.resized(32)}, {(first >> half).resized(32)}}};
  return {{{first.resized(half).resized(bits) | in[1].bits.resized(half).resized(bits) << half}}};
}

Translated selected(Form /*form*/, Sources in) {
  return {{{choose(in[2].bits, in[0].bits, in[1].bits)}}};
}

bool has_integer_result(Form form) {
  const unsigned bits = width(form.type);
  if (is_pair(form.type)) return false;
  if (form.op == Op::bfe) return form.type == Type::u32;
  if (form.op == Op::prmt) return form.mode == 0;
  if (is_one_of(form.op, Op::div, Op::rem)) return bits < 64;
  if (is_one_of(form.op, Op::mul, Op::mad))
    return bits < 64 || static_cast<Part>(form.mode) == Part::low;
  using enum Op;
  return is_one_of(form.op, add, sub, neg, abs, min, max, bit_and, bit_or, bit_xor, bit_not, shl,
                   shr, popc, clz, setp, cvt);
}

}  // namespace

Translation translation_of(Form form) {
  if (form.relu != 0 || form.satfinite != 0 || form.extra_result != 0 || form.extra_source != 0)
    return nullptr;
  if (form.op == Op::mov) return moved;
  if (form.op == Op::selp) return selected;
  if (is_float(form.type) || is_float(form.source)) return float_translation_of(form);
  return form.op == Op::shf || (form.sat == 0 && has_integer_result(form)) ? integer : nullptr;
}

}  // namespace samebrot::compiler
