// The instructions that only turn registers into registers, each done for a whole warp at once.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "ptx/opcode.hpp"

namespace samebrot::isa {

constexpr unsigned warp_size = 32;

/// Bit n stands for lane n.
using Mask = std::uint32_t;

/// How a warp holds one register: as a Mask, or as 32 values of 32 or 64 bits, aligned to 64 bytes.
/// Registers of 8 and 16 bits are narrow ones whose upper bits mean nothing.
enum class Bank : std::uint8_t { predicate, narrow, wide };

constexpr std::size_t bytes_of(Bank bank) {
  return bank == Bank::predicate ? sizeof(Mask)
                                 : std::size_t{warp_size} * (bank == Bank::wide ? 8 : 4);
}

/// Where the operands are, in bytes from a base: the results first, then the sources, in the order
/// written, with vectors and pairs taken apart. A result may share its place with a source.
using Offsets = std::array<std::int32_t, 6>;

/// What an opcode leaves for its kernel to look at: a Form, or whatever else fits, even a pointer.
using Detail = std::uint64_t;

/// Lanes outside `active` keep their results' old values.
using Kernel = void (*)(std::byte* base, const Offsets& offsets, Mask active, Detail detail);

struct Operation {
  Kernel run = nullptr;
  Detail detail = 0;
  std::vector<ptx::Type> results, sources;
  /// add.cc, addc and their kin have the carry flag as a last, unwritten predicate operand: in
  /// Offsets it follows the results if written, and the sources if read. The lists above omit it.
  bool writes_carry = false, reads_carry = false;
};

/// `results` and `sources` count the operands as written, with vectors and pairs taken apart.
/// Nothing if no such instruction is known.
std::optional<Operation> find_operation(const ptx::Opcode& opcode, unsigned results,
                                        unsigned sources);

/// If set, it is called where two different NaNs meet in a double instruction whose operands ptxas
/// may swap, on any thread. True passes the other one on.
inline bool (*takes_other_nan)() = nullptr;

/// Whether find_operation has a family for it.
bool computes(ptx::Op op);

}  // namespace samebrot::isa
