// A kernel's PTX, and that of every function that it can reach, to steps.
#pragma once

#include "machine/linker.hpp"
#include "machine/program.hpp"

namespace samebrot::machine {

Kernel decode_kernel(const Linker& linker, const Symbol& symbol);

}  // namespace samebrot::machine
