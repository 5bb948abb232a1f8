// One block of deflate (RFC 1951), made of whole pixels and of copies of earlier ones.
#pragma once

#include <bit>
#include <cstdint>
#include <span>

#include "support/byte_sink.hpp"

namespace samebrot {

/// Up to three symbols. Bytes and copies have one shape, so that writing them needs no branch.
struct Token {
  static constexpr std::uint32_t shortest_copy = 3;
  static constexpr std::uint32_t longest_copy = 258;
  static constexpr std::uint32_t farthest_copy = 32768;

  /// The symbols are the bytes, then a copy's lengths, its classes of distance, and nothing.
  static constexpr std::uint32_t first_length = 256;
  static constexpr std::uint32_t first_distance = 512;
  static constexpr std::uint32_t nothing = 542;

  /// Sixteen bits for each symbol, from the lowest, and the rest for a distance within its class.
  std::uint64_t fields;

  static constexpr Token of(std::uint64_t first, std::uint64_t second, std::uint64_t third,
                            std::uint64_t rest = 0) {
    return {first | second << 16 | third << 32 | rest << 48};
  }
  static constexpr Token byte(std::uint8_t value) { return of(value, nothing, nothing); }
  static constexpr Token pixel(const std::uint8_t* rgb) { return of(rgb[0], rgb[1], rgb[2]); }
  static constexpr Token copy(std::uint32_t length, std::uint32_t distance) {
    const std::uint32_t back = distance - 1;
    const auto extra = static_cast<std::uint32_t>(std::bit_width(back | 2)) - 2;
    return of(first_length + length - shortest_copy, nothing,
              first_distance + 2 * extra + (back >> extra), back & ((1U << extra) - 1));
  }

  [[nodiscard]] constexpr std::uint16_t field(int index) const {
    return static_cast<std::uint16_t>(fields >> 16 * index);
  }
};

/// The bits that the tokens take in a block, without its header.
std::uint64_t deflated_bits(std::span<const Token> tokens);

/// A block that is not final, and is padded to a whole byte, so that blocks can be concatenated.
Bytes deflate_block(std::span<const Token> tokens);

}  // namespace samebrot
