// Finds the instructions at which two builds' values diverge.
//
// The builds' instructions do not line up, but their values do. So a value is followed back, from
// the instruction that made it to those that made its operands, for as long as the other build
// never had it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "ptx/opcode.hpp"
#include "trace/format.hpp"

namespace samebrot::crosscheck {

/// What one block computed, in order, and what one of its threads then stored.
struct History {
  std::span<const trace::Computation> computations;
  std::uint16_t thread_in_block = 0;
  /// The 8 aligned bytes around the first that differs, and which of them that is.
  std::uint64_t stored = 0;
  unsigned first_byte = 0;
  /// Of each value that the instruction stored: 1, 2, or 4 for that or more.
  unsigned store_bytes = 4;
};

/// An instruction of each build, or of one alone, which goes on from the value that the other
/// stores.
struct Divergence {
  std::optional<trace::Site> in_a, in_b;
};

std::optional<Divergence> find_divergence(const History& a, const History& b);

struct Reason {
  /// As in "B takes an approximate square root".
  std::string text;
  std::string fix;
  /// Whether it is B's instruction whose line tells more.
  bool is_in_b = false;
};

/// How to get the kit, or only its CMake `target`, with and without CMake.
std::string fix_with_kit(const std::string& target = "");

/// One of the opcodes may have no text.
Reason explain_divergence(const ptx::Opcode& opcode_a, const ptx::Opcode& opcode_b);

}  // namespace samebrot::crosscheck
