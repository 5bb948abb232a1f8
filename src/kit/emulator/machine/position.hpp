// Names places and threads for messages.
#pragma once

#include <map>
#include <string>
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
  /// A step in a function of CUDA's headers counts as the user's call of that function.
  ptx::SourcePosition of(const Frame& frame, const Step& step);

 private:
  bool guesses_;
  std::map<const ptx::Module*, std::vector<ptx::SourcePosition>> resolved_;
};

/// As in "a.cu:12", or the line of the PTX if it has no line table.
std::string position_of(const Routine& routine, const ptx::Instruction& instruction);
std::string position_of(const Frame& frame, const Step& step);

/// As in "thread (3, 0, 0)".
std::string name_thread(const Warp& warp, unsigned lane);
std::string extent_text(const Extent& extent);

}  // namespace samebrot::machine
