// Floating-point arithmetic in every format.
#include "isa/scalar_kernels.hpp"

#include <cmath>

#include "isa/families.hpp"
#include "isa/float_format.hpp"
#include "samebrot/math/basic.hpp"

namespace samebrot::isa {
namespace {

using detail::has_sign;
using detail::is_finite;
using detail::Uint128;

// The modes of min and max.
constexpr unsigned keeps_nan = 1, of_magnitudes = 2, xors_signs = 4;

// a * b + c, for finite doubles of which a and b are not zero.
Unrounded wide_sum(double a, double b, double c) {
  const Unrounded x = unrounded(a);
  const Unrounded y = unrounded(b);
  const Unrounded z = unrounded(c);
  // Both terms start just below bit 126, so one loses bits only if it cannot cancel the other.
  Uint128 first = detail::wide_product(x.significand << 10, y.significand << 10);
  Uint128 second{z.significand << 9, 0};
  int exponent = x.exponent + y.exponent - 20;
  const int gap = c == 0 ? 0 : z.exponent - 73 - exponent;
  Uint128& smaller = gap > 0 ? first : second;
  smaller = detail::shift_right_sticky(smaller, std::abs(gap));
  exponent += std::max(gap, 0);

  bool is_negative = x.is_negative != y.is_negative;
  if (is_negative != z.is_negative) second = detail::wide_negation(second);
  Uint128 sum = detail::wide_sum(first, second);
  if (sum.high >> 63 != 0) {
    sum = detail::wide_negation(sum);
    is_negative = !is_negative;
  }
  const auto excess = static_cast<int>(std::bit_width(sum.high));
  return {is_negative, detail::shift_right_sticky(sum, excess).low, exponent + excess};
}

// The same for floats and narrower numbers, whose product is exact as a double.
Unrounded narrow_sum(double a, double b, double c) {
  const double product = a * b;
  const double sum = product + c;
  const double from_c = sum - product;
  return unrounded(detail::round_to_odd(sum, (product - (sum - from_c)) + (c - from_c)));
}

Bits fused(Form form, const FloatFormat& format, double a, double b, double c) {
  const bool flush = form.ftz != 0;
  if (!is_finite(a) || !is_finite(b)) return format.round(a * b + c, form.rounding, flush);
  if (!is_finite(c)) return format.round(c, form.rounding, flush);
  Unrounded sum = unrounded(c);
  if (a != 0 && b != 0) sum = form.type == Type::f64 ? wide_sum(a, b, c) : narrow_sum(a, b, c);
  if (sum.significand == 0) {
    const bool signs_differ = (has_sign(a) != has_sign(b)) != has_sign(c);
    sum.is_negative = signs_differ ? form.rounding == Rounding::down : has_sign(c);
  }
  return format.round(sum, form.rounding, flush);
}

// Rounds the x that has x * factor = product, given the nearest double to it. The factor of a
// square root is that double too.
Bits round_solution(Form form, const FloatFormat& format, double nearest, double factor,
                    double product) {
  const bool is_exact = !is_finite(factor) || !is_finite(product) || factor == 0 || product == 0;
  // A double has so many more bits than a float that it lies on the same side of every float.
  if (form.type != Type::f64 || form.rounding == Rounding::nearest_even || is_exact) {
    return format.round(nearest, form.rounding, form.ftz != 0);
  }
  Unrounded solution{has_sign(nearest), 1, nearest == 0 ? -1100 : 1100};
  if (nearest != 0 && is_finite(nearest)) {
    const Unrounded excess = wide_sum(std::abs(nearest), std::abs(factor), -std::abs(product));
    solution = unrounded(nearest);
    solution.significand <<= 3;
    solution.exponent -= 3;
    if (excess.significand != 0) solution.significand += excess.is_negative ? 1 : ~Bits{0};
  }
  return format.round(solution, form.rounding, false);
}

Bits rounded_result(Form form, const FloatFormat& format, double a, double b, double c) {
  switch (form.op) {
    case Op::add:
      return fused(form, format, a, 1, b);
    case Op::sub:
      return fused(form, format, a, 1, -b);
    case Op::mul:
      return fused(form, format, a, b, has_sign(a) != has_sign(b) ? -0.0 : 0.0);
    case Op::div:
      return round_solution(form, format, a / b, b, a);
    case Op::rcp:
      return round_solution(form, format, 1 / a, a, 1);
    case Op::sqrt:
      return round_solution(form, format, raw_sqrt(a), raw_sqrt(a), a);
    default:
      return fused(form, format, a, b, c);
  }
}

// Only doubles pass a NaN's payload on.
Bits nan_result(Form form, const FloatFormat& format, std::initializer_list<Bits> by_priority) {
  if (form.type != Type::f64) return format.nan();
  const Bits quiet = format.smallest_normal() / 2;
  Bits first = 0;
  for (const Bits source : by_priority) {
    if (!format.is_nan(source) || (source | quiet) == first) continue;
    if (first == 0) {
      first = source | quiet;
    } else if (form.op != Op::div && takes_other_nan != nullptr && takes_other_nan()) {
      return source | quiet;
    }
  }
  return first != 0 ? first : format.sign() | format.infinity() | quiet;
}

Bits source(Form form, const FloatFormat& format, Bits x) {
  x &= low_bits(width(form.type));
  return form.ftz != 0 ? format.flush(x) : x;
}

Bits arithmetic(Form form, Bits a, Bits b, Bits c) {
  const FloatFormat format(form.type);
  const auto value = [&](Bits x) { return format.value(source(form, format, x)); };
  Bits result = rounded_result(form, format, value(a), value(b), value(c));
  if (format.is_nan(result)) {
    result =
        form.op == Op::div ? nan_result(form, format, {a, b}) : nan_result(form, format, {b, c, a});
  }
  return format.limit(result, form);
}

Bits extreme(Form form, Bits a, Bits b) {
  const FloatFormat format(form.type);
  a = source(form, format, a);
  b = source(form, format, b);
  const bool a_is_nan = format.is_nan(a);
  const bool b_is_nan = format.is_nan(b);
  if ((form.mode & keeps_nan) != 0 ? a_is_nan || b_is_nan : a_is_nan && b_is_nan) {
    return nan_result(form, format, {b, a});
  }
  const Bits sign = (form.mode & xors_signs) != 0 ? (a ^ b) & format.sign() : 0;
  if ((form.mode & of_magnitudes) != 0) {
    a = format.magnitude(a);
    b = format.magnitude(b);
  }
  if (a_is_nan || b_is_nan) return sign | (a_is_nan ? b : a);
  const bool a_is_less = format.is_negative(a | b) ? a > b : a < b;
  return sign | (a_is_less == (form.op == Op::min) ? a : b);
}

Bits unary(Form form, Bits a) {
  if (!is_one_of(form.op, Op::abs, Op::neg)) return arithmetic(form, a, 0, 0);
  const FloatFormat format(form.type);
  a = source(form, format, a);
  if (format.is_nan(a)) return nan_result(form, format, {a});
  return form.op == Op::abs ? format.magnitude(a) : a ^ format.sign();
}

Bits binary(Form form, Bits a, Bits b) {
  return is_one_of(form.op, Op::min, Op::max) ? extreme(form, a, b) : arithmetic(form, a, b, 0);
}

Bits ternary(Form form, Bits a, Bits b, Bits c) {
  return form.op == Op::fma ? arithmetic(form, a, b, c) : extreme(form, extreme(form, a, b), c);
}

Bits widened(Form form, Bits a) {
  return FloatFormat(form.type).round(FloatFormat(form.source).value(a), form.rounding, false);
}

Bits mixed_sum(Form form, Bits a, Bits b) { return arithmetic(form, widened(form, a), b, 0); }

Bits mixed_fma(Form form, Bits a, Bits b, Bits c) {
  return arithmetic(form, widened(form, a), widened(form, b), c);
}

unsigned source_count(Form form) {
  if (is_one_of(form.op, Op::abs, Op::neg, Op::rcp, Op::sqrt)) return 1;
  return form.op == Op::fma || form.extra_source != 0 ? 3 : 2;
}

Kernel scalar_float_kernel(Form form) {
  switch (source_count(form)) {
    case 1:
      return sized<on_halves<unary>, Fit, Fit>(form.type);
    case 2:
      return sized<on_halves<binary>, Fit, Fit, Fit>(form.type);
    default:
      return sized<on_halves<ternary>, Fit, Fit, Fit, Fit>(form.type);
  }
}

}  // namespace

void run_scalar_kernel(std::byte* base, const Offsets& offsets, Mask active, Detail detail) {
  const auto form = std::bit_cast<Form>(detail);
  const Kernel kernel =
      form.op == Op::cvt ? scalar_conversion_kernel(form) : scalar_float_kernel(form);
  kernel(base, offsets, active, detail);
}

Kernel float_family(const ptx::Opcode& opcode, Form& form) {
  if (form.op == Op::mad) form.op = Op::fma;
  // With a second type, only the last source is a float. The others are 16-bit numbers.
  if (form.source != Type::none) {
    return form.op == Op::fma ? each_lane<mixed_fma, Narrow, Narrow, Narrow, Narrow>
                              : each_lane<mixed_sum, Narrow, Narrow, Narrow>;
  }
  if (opcode.has(Modifier::NaN)) form.mode |= keeps_nan;
  if (opcode.has(Modifier::abs)) form.mode |= of_magnitudes;
  if (opcode.has(Modifier::xorsign)) form.mode |= xors_signs;
  return scalar_float_kernel(form);
}

}  // namespace samebrot::isa
