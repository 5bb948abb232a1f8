// Corrects clang's PTX on its way to ptxas, by standing in for that program.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// With these flags clang calls this program for ptxas, and gives it `as_ptxas`=PROGRAM.
Words ptx_correction_flags(const Toolkit& toolkit, const Clang& clang, const Words& command);
inline constexpr const char* as_ptxas = "--clang-nvcc-ptxas";

/// Corrects the PTX among `arguments`, in place since the fatbin takes it too, and assembles it.
void correct_and_assemble(const Session& session, Words arguments);

/// Every line keeps its number.
void correct_ptx(const Path& file, const Rewrites& rewrites);

}  // namespace samebrot::clang_nvcc
