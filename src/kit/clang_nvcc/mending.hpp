// Corrects the files of which clang has complained:
// - Box<T>::fill<N>(p) gets its `template`. Only a compiler can tell it from two comparisons.
// - An asm's operands get their comma, also in the toolkit's headers.
// - A source whose macro holds a #pragma is preprocessed first, as nvcc does with every source.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Gives `command` a stand-in for each such file that `errors` name. Returns whether there was one.
/// There is none if it would change the program, as in a macro's argument that becomes a string.
bool add_mended_files(Session& session, const Clang& clang, const std::string& source,
                      std::string_view errors, Words& command);

}  // namespace samebrot::clang_nvcc
