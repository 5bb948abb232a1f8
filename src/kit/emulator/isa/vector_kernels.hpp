// Which forms have a vector kernel.
#pragma once

#include "isa/vector_halves.hpp"

namespace samebrot::isa {
namespace {

template <class Processor>
Kernel single_kernel(Form form) {
  if (form.op != Op::setp && form.source != Type::none) return nullptr;
  if (form.ftz != 0) return float_kernel<Processor, float, true>(form);
  if (form.rounding == Rounding::toward_zero) return directed_kernel<Rounding::toward_zero>(form);
  if (form.rounding == Rounding::down) return directed_kernel<Rounding::down>(form);
  if (form.rounding == Rounding::up) return directed_kernel<Rounding::up>(form);
  return float_kernel<Processor, float, false>(form);
}

template <class Processor>
Kernel typed_kernel(Form form) {
  switch (form.type) {
    case Type::f16:
      return half_kernel<Half, false>(form);
    case Type::f16x2:
      return half_kernel<Half, true>(form);
    case Type::bf16:
      return half_kernel<Bfloat, false>(form);
    case Type::bf16x2:
      return half_kernel<Bfloat, true>(form);
    case Type::f32:
      return single_kernel<Processor>(form);
    case Type::f32x2:
      return float_pair_kernel<Processor>(form);
    case Type::f64:
      return float_kernel<Processor, double, false>(form);
    default:
      return with_integer_type(form.type, [form]<class T>(T) { return integer_kernel<T>(form); });
  }
}

template <class Processor>
Kernel vector_kernel(Form form) {
  if (form.op == Op::shf) return funnel_kernel(form);
  if (form.op == Op::cvt && form.type == Type::f32 && form.source == Type::f32 && form.sat != 0 &&
      form.ftz == 0 && form.integral == 0) {
    return vectorized<saturated>;
  }
  if (form.type == Type::pred || form.sat != 0 || form.relu != 0 || form.satfinite != 0 ||
      form.extra_result != 0 || form.extra_source != 0) {
    return nullptr;
  }
  switch (form.op) {
    case Op::mov:
    case Op::selp:
      if (form.source == Type::b32) return packing_kernel<std::uint64_t, std::uint32_t>(form);
      if (form.source == Type::b16) return packing_kernel<std::uint32_t, std::uint16_t>(form);
      if (form.source == Type::b8) return packing_kernel<std::uint16_t, std::uint8_t>(form);
      return width(form.type) == 64 ? word_kernel<std::uint64_t>(form)
                                    : word_kernel<std::uint32_t>(form);
    case Op::cvt:
      return is_half(form.type) || (form.type == Type::f32 && is_half(form.source))
                 ? half_conversion_kernel(form)
                 : conversion_kernel(form);
    default:
      return typed_kernel<Processor>(form);
  }
}

}  // namespace
}  // namespace samebrot::isa
