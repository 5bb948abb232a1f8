// Adds what clang misses and nvcc does not, in the files of which clang has complained: `template`
// in Box<T>::fill<N>(p), which only a compiler can tell from two comparisons, and the comma between
// an asm's operands, which a header of CUDA 12.4 lacks.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Gives `command` a stand-in for each such file that `errors` name. Returns whether there was one.
/// There is none if it would change the program, as in a macro's argument that becomes a string.
bool add_mended_files(Session& session, const Clang& clang, const std::string& source,
                      std::string_view errors, Words& command);

}  // namespace samebrot::clang_nvcc
