// Logic, shifts, bit fields and moves.
#include <functional>

#include "isa/each_lane.hpp"
#include "isa/families.hpp"

namespace samebrot::isa {
namespace {

template <class Function, unsigned sources>
void on_masks(std::byte* base, const Offsets& offsets, Mask active, Detail /*detail*/) {
  const auto mask = [&](unsigned index) -> Mask& {
    return *reinterpret_cast<Mask*>(base + offsets[index]);
  };
  Mask value = 0;
  if constexpr (sources == 1) {
    value = Function()(mask(1));
  } else {
    value = Function()(mask(1), mask(2));
  }
  mask(0) = (mask(0) & ~active) | (value & active);
}

Kernel predicate_kernel(Op op) {
  switch (op) {
    case Op::bit_and:
      return on_masks<std::bit_and<>, 2>;
    case Op::bit_or:
      return on_masks<std::bit_or<>, 2>;
    case Op::bit_xor:
      return on_masks<std::bit_xor<>, 2>;
    case Op::bit_not:
      return on_masks<std::bit_not<>, 1>;
    default:
      return on_masks<std::identity, 1>;
  }
}

Bits look_up(Form /*form*/, Bits a, Bits b, Bits c, Bits table) {
  Bits result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row & 1) == 0) continue;
    result |= ((row & 4) != 0 ? a : ~a) & ((row & 2) != 0 ? b : ~b) & ((row & 1) != 0 ? c : ~c);
  }
  return result;
}

Bits permute(Form form, Bits a, Bits b, Bits selectors) {
  // What .f4e, .b4e, .rc8, .ecl, .ecr and .rc16 make of the selector's two low bits.
  static constexpr std::uint16_t modes[6][4] = {
      {0x3210, 0x4321, 0x5432, 0x6543}, {0x5670, 0x6701, 0x7012, 0x0123},
      {0x0000, 0x1111, 0x2222, 0x3333}, {0x3210, 0x3211, 0x3222, 0x3333},
      {0x0000, 0x1110, 0x2210, 0x3210}, {0x1010, 0x3232, 0x1010, 0x3232}};
  if (form.mode != 0) selectors = modes[form.mode - 1][selectors & 3];
  const Bits bytes = b << 32 | a;
  Bits result = 0;
  for (unsigned index = 0; index < 4; ++index, selectors >>= 4) {
    const Bits byte = extend(bytes >> (selectors & 7) * 8, Type::s8);
    result |= (((selectors & 8) != 0 ? byte >> 8 : byte) & 0xff) << index * 8;
  }
  return result;
}

Bits unary(Form form, Bits a) {
  const unsigned bits = width(form.type);
  a = extend(a, form.type);
  switch (form.op) {
    case Op::cnot:
      return a == 0 ? 1 : 0;
    case Op::popc:
      return std::popcount(a);
    case Op::clz:
      return bits - std::bit_width(a);
    case Op::bfind: {
      const Bits used = std::bit_width(is_signed(form.type) && number(a, form.type) < 0 ? ~a : a);
      return form.mode != 0 && used != 0 ? bits - used : used - 1;
    }
    default: {
      for (unsigned step = 1; step < 64; step *= 2) {
        const Bits lower = ~Bits{0} / ((Bits{1} << step) + 1);
        a = (a & lower) << step | (a >> step & lower);
      }
      return a >> (64 - bits);
    }
  }
}

Bits find_nth_set(Form /*form*/, Bits mask, Bits start, Bits offset) {
  constexpr Bits none = ~Bits{0};
  const std::int64_t steps = number(offset, Type::s32);
  if (steps == INT32_MIN) return 0;
  if (steps == 0) return start < 32 && (mask >> start & 1) != 0 ? start : none;
  std::int64_t left = steps < 0 ? -steps : steps;
  for (Bits place = start; place < 32; place += steps < 0 ? none : 1) {
    if ((mask >> place & 1) != 0 && --left == 0) return place;
  }
  return none;
}

// Whatever the manual says, only the 32-bit forms ignore all but the lowest byte.
Bits field_measure(Form form, Bits value) { return width(form.type) == 32 ? value & 0xff : value; }

Bits extract(Form form, Bits a, Bits start, Bits length) {
  start = field_measure(form, start);
  length = field_measure(form, length);
  if (length == 0) return 0;
  const unsigned bits = width(form.type);
  if (start >= bits) return is_signed(form.type) ? extend(a >> (bits - 1), 1, true) : 0;
  return extend(a >> start, static_cast<unsigned>(std::min(length, bits - start)),
                is_signed(form.type));
}

Bits insert(Form form, Bits field, Bits into, Bits start, Bits length) {
  start = field_measure(form, start);
  length = field_measure(form, length);
  if (start >= width(form.type)) return into;
  const Bits mask = low_bits(static_cast<unsigned>(length)) << start;
  return (into & ~mask) | (field << start & mask);
}

unsigned clamp_or_wrap(Form form, Bits count) {
  return static_cast<unsigned>(form.sat != 0 ? std::min<Bits>(count, 32) : count % 32);
}

Bits make_mask(Form form, Bits start, Bits length) {
  return low_bits(clamp_or_wrap(form, length)) << clamp_or_wrap(form, start);
}

Bits extend_from(Form form, Bits a, Bits count) {
  const unsigned bits = clamp_or_wrap(form, count);
  return bits == 0 ? 0 : extend(a, bits, is_signed(form.type));
}

Bits pack_four(Form form, Bits a, Bits b, Bits c, Bits d) {
  const unsigned bits = width(form.type) / 4;
  Bits whole = 0;
  for (const Bits part : {d, c, b, a}) whole = whole << bits | (part & low_bits(bits));
  return whole;
}

template <class Whole>
void unpack_four(std::byte* base, const Offsets& offsets, Mask active, Detail /*detail*/) {
  for (; active != 0; active &= active - 1) {
    const auto lane = static_cast<unsigned>(std::countr_zero(active));
    const Bits whole = read_lane<Whole>(base + offsets[4], lane);
    for (unsigned index = 0; index < 4; ++index) {
      write_lane<Narrow>(base + offsets[index], lane, whole >> index * sizeof(Whole) * 2);
    }
  }
}

}  // namespace

Kernel logic_family(const ptx::Opcode& opcode, Form& form) {
  using enum Modifier;
  switch (form.op) {
    case Op::cnot:
      return sized<unary, Fit, Fit>(form.type);
    case Op::lop3:
      return each_lane<look_up, Narrow, Narrow, Narrow, Narrow, Narrow>;
    case Op::prmt:
      if (const auto mode = opcode.which({f4e, b4e, rc8, ecl, ecr, rc16})) form.mode = *mode + 1;
      return each_lane<permute, Narrow, Narrow, Narrow, Narrow>;
    case Op::shf:
      form.mode = opcode.has(r) ? 1 : 0;
      return nullptr;
    default:
      return form.type == Type::pred ? predicate_kernel(form.op) : nullptr;
  }
}

Kernel bit_field_family(const ptx::Opcode& opcode, Form& form) {
  switch (form.op) {
    case Op::brev:
      return sized<unary, Fit, Fit>(form.type);
    case Op::fns:
      return each_lane<find_nth_set, Narrow, Narrow, Narrow, Narrow>;
    case Op::bfe:
      return sized<extract, Fit, Fit, Narrow, Narrow>(form.type);
    case Op::bfi:
      return sized<insert, Fit, Fit, Fit, Narrow, Narrow>(form.type);
    case Op::bmsk:
      return each_lane<make_mask, Narrow, Narrow, Narrow>;
    case Op::szext:
      return each_lane<extend_from, Narrow, Narrow, Narrow>;
    default:
      form.mode = opcode.has(Modifier::shiftamt) ? 1 : 0;
      return sized<unary, Narrow, Fit>(form.type);
  }
}

Kernel move_family(const ptx::Opcode& /*opcode*/, Form& form) {
  if (form.type == Type::pred) return predicate_kernel(Op::mov);
  if (form.extra_result != 0)
    return form.type == Type::b64 ? unpack_four<Wide> : unpack_four<Narrow>;
  if (form.extra_source == 0) return nullptr;
  return sized<pack_four, Fit, Narrow, Narrow, Narrow, Narrow>(form.type);
}

}  // namespace samebrot::isa
