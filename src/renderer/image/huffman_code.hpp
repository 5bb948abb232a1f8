// A canonical Huffman code, as deflate defines it.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace samebrot {

/// Its first bit is the lowest. A symbol without a word has the length 0.
struct CodeWord {
  std::uint32_t bits = 0, length = 0;
};

/// A word of at most `longest` bits for each symbol that occurs. The code is complete, as readers
/// demand, so at least two symbols get one.
std::vector<CodeWord> huffman_code(std::span<const std::uint32_t> counts, std::uint32_t longest);

}  // namespace samebrot
