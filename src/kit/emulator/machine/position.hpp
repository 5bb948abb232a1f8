// Names places and threads for messages.
#pragma once

#include <string>

#include "machine/warp.hpp"

namespace samebrot::machine {

/// As in "a.cu:12", or the line of the PTX if it has no line table.
std::string position_of(const ptx::Module& module, const ptx::Instruction& instruction);
/// A step in a function of CUDA's headers counts as the user's call of that function.
std::string position_of(const Frame& frame, const Step& step);

/// As in "thread (3, 0, 0)".
std::string name_thread(const Warp& warp, unsigned lane);
std::string extent_text(const Extent& extent);

}  // namespace samebrot::machine
