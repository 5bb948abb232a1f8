// Floats and doubles that round to nearest, and conversions.
#include <array>
#include <cmath>

#include "compiler/arithmetic.hpp"

namespace samebrot::compiler {
namespace {

using isa::Form, isa::Rounding, ptx::is_one_of, ptx::Op, ptx::Type;
using Sources = std::span<const Operand>;

constexpr std::uint64_t float_sign = 0x8000'0000, float_exponent = 0x7f80'0000,
                        least_normal = 0x0080'0000, gpu_nan = 0x7fff'ffff;

bool is_real(Type type) { return is_one_of(type, Type::f32, Type::f64); }

Term real_like(const Term& term, double value) {
  return term.like(term.element.bits == 64
                       ? std::bit_cast<std::uint64_t>(value)
                       : std::bit_cast<std::uint32_t>(static_cast<float>(value)));
}

Term flushed(const Term& number) {
  const Term bits = number.as_bits();
  return choose((bits & float_exponent).is("eq", 0), bits & float_sign, bits).as_real();
}

Term number_of(Form form, const Operand& source) {
  const Term number = source.number ? *source.number : source.bits.as_real();
  return form.ftz != 0 && number.element.bits == 32 ? flushed(number) : number;
}

// Flushing hangs on more bits than a float has.
Translated finished(Form form, Term number) {
  if (number.element.bits == 64) return {{{number.as_bits()}}, std::nullopt, true};
  std::optional<Term> doubt;
  if (form.ftz != 0) {
    doubt = (number.as_bits() & ~float_sign).is("eq", least_normal);
    number = flushed(number);
  }
  const Term bits = number.as_bits();
  return {{{choose(number.is("uno", number), bits.like(gpu_nan), bits), number}}, doubt};
}

Translated rounded(Form form, Sources in) {
  const auto source = [&](std::size_t index) { return number_of(form, in[index]); };
  const Term a = source(0);
  Translated result = finished(form, [&] {
    // clang-format off
    switch (form.op) {
      case Op::add: return a + source(1);
      case Op::sub: return a - source(1);
      case Op::mul: return a * source(1);
      case Op::fma: return a.through("fma", {source(1), source(2)});
      case Op::div: return a.with("fdiv", source(1));
      case Op::rcp: return real_like(a, 1).with("fdiv", a);
      case Op::sqrt: return a.through("sqrt");
      case Op::abs: return a.through("fabs");
      default: return a.ir->value(a.element, a.count, "fneg {}", a.typed());
    }
    // clang-format on
  }());
  result.passes_nan = true;
  return result;
}

Translated extreme(Form form, Sources in) {
  const Term a = number_of(form, in[0]), b = number_of(form, in[1]);
  const bool is_least = form.op == Op::min;
  const Term if_equal = a.as_bits().with(is_least ? "or" : "and", b.as_bits()).as_real();
  const Term takes_a = a.is(is_least ? "olt" : "ogt", b) | b.is("uno", b);
  return finished(form, choose(a.is("oeq", b), if_equal, choose(takes_a, a, b)));
}

Translated ordered(Form form, Sources in) {
  constexpr std::array names{"oeq", "one", "olt", "ole", "ogt", "oge", "ueq",
                             "une", "ult", "ule", "ugt", "uge", "ord", "uno"};
  return {{{number_of(form, in[0]).is(names.at(form.mode), number_of(form, in[1]))}}};
}

Translated with_sign(Form /*form*/, Sources in) {
  const std::uint64_t sign = std::uint64_t{1} << (in[0].bits.element.bits - 1);
  return {{{(in[0].bits & sign) | (in[1].bits & ~sign)}}};
}

Term whole_of(Form form, const Operand& source) {
  constexpr std::array names{"roundeven", "trunc", "floor", "ceil"};
  return number_of(form, source).through(names.at(static_cast<std::size_t>(form.rounding)));
}

Translated to_whole(Form form, Sources in) { return finished(form, whole_of(form, in[0])); }

// What a signed integer cannot hold is in doubt, and so is a negative number for an unsigned one.
Translated to_integer(Form form, Sources in) {
  const Term whole = whole_of(form, in[0]);
  const unsigned bits = width(form.type);
  const double limit = std::ldexp(1, static_cast<int>(bits) - 1);
  const Term fits = whole.is("oge", real_like(whole, is_signed(form.type) ? -limit : 0)) &
                    whole.is("olt", real_like(whole, limit));
  return {{{choose(fits, whole, whole.like(0)).converted("fptosi", {bits})}}, ~fits};
}

Translated from_integer(Form form, Sources in) {
  const Term value = in[0].bits.resized(width(form.source));
  const Term number =
      value.converted(is_signed(form.source) ? "sitofp" : "uitofp", real_of(width(form.type)));
  return {{{number.as_bits()}}};
}

Translated to_other_size(Form form, Sources in) {
  const unsigned bits = width(form.type);
  const Term number =
      number_of(form, in[0]).converted(bits == 64 ? "fpext" : "fptrunc", real_of(bits));
  Term doubt = number.is("uno", number);
  if (form.ftz != 0 && bits == 32)
    doubt = doubt | (number.through("fabs").is("ole", least_normal) & number.is("one", 0));
  return {{{number.as_bits()}}, doubt};
}

Translated saturated(Form form, Sources in) {
  const Term a = number_of(form, in[0]), one = real_like(a, 1);
  return {{{choose(a.is("ogt", 0), choose(a.is("olt", one), a, one), a.like(0)).as_bits()}}};
}

Translation conversion_of(Form form) {
  if (form.sat != 0) {
    const bool only_clamps =
        form.type == Type::f32 && form.source == Type::f32 && form.integral == 0;
    return only_clamps ? saturated : nullptr;
  }
  if (form.integral != 0) {
    if (!is_real(form.source)) return nullptr;
    return form.type == form.source ? to_whole : width(form.type) >= 32 ? to_integer : nullptr;
  }
  if (!is_real(form.type) || form.rounding != Rounding::nearest_even) return nullptr;
  if (!is_float(form.source)) return from_integer;
  return is_real(form.source) && form.source != form.type ? to_other_size : nullptr;
}

}  // namespace

Translation float_translation_of(Form form) {
  using enum Op;
  if (form.op == cvt) return conversion_of(form);
  if (!is_real(form.type) || form.sat != 0) return nullptr;
  if (form.op == setp) return ordered;
  if (form.source != Type::none || form.mode != 0 || form.rounding != Rounding::nearest_even)
    return nullptr;
  if (form.op == copysign) return with_sign;
  if (is_one_of(form.op, min, max)) return extreme;
  return is_one_of(form.op, add, sub, mul, fma, div, rcp, sqrt, abs, neg) ? rounded : nullptr;
}

bool may_doubt(Form form) {
  const Translation translation = translation_of(form);
  if (translation == to_integer || translation == to_other_size) return true;
  return (translation == rounded || translation == extreme || translation == to_whole) &&
         (form.type == Type::f64 || form.ftz != 0);
}

}  // namespace samebrot::compiler
