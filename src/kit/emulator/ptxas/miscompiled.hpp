// Code for which ptxas does not do what the PTX says, so that a GPU's result cannot be known.
#pragma once

#include "ptx/syntax.hpp"

namespace samebrot::ptxas {

/// Sets `is_miscompiled` for each atomic add of a pair of halves that was cut from a 64-bit
/// register. In shared memory, ptxas 12.4 and 13.0 take another number for its upper half.
void mark_miscompiled(ptx::Function& function);

}  // namespace samebrot::ptxas
