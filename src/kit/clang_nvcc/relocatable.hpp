// Mends what clang gets wrong in an object with relocatable device code.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// clang declares another file's kernel as a plain function, which nvlink refuses. With these flags
/// clang calls this program for ptxas, and gives it `as_ptxas`=PROGRAM.
Words relocatable_flags(const Toolkit& toolkit, const Words& command);
inline constexpr const char* as_ptxas = "--clang-nvcc-ptxas";

/// Corrects the PTX among `arguments`, in place since the fatbin takes it too, and assembles it.
void assemble_relocatable(const Session& session, Words arguments);

/// `command` has just compiled `source` into `object`.
void mend_relocatable(Session& session, const Clang& clang, Words command,
                      const std::string& source, const Path& object);

}  // namespace samebrot::clang_nvcc
