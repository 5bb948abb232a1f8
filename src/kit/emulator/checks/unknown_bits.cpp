#include "checks/unknown_bits.hpp"

#include <algorithm>
#include <cstring>

namespace samebrot::checks {
namespace {

constexpr std::uint64_t low_bits(unsigned count) { return ~std::uint64_t{0} >> (64 - count); }

// A copy of a step's operands, on which it can be taken with other values.
class Trial {
 public:
  Trial(const machine::Frame& frame, const machine::Step& step,
        const machine::Computation& computation)
      : step_(step), widths_(computation.widths) {
    for (unsigned index = 0; index < step.operands; ++index) {
      std::memcpy(&values_[index], frame.registers() + step.at[index],
                  widths_[index] == 1
                      ? sizeof(machine::Mask)
                      : std::size_t{machine::warp_size} * (widths_[index] > 32 ? 8 : 4));
    }
  }

  [[nodiscard]] std::uint64_t value(unsigned index, unsigned lane) const {
    const Values& values = values_[index];
    if (widths_[index] == 1) return values[0] >> lane & 1;
    if (widths_[index] <= 32) return values[lane] & low_bits(widths_[index]);
    return values[std::size_t{2} * lane] | std::uint64_t{values[std::size_t{2} * lane + 1]} << 32U;
  }

  void flip(unsigned index, unsigned lane, std::uint64_t bits) {
    Values& values = values_[index];
    if (widths_[index] == 1) {
      values[0] ^= static_cast<std::uint32_t>(bits << lane);
    } else if (widths_[index] <= 32) {
      values[lane] ^= static_cast<std::uint32_t>(bits);
    } else {
      values[std::size_t{2} * lane] ^= static_cast<std::uint32_t>(bits);
      values[std::size_t{2} * lane + 1] ^= static_cast<std::uint32_t>(bits >> 32U);
    }
  }

  void take(machine::Mask lanes) {
    constexpr std::int32_t each = sizeof(Values);
    step_.compute(reinterpret_cast<std::byte*>(&values_),
                  {0, each, 2 * each, 3 * each, 4 * each, 5 * each}, lanes, step_.detail);
  }

 private:
  using Values = std::array<std::uint32_t, std::size_t{2} * machine::warp_size>;

  alignas(64) std::array<Values, std::tuple_size_v<isa::Offsets>> values_;
  const machine::Step& step_;
  const decltype(machine::Computation::widths)& widths_;
};

// If each bit of the result hangs on one bit of each source: how many of them are data. The rest
// choose among the bits. Otherwise 0.
unsigned count_bitwise_sources(const ptx::Opcode& opcode) {
  using ptx::Op;
  if (opcode.is(Op::cvt)) return opcode.has_float() || opcode.has(ptx::Modifier::sat) ? 0 : 1;
  if (opcode.is(Op::shl, Op::shr, Op::bfe, Op::bit_not, Op::brev, Op::szext)) return 1;
  if (opcode.is(Op::selp, Op::slct, Op::prmt, Op::shf, Op::bfi)) return 2;
  return opcode.is(Op::mov, Op::bit_and, Op::bit_or, Op::bit_xor, Op::lop3) ? 4 : 0;
}

// clang writes a shift that widens as a product.
bool widens_by_bytes(const ptx::Opcode& opcode, std::uint64_t factor) {
  return opcode.has(ptx::Modifier::wide) && std::has_single_bit(factor) &&
         std::countr_zero(factor) % 8 == 0;
}

// A bit is unknown if it changes when unknown bits of one source are flipped, or those of all.
void try_flips(const Trial& given, const machine::Step& step, machine::Mask lanes, unsigned sources,
               UnknownOperands& operands) {
  Trial plain = given;
  plain.take(lanes);
  const auto try_with = [&](unsigned flipped) {
    Trial other = given;
    machine::for_each_lane(flipped, [&](unsigned index) {
      machine::for_each_lane(
          lanes, [&](unsigned lane) { other.flip(index, lane, operands[index][lane]); });
    });
    other.take(lanes);
    for (unsigned index = 0; index < step.results; ++index) {
      machine::for_each_lane(lanes, [&](unsigned lane) {
        operands[index][lane] |= plain.value(index, lane) ^ other.value(index, lane);
      });
    }
  };
  try_with(sources);
  if (!std::has_single_bit(sources))
    machine::for_each_lane(sources, [&](unsigned index) { try_with(1U << index); });
}

std::uint64_t spread_by_arithmetic(const ptx::Opcode& opcode, const Trial& given, unsigned first,
                                   unsigned lane, std::uint64_t unknown,
                                   const UnknownOperands& operands) {
  using ptx::Modifier, ptx::Op;
  const std::uint64_t all = ~std::uint64_t{0};
  if (opcode.has_float() || is_pair(opcode.type()) ||
      opcode.has(Modifier::sat, Modifier::hi, Modifier::cc))
    return all;
  if (opcode.is(Op::setp) && opcode.has(Modifier::eq, Modifier::ne) &&
      !opcode.has(Modifier::and_, Modifier::or_, Modifier::xor_))
    return ((given.value(first, lane) ^ given.value(first + 1, lane)) & ~unknown) != 0 ? 0 : all;
  const auto is_zero = [&](unsigned index) {
    return (given.value(index, lane) | operands[index][lane]) == 0;
  };
  if (opcode.is(Op::mul, Op::mad) && (is_zero(first) || is_zero(first + 1)))
    unknown = opcode.is(Op::mad) ? operands[first + 2][lane] : 0;
  // A carry only moves up.
  return opcode.is(Op::add, Op::sub, Op::mul, Op::mad, Op::neg) ? unknown | (0 - unknown) : all;
}

}  // namespace

machine::Mask find_unknown_results(const machine::Frame& frame, const machine::Step& step,
                                   machine::Mask lanes, UnknownOperands& operands) {
  using ptx::Op;
  const machine::Computation& computation =
      frame.routine->computations[static_cast<std::size_t>(step.displacement)];
  const ptx::Opcode& opcode = *computation.opcode;
  if (opcode.is(Op::mov) && step.operands == 2) {
    operands[0] = operands[1];
    return 0;
  }
  const Trial given(frame, step, computation);
  const unsigned first = step.results, data = count_bitwise_sources(opcode);
  machine::Mask computed = data == 0 || opcode.is(Op::bit_xor, Op::bit_not, Op::brev) ? lanes : 0;
  unsigned flipped = 0;
  machine::for_each_lane(lanes, [&](unsigned lane) {
    std::uint64_t steering = 0;
    for (unsigned index = first; index < step.operands; ++index) {
      operands[index][lane] &= low_bits(computation.widths[index]);
      if (index >= first + data) steering |= operands[index][lane];
      if (index < first + data && operands[index][lane] != 0) flipped |= 1U << index;
    }
    if (opcode.is(Op::mul) && operands[first + 1][lane] == 0 &&
        widens_by_bytes(opcode, given.value(first + 1, lane))) {
      operands[0][lane] = steering * given.value(first + 1, lane);
      computed &= ~machine::lane_bit(lane);
      return;
    }
    // A shift by whole bytes packs or unpacks a struct, and any other multiplies or divides.
    if (steering != 0 || (opcode.is(Op::shl, Op::shr) && given.value(first + 1, lane) % 8 != 0))
      computed |= machine::lane_bit(lane);
    const std::uint64_t spread =
        steering == 0 ? 0 : spread_by_arithmetic(opcode, given, first, lane, steering, operands);
    for (unsigned index = 0; index < first; ++index)
      operands[index][lane] = spread & low_bits(computation.widths[index]);
  });
  if (flipped != 0) try_flips(given, step, lanes, flipped, operands);
  return computed;
}

}  // namespace samebrot::checks
