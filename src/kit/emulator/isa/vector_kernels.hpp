// Which forms have a vector kernel.
#pragma once

#include "isa/vector_floats.hpp"

namespace samebrot::isa {
namespace {

template <class Processor>
Kernel vector_kernel(Form form) {
  if (form.op == Op::shf) return funnel_kernel(form);
  if (form.type == Type::pred || form.sat != 0 || form.relu != 0 || form.satfinite != 0 ||
      form.extra_result != 0 || form.extra_source != 0) {
    return nullptr;
  }
  switch (form.op) {
    case Op::mov:
    case Op::selp:
      return width(form.type) == 64 ? word_kernel<std::uint64_t>(form)
                                    : word_kernel<std::uint32_t>(form);
    case Op::pack:
    case Op::unpack:
      if (form.type == Type::b64) return halves_kernel<std::uint64_t, std::uint32_t>(form);
      if (form.type == Type::b32) return halves_kernel<std::uint32_t, std::uint16_t>(form);
      return halves_kernel<std::uint16_t, std::uint8_t>(form);
    case Op::cvt:
      return conversion_kernel(form);
    default:
      if (form.type == Type::f64) return float_kernel<Processor, double, false>(form);
      if (form.type == Type::f32) {
        return form.ftz != 0 ? float_kernel<Processor, float, true>(form)
                             : float_kernel<Processor, float, false>(form);
      }
      return with_integer_type(form.type, [form]<class T>(T) { return integer_kernel<T>(form); });
  }
}

}  // namespace
}  // namespace samebrot::isa
