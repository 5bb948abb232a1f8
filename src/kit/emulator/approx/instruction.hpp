// PTX's approximate instructions, with the bits that an NVIDIA H100 gives.
#pragma once

#include <cstdint>
#include <optional>

#include "ptx/opcode.hpp"

namespace samebrot::approx {

struct Instruction {
  /// Of each source and of the result: 16, 32 (f16x2 and bf16x2 too) or 64.
  unsigned bits;
  /// 2 for a division, else 1.
  unsigned sources;
  /// From bit patterns to a bit pattern. Ignores bits above `bits`, and `b` if there is one source.
  /// rsqrt.approx.f64 needs the default floating-point environment; the others work in any.
  std::uint64_t (*evaluate)(std::uint64_t a, std::uint64_t b);
};

/// Nothing if there is no exact model of it.
std::optional<Instruction> find_instruction(const ptx::Opcode& opcode);

}  // namespace samebrot::approx
