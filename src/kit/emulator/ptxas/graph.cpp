#include "ptxas/graph.hpp"

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

namespace samebrot::ptxas {
namespace {

bool jumps(const ptx::Instruction& instruction) { return instruction.opcode->is(Op::bra, Op::brx); }

bool leaves(const ptx::Instruction& instruction) {
  return instruction.opcode->is(Op::ret, Op::exit, Op::trap);
}

class Labels {
 public:
  explicit Labels(const ptx::Function& function) : function_(function) {
    for (std::size_t scope = 0; scope < function.scopes.size(); ++scope) {
      for (const ptx::Label& label : function.scopes[scope].labels) {
        labels_[{scope, label.name}] = &label;
      }
    }
  }

  /// The instructions that a jump can lead to. The machine reports a label that is missing.
  [[nodiscard]] std::vector<std::size_t> targets_of(const ptx::Instruction& jump) const {
    if (jump.operands.empty()) return {};
    const ptx::Label* label = find(jump.scope, jump.operands.back().name);
    if (label == nullptr) return {};
    if (label->targets.empty()) return {label->instruction};
    std::vector<std::size_t> targets;
    for (const std::string& name : label->targets) {
      if (const ptx::Label* target = find(jump.scope, name)) targets.push_back(target->instruction);
    }
    return targets;
  }

 private:
  [[nodiscard]] const ptx::Label* find(std::size_t scope, std::string_view name) const {
    for (;; scope = function_.scopes[scope].parent) {
      if (const auto found = labels_.find({scope, name}); found != labels_.end()) {
        return found->second;
      }
      if (scope == 0) return nullptr;
    }
  }

  const ptx::Function& function_;
  std::map<std::pair<std::size_t, std::string_view>, const ptx::Label*> labels_;
};

}  // namespace

Graph::Graph(const ptx::Function& function) {
  cut_blocks(function);
  link_blocks(function);
  order_blocks();
  find_loops();
}

bool Graph::is_in_loop(Index block, Index loop) const {
  Index around = blocks_[block].loop;
  while (around != nowhere && around != loop) around = blocks_[around].outer_loop;
  return around != nowhere;
}

// The last block is empty, and stands for the function's end.
void Graph::cut_blocks(const ptx::Function& function) {
  const auto count = static_cast<Index>(function.instructions.size());
  std::vector<bool> starts(count + 1);
  for (const ptx::Scope& scope : function.scopes) {
    for (const ptx::Label& label : scope.labels) starts[label.instruction] = true;
  }
  starts.front() = starts.back() = true;
  for (Index index = 0; index <= count; ++index) {
    if (starts[index]) blocks_.emplace_back().begin = index;
    blocks_.back().end = std::min(index + 1, count);
    block_of_.push_back(static_cast<Index>(blocks_.size() - 1));
    if (index == count) break;
    const ptx::Instruction& instruction = function.instructions[index];
    if (jumps(instruction) || leaves(instruction)) starts[index + 1] = true;
  }
}

void Graph::link_blocks(const ptx::Function& function) {
  const Labels labels(function);
  const auto end = static_cast<Index>(blocks_.size() - 1);
  for (Index index = 0; index < end; ++index) {
    std::vector<Index>& after = blocks_[index].after;
    const ptx::Instruction& last = function.instructions[blocks_[index].end - 1];
    if (jumps(last)) {
      for (const std::size_t target : labels.targets_of(last)) after.push_back(block_of_[target]);
    }
    if (leaves(last)) after.push_back(end);
    if (last.guard || !(jumps(last) || leaves(last))) after.push_back(index + 1);
    std::ranges::sort(after);
    after.erase(std::unique(after.begin(), after.end()), after.end());
  }
}

void Graph::order_blocks() {
  std::vector<bool> seen(blocks_.size());
  seen.front() = true;
  std::vector<std::pair<Index, std::size_t>> path{{0, blocks_.front().after.size()}};
  while (!path.empty()) {
    auto& [block, left] = path.back();
    if (left == 0) {
      order_.push_back(block);
      path.pop_back();
      continue;
    }
    const Index next = blocks_[block].after[--left];
    blocks_[next].before.push_back(block);
    if (seen[next]) continue;
    seen[next] = true;
    path.emplace_back(next, blocks_[next].after.size());
  }
  std::ranges::reverse(order_);
  ranks_.resize(blocks_.size());
  for (Index place = 0; place < order_.size(); ++place) ranks_[order_[place]] = place;
}

// Outer loops come first in the order, so each inner one overwrites its share of their blocks.
void Graph::find_loops() {
  for (const Index head : order_) {
    const Index outer = blocks_[head].loop;
    std::vector<Index> open = blocks_[head].before;
    while (!open.empty()) {
      const Index index = open.back();
      open.pop_back();
      Block& block = blocks_[index];
      if (rank(index) < rank(head) || block.loop == head) continue;
      block.loop = blocks_[head].loop = head;
      blocks_[head].outer_loop = outer;
      if (index != head) open.insert(open.end(), block.before.begin(), block.before.end());
    }
  }
}

}  // namespace samebrot::ptxas
