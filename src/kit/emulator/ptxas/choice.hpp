// Which multiplies ptxas merges with what follows them. The rules are fitted to a GPU's results.
#pragma once

#include <map>

#include "ptxas/products.hpp"

namespace samebrot::ptxas {

struct Merger {
  Index product = nowhere;
  Use use;
};

struct Choice {
  /// By the add or sub that becomes a fused multiply-add.
  std::map<Index, Merger> fused;
  /// By the multiply by a small power of two that is rounded only once, with the product before it.
  std::map<Index, Merger> scaled;
  /// Equal for the instructions of one basic block of ptxas's.
  std::vector<Index> stretches;

  /// Whether this use no longer reads the rounded product.
  [[nodiscard]] bool merges(Index product, const Use& use) const;
};

Choice choose(const Dataflow& flow, const Constants& constants, const Products& products);

/// The constant that a multiply or an approximate quotient scales `read` by.
std::optional<float> scale_of(const Dataflow& flow, const Constants& constants, const Read& read);

}  // namespace samebrot::ptxas
