// A function's basic blocks and loops.
#pragma once

#include <cstdint>
#include <vector>

#include "ptx/syntax.hpp"

namespace samebrot::ptxas {

using ptx::is_one_of, ptx::Mnemonic, ptx::Modifier, ptx::Op, ptx::Opcode, ptx::Type;

/// Counts a function's instructions, or its blocks.
using Index = std::uint32_t;
constexpr Index nowhere = ~Index{0};

struct Block {
  Index begin = 0, end = 0;
  std::vector<Index> before, after;
  /// The first block of the innermost loop that holds this one.
  Index loop = nowhere;
  /// In a loop's first block, that of the loop around it.
  Index outer_loop = nowhere;
};

class Graph {
 public:
  explicit Graph(const ptx::Function& function);

  [[nodiscard]] const std::vector<Block>& blocks() const { return blocks_; }
  [[nodiscard]] Index block_of(Index instruction) const { return block_of_[instruction]; }
  /// The blocks that can be reached, each after all that lead to it from outside its loops.
  [[nodiscard]] const std::vector<Index>& order() const { return order_; }
  /// A block's place in that order.
  [[nodiscard]] Index rank(Index block) const { return ranks_[block]; }
  [[nodiscard]] bool is_in_loop(Index block, Index loop) const;

 private:
  void cut_blocks(const ptx::Function& function);
  void link_blocks(const ptx::Function& function);
  void order_blocks();
  void find_loops();

  std::vector<Block> blocks_;
  std::vector<Index> block_of_, order_, ranks_;
};

}  // namespace samebrot::ptxas
