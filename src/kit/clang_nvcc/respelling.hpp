// Turns what only nvcc's parser takes into the spelling that clang takes too.
#pragma once

#include <string>

#include "rewrites.hpp"

namespace samebrot::clang_nvcc {

/// `source` with `<< <` and `>> >` of launches closed up, `%%laneid` for `%laneid` and commas
/// between operands in `asm`, and no `__device__` beside `__shared__`, as far as `rewrites` has
/// these. Every line keeps its number.
std::string respelled(std::string source, const Rewrites& rewrites);

}  // namespace samebrot::clang_nvcc
