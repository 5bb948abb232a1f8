// Turns what only nvcc's parser takes into the spelling that clang takes too.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace samebrot::clang_nvcc {

/// `source` with `<< <` and `>> >` of launches closed up, `%laneid` in `asm` as `%%laneid`, and no
/// `__device__` beside `__shared__`. Every line keeps its number.
std::string respelled(std::string source);

/// The words, literals and signs of `source`, without its comments.
std::vector<std::string_view> tokens_of(std::string_view source);

}  // namespace samebrot::clang_nvcc
