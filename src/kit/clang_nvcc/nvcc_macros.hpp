// Makes a project's tests of the compiler see what they see under nvcc.
#pragma once

#include "clang.hpp"

namespace samebrot::clang_nvcc {

/// Defines the macros with which nvcc names itself, its version, and the architectures in `flags`.
/// They come first, so that the user's -U can take one back.
void add_nvcc_macros(const Toolkit& toolkit, const Clang& clang, Words& flags);

/// `source` with __NVCC__ hidden from its conditions, if one of them asks for __CUDA__, which only
/// clang defines. Such a file has a path of its own for clang. Every character keeps its place.
std::string with_clang_branches(std::string source);

}  // namespace samebrot::clang_nvcc
