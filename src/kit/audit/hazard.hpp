// The ways in which a PTX instruction's result can differ between builds or cards.
#pragma once

#include <cstdint>
#include <set>
#include <string_view>
#include <vector>

#include "ptx/opcode.hpp"

namespace samebrot::audit {

enum class Hazard : std::uint8_t {
  fusable,
  approximate,
  flush_to_zero,
  atomic,
  tensor,
  texture,
  library,
  // The emulator finds the rest as a program runs. They share the audit's comments and --allow.
  race,
  unwritten,
  barrier,
  mask,
  overrun,
  host_access,
  error,
};

struct HazardText {
  std::string_view name;
  /// Follows the instruction's name in a sentence.
  std::string_view effect;
  std::string_view cause;
  std::string_view fix;
};

const HazardText& describe(Hazard hazard);

/// Reads names such as "atomic,tensor". Throws InputError for any other word.
std::set<Hazard> parse_hazards(std::string_view names);

std::vector<Hazard> hazards_of(const ptx::Opcode& opcode);

/// Whether it works on half or bfloat16 numbers alone.
bool is_half_precision(const ptx::Opcode& opcode);

}  // namespace samebrot::audit
