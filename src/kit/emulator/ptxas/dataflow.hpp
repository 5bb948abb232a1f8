// Which instructions write the registers that each one reads.
#pragma once

#include <span>
#include <vector>

#include "ptxas/graph.hpp"

namespace samebrot::ptxas {

/// One register in one instruction's sources, or its guard.
struct Read {
  Index reader = nowhere;
  const ptx::Operand* operand = nullptr;
  /// The instructions whose result it may hold; `nowhere` for what it held at the start.
  std::vector<Index> writers;
  /// Whether the register is known in the whole function, and only one instruction writes it.
  bool is_single = false;

  /// `nowhere` unless there is only one.
  [[nodiscard]] Index writer() const { return writers.size() == 1 ? writers.front() : nowhere; }
};

class Dataflow {
 public:
  explicit Dataflow(const ptx::Function& function);

  [[nodiscard]] const ptx::Function& function() const { return function_; }
  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const ptx::Instruction& operator[](Index index) const {
    return function_.instructions[index];
  }

  /// The instructions that matter, in the graph's order. The rest read nothing here.
  [[nodiscard]] const std::vector<Index>& live() const { return live_; }
  [[nodiscard]] std::span<const Read> reads_of(Index instruction) const {
    return reads_[instruction];
  }
  /// Null if that operand is no register.
  [[nodiscard]] const Read* read_of(Index instruction, std::size_t operand) const;
  [[nodiscard]] std::span<const Read* const> readers_of(Index instruction) const {
    return readers_[instruction];
  }

 private:
  void find_writers();
  void find_live();

  const ptx::Function& function_;
  Graph graph_;
  std::vector<std::vector<Read>> reads_;
  std::vector<std::vector<const Read*>> readers_;
  std::vector<Index> live_;
};

}  // namespace samebrot::ptxas
