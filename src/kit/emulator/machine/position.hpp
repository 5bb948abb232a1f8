// Names places and threads for messages.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "machine/warp.hpp"

namespace samebrot::machine {

const ptx::Instruction& instruction_of(const Frame& frame, const Step& step);

/// Resolves each module's line table once.
class Positions {
 public:
  /// With `guesses`, an instruction without a line takes that of the one before it.
  explicit Positions(bool guesses = true) : guesses_(guesses) {}

  /// Line 0 if there is none.
  ptx::SourcePosition of(const Routine& routine, std::size_t instruction);

 private:
  bool guesses_;
  std::map<const ptx::Module*, std::vector<ptx::SourcePosition>> resolved_;
};

/// An instruction, and then the calls that led to it.
using CallChain = std::vector<std::pair<const Routine*, std::size_t>>;
CallChain chain_of(const Frame& frame, const Step& step);
/// The first position of the chain that is not in CUDA's headers, or else its very first.
ptx::SourcePosition users_position(Positions& positions, const CallChain& chain);
/// The same, but in place of a header's line the user's last line before it.
ptx::SourcePosition nearest_users_position(Positions& positions, const CallChain& chain);
std::string position_of(Positions& positions, const CallChain& chain);

inline constexpr const char* advice_on_lines =
    "for source lines, build with nvcc -lineinfo or clang -gline-tables-only";

/// As in "a.cu:12", or the line of the PTX and that advice if it has no line table.
std::string position_of(const Routine& routine, const ptx::Instruction& instruction);
std::string position_of(const Frame& frame, const Step& step);

/// As in "thread (3, 0, 0)".
std::string name_thread(const Warp& warp, unsigned lane);
std::string extent_text(const Extent& extent);

}  // namespace samebrot::machine
