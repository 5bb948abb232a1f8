// D = A B + C as an H100's tensor cores work it out, on matrices of bit patterns.
#pragma once

#include <array>
#include <cstdint>

#include "isa/vector_sets.hpp"

namespace samebrot::isa {

struct MatrixProduct {
  enum class Rule : std::uint8_t {
    /// Each block of products is aligned with the sum so far, cut, and added at once.
    blocks,
    /// ptxas builds these two of other instructions: 8-bit floats in mma, and m8n8k4 of halves.
    through_halves,
    one_by_one,
    doubles,
    /// A bit's `and` is a product too.
    integers,
    bit_xor,
  };

  Rule rule = Rule::blocks;
  /// A has m rows of k elements, and B has n columns.
  unsigned m = 0, n = 0, k = 0;
  Type a = Type::none, b = Type::none, c = Type::none, d = Type::none;
  /// The most products that are added at once.
  unsigned block = 0;
  bool negates = false, saturates = false;
  /// For doubles.
  Operation fma{};
  const VectorSet* vector_set = &best_vector_set();
};

/// Each is stored row after row.
struct Matrices {
  static constexpr unsigned most_factors = 4096, most_sums = 1024;

  std::array<Bits, most_factors> a, b;
  /// For each element of A, the row of B that it meets. That is its column, unless A is sparse.
  std::array<std::uint8_t, most_factors> partners;
  unsigned rows_of_b = 0;
  /// C, and then D.
  std::array<Bits, most_sums> sums;
};

void multiply(const MatrixProduct& product, Matrices& matrices);

}  // namespace samebrot::isa
