// The process's compiler of busy kernels: compiling_llvm.cpp or compiling_none.cpp.
#pragma once

#include "machine/launch.hpp"

namespace samebrot::device {

/// Null if this build or this processor has none, or the user wants none.
machine::Compiler* kernel_compiler();

}  // namespace samebrot::device
