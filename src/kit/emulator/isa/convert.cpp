// cvt.
#include "isa/families.hpp"
#include "isa/float_format.hpp"
#include "isa/scalar_kernels.hpp"
#include "samebrot/math/bits.hpp"

namespace samebrot::isa {
namespace {

Unrounded from_integer(Bits a, Type type) {
  a = extend(a, type);
  const bool is_negative = is_signed(type) && a >> 63 != 0;
  return {is_negative, is_negative ? 0 - a : a, 0};
}

Bits saturated_integer(Type type, bool is_negative, Bits magnitude) {
  const Bits most = low_bits(width(type) - (is_signed(type) ? 1 : 0));
  if (!is_negative) return std::min(magnitude, most);
  return is_signed(type) ? 0 - std::min(magnitude, most + 1) : 0;
}

Bits float_to_integer(Form form, double x) {
  if (detail::is_nan(x)) {
    return form.source == Type::f64 || width(form.type) == 64 ? Bits{1} << (width(form.type) - 1)
                                                              : 0;
  }
  if (detail::magnitude(x) >= 0x1p64) return saturated_integer(form.type, x < 0, ~Bits{0});
  const Unrounded parts = unrounded(x);
  return saturated_integer(form.type, parts.is_negative,
                           round_off(parts, -parts.exponent, form.rounding));
}

Bits converted_nan(Form form, const FloatFormat& from, const FloatFormat& to, Bits a) {
  // .rna only clears the last bits, and .satfinite then takes a step back as from infinity.
  if (form.rounding == Rounding::nearest_away) return (a >> 13) - form.satfinite;
  if (form.type != Type::f64 && form.source != Type::f64) return to.nan();
  if (form.ftz != 0 && form.source == Type::f32) a = from.nan();
  const int gain =
      std::countr_zero(to.smallest_normal()) - std::countr_zero(from.smallest_normal());
  const Bits payload = a & (from.smallest_normal() - 1);
  return (from.is_negative(a) ? to.sign() : 0) | to.infinity() | to.smallest_normal() / 2 |
         (gain > 0 ? payload << gain : payload >> -gain);
}

// The conversions that leave even a NaN's bits alone.
bool is_copy(Form form) {
  if (form.ftz != 0 || form.sat != 0 || form.integral != 0) return false;
  if (form.type == Type::f32) return is_one_of(form.source, Type::f32, Type::bf16);
  return form.type == Type::f64 && form.source == Type::f64;
}

Bits convert(Form form, Bits a) {
  if (!is_float(form.source)) {
    const Unrounded x = from_integer(a, form.source);
    if (!is_float(form.type)) return saturated_integer(form.type, x.is_negative, x.significand);
    const FloatFormat to(form.type);
    return to.limit(to.round(x, form.rounding, false), form);
  }
  const FloatFormat from(form.source);
  if (is_copy(form)) return a << (width(form.type) - width(form.source));
  if (form.ftz != 0 && form.source == Type::f32 && form.type != Type::f16) a = from.flush(a);
  const double x = from.value(a);
  if (!is_float(form.type)) return float_to_integer(form, x);

  const FloatFormat to(form.type);
  Bits result = 0;
  if (from.is_nan(a)) {
    result = converted_nan(form, from, to, a);
    if (form.type == Type::tf32) return result << 13;
  } else if (form.integral != 0 && detail::magnitude(x) < 0x1p52) {
    const Unrounded parts = unrounded(x);
    const Unrounded whole{parts.is_negative, round_off(parts, -parts.exponent, form.rounding), 0};
    result = to.round(whole, form.rounding, false);
  } else {
    result = to.round(x, form.rounding, form.ftz != 0 && form.type == Type::f32);
  }
  result = to.limit(result, form);
  return form.type == Type::tf32 ? result << 13 : result;
}

Bits convert_two(Form form, Bits high, Bits low) {
  form.type = element(form.type);
  form.source = element(form.source);
  return convert(form, high) << width(form.type) | convert(form, low);
}

Bits convert_pair(Form form, Bits a) { return convert_two(form, a >> width(form.source) / 2, a); }

Bits pack(Form form, Bits high, Bits low, Bits above) {
  const unsigned bits = width(form.type);
  for (const Bits part : {high, low}) {
    above = above << bits |
            (saturate(number(part, Type::s32), bits, is_signed(form.type)) & low_bits(bits));
  }
  return above;
}

Bits pack_alone(Form form, Bits high, Bits low) { return pack(form, high, low, 0); }

}  // namespace

Kernel scalar_conversion_kernel(Form form) {
  return width(form.type) == 64 ? sized<convert, Wide, Fit>(form.source)
                                : sized<convert, Narrow, Fit>(form.source);
}

Kernel conversion_family(const ptx::Opcode& /*opcode*/, Form& form) {
  if (form.op == Op::cvt_pack) {
    return width(form.type) == 16 ? each_lane<pack_alone, Narrow, Narrow, Narrow>
                                  : each_lane<pack, Narrow, Narrow, Narrow, Narrow>;
  }
  if (is_pair(form.source)) return each_lane<convert_pair, Narrow, Narrow>;
  if (is_pair(form.type)) return each_lane<convert_two, Narrow, Narrow, Narrow>;
  return scalar_conversion_kernel(form);
}

}  // namespace samebrot::isa
