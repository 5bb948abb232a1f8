#include "ptxas/dataflow.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <unordered_map>

namespace samebrot::ptxas {
namespace {

using Kind = ptx::Operand::Kind;

bool has_result(const ptx::Instruction& instruction) {
  if (instruction.operands.empty() || instruction.operands.front().kind == Kind::address) {
    return false;
  }
  const Opcode& opcode = *instruction.opcode;
  if (opcode.is(Op::call)) return instruction.operands.front().kind == Kind::list;
  const auto has_one = [](const ptx::Signature& each) {
    return !each.empty() && each[0].is_result;
  };
  return opcode.signatures.empty() || std::ranges::any_of(opcode.signatures, has_one);
}

bool is_pure(const Opcode& opcode) {
  using enum Op;
  return !opcode.has(Modifier::cc) &&
         opcode.is(mov, add, sub, mul, fma, mad, div, neg, abs, min, max, cvt, cvt_pack, selp, setp,
                   bit_and, bit_or, bit_xor, bit_not, shl, shr, rcp, sqrt);
}

template <class Visit>
void each_name(const ptx::Operand& operand, const Visit& visit) {
  if (!operand.name.empty()) visit(operand);
  for (const ptx::Operand& item : operand.items) each_name(item, visit);
}

// Numbers the names. Those of variables and labels are numbered too, and never written.
class Registers {
 public:
  struct Register {
    std::vector<Index> writers;
    bool is_in_body = true;
  };

  explicit Registers(const ptx::Function& function)
      : function_(function), scopes_(function.scopes.size()) {}

  Register& find(std::size_t scope, std::string_view name) {
    const auto declares = [&](const ptx::Variable& variable) {
      if (!variable.numbered) return name == variable.name;
      return name.starts_with(variable.name) &&
             ptx::parse_number(name.substr(variable.name.size())).value_or(*variable.numbered) <
                 *variable.numbered;
    };
    while (scope != 0 && std::ranges::none_of(function_.scopes[scope].variables, declares)) {
      scope = function_.scopes[scope].parent;
    }
    Register& found = scopes_[scope][name];
    found.is_in_body = scope == 0;
    return found;
  }

 private:
  const ptx::Function& function_;
  std::vector<std::unordered_map<std::string_view, Register>> scopes_;
};

class Reach {
 public:
  Reach(const ptx::Function& function, const Graph& graph)
      : function_(function), graph_(graph), visited_(graph.blocks().size()) {}

  /// Those of `all`, which are in ascending order, whose result may get to `reader`.
  std::vector<Index> writers(const std::vector<Index>& all, Index reader) {
    const Index block = graph_.block_of(reader);
    std::vector<Index> found;
    if (collect(all, graph_.blocks()[block].begin, reader, found)) return found;
    const auto [entry, is_new] = at_start_.try_emplace({&all, block});
    if (is_new) entry->second = at_start(all, block);
    found.insert(found.end(), entry->second.begin(), entry->second.end());
    return found;
  }

 private:
  /// Goes back from `end`. True if it meets a writer without a guard.
  bool collect(const std::vector<Index>& all, Index begin, Index end,
               std::vector<Index>& found) const {
    for (auto next = std::make_reverse_iterator(std::ranges::lower_bound(all, end));
         next != all.rend() && *next >= begin; ++next) {
      found.push_back(*next);
      if (!function_.instructions[*next].guard) return true;
    }
    return false;
  }

  std::vector<Index> at_start(const std::vector<Index>& all, Index start) {
    std::vector<Index> found, open{start};
    ++search_;
    while (!open.empty()) {
      const Index block = open.back();
      open.pop_back();
      if (block == 0) found.push_back(nowhere);
      for (const Index before : graph_.blocks()[block].before) {
        if (std::exchange(visited_[before], search_) == search_) continue;
        const Block& range = graph_.blocks()[before];
        if (!collect(all, range.begin, range.end, found)) open.push_back(before);
      }
    }
    return found;
  }

  const ptx::Function& function_;
  const Graph& graph_;
  std::map<std::pair<const void*, Index>, std::vector<Index>> at_start_;
  std::vector<Index> visited_;
  Index search_ = 0;
};

}  // namespace

Dataflow::Dataflow(const ptx::Function& function)
    : function_(function),
      graph_(function),
      reads_(function.instructions.size()),
      readers_(function.instructions.size()) {
  find_writers();
  find_live();
}

const Read* Dataflow::read_of(Index instruction, std::size_t operand) const {
  const std::vector<ptx::Operand>& operands = (*this)[instruction].operands;
  if (operand >= operands.size()) return nullptr;
  const auto found = std::ranges::find(reads_[instruction], &operands[operand], &Read::operand);
  return found == reads_[instruction].end() ? nullptr : &*found;
}

void Dataflow::find_writers() {
  Registers registers(function_);
  for (Index index = 0; index < reads_.size(); ++index) {
    const ptx::Instruction& instruction = (*this)[index];
    if (!has_result(instruction)) continue;
    each_name(instruction.operands.front(), [&](const ptx::Operand& result) {
      registers.find(instruction.scope, result.name).writers.push_back(index);
    });
  }
  Reach reach(function_, graph_);
  for (Index index = 0; index < reads_.size(); ++index) {
    const ptx::Instruction& instruction = (*this)[index];
    const auto note = [&](const ptx::Operand& source) {
      const auto& [all, is_in_body] = registers.find(instruction.scope, source.name);
      if (all.empty()) return;
      // Most registers have one writer, which saves the search.
      const bool is_single =
          all.size() == 1 && !(*this)[all.front()].guard &&
          (all.front() < index || graph_.block_of(all.front()) != graph_.block_of(index));
      reads_[index].push_back(
          {index, &source, is_single ? all : reach.writers(all, index), is_single && is_in_body});
    };
    if (instruction.guard) note(*instruction.guard);
    const bool reads_first = !has_result(instruction) || instruction.opcode->is(Op::wgmma);
    for (const ptx::Operand& source :
         std::span(instruction.operands).subspan(reads_first ? 0 : 1)) {
      each_name(source, note);
    }
  }
}

void Dataflow::find_live() {
  // A function may return its result in a register, which nothing in it reads.
  const bool returns_register =
      std::ranges::count(function_.results, ptx::Space::reg, &ptx::Variable::space) != 0;
  std::vector<bool> is_live(reads_.size());
  std::vector<Index> open;
  const auto revive = [&](Index index) {
    if (index == nowhere || is_live[index]) return;
    is_live[index] = true;
    open.push_back(index);
  };
  for (const Index block : graph_.order()) {
    for (Index index = graph_.blocks()[block].begin; index < graph_.blocks()[block].end; ++index) {
      live_.push_back(index);
      if (returns_register || !is_pure(*(*this)[index].opcode)) revive(index);
    }
  }
  while (!open.empty()) {
    const Index index = open.back();
    open.pop_back();
    for (const Read& read : reads_[index]) {
      for (const Index writer : read.writers) {
        if (writer != nowhere) readers_[writer].push_back(&read);
        revive(writer);
      }
    }
  }
  std::erase_if(live_, [&](Index index) { return !is_live[index]; });
}

}  // namespace samebrot::ptxas
