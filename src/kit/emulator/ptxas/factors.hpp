// The two numbers that a product multiplies, for the instructions that take its place.
#pragma once

#include <array>
#include <map>

#include "ptxas/editor.hpp"
#include "ptxas/products.hpp"

namespace samebrot::ptxas {

class Factors {
 public:
  using Pair = std::array<ptx::Operand, 2>;

  Factors(const Dataflow& flow, const Constants& constants, Editor& editor)
      : flow_(flow), constants_(constants), editor_(editor) {}

  /// They keep their values until the product's last use.
  const Pair& of(Index index, const Product& product);
  /// Those of an approximate quotient or reciprocal, for use in its own place.
  Pair of_quotient(Index index);

 private:
  ptx::Operand kept(Index index, const Product& product, std::size_t operand);

  const Dataflow& flow_;
  const Constants& constants_;
  Editor& editor_;
  std::map<Index, Pair> known_;
};

}  // namespace samebrot::ptxas
