// The one thing that PTX does not show: whether ptxas fuses a multiply with an add.
#pragma once

#include "ptx/syntax.hpp"

namespace samebrot::machine {

/// The first float multiply whose product is added, where neither names its rounding; or null.
const ptx::Instruction* find_fusable(const ptx::Function& function);

}  // namespace samebrot::machine
