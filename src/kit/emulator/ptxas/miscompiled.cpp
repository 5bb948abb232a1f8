#include "ptxas/miscompiled.hpp"

#include <algorithm>
#include <set>

#include "ptxas/products.hpp"

namespace samebrot::ptxas {
namespace {

bool adds_a_pair(const ptx::Instruction& instruction) {
  const Opcode& opcode = *instruction.opcode;
  return opcode.is(Op::atom, Op::red) && is_one_of(opcode.type(), Type::f16x2, Type::bf16x2) &&
         opcode.space != ptx::Space::global;
}

class Cuts {
 public:
  explicit Cuts(const ptx::Function& function) : flow_(function), constants_(flow_) {}

  /// Any one writer counts, since unrolling a loop may leave that one alone.
  [[nodiscard]] bool reach(Index atomic) const {
    std::vector<const Read*> open{flow_.read_of(atomic, flow_[atomic].opcode->is(Op::red) ? 1 : 2)};
    std::set<Index> seen{nowhere};
    while (!open.empty()) {
      const Read* read = open.back();
      open.pop_back();
      if (read == nullptr) continue;
      for (const Index writer : read->writers) {
        if (!seen.insert(writer).second) continue;
        if (is_cut(writer)) return true;
        add_copied_by(writer, open);
      }
    }
    return false;
  }

 private:
  // ptxas keeps apart the words of a constant, of a parameter, and of a pair that it has joined.
  [[nodiscard]] bool is_cut(Index index) const {
    const Opcode& opcode = *flow_[index].opcode;
    const bool splits = opcode.is(Op::mov) && !flow_[index].operands.front().items.empty();
    const bool narrows = opcode.is(Op::cvt) && !is_float(opcode.type()) &&
                         !is_float(opcode.types[1]) && width(opcode.types[1]) >= 32 &&
                         !opcode.has(Modifier::sat);
    const Read* whole = splits || narrows ? flow_.read_of(index, 1) : nullptr;
    if (whole == nullptr || needs_no_register(flow_, constants_, index, 1)) return false;
    return whole->writer() == nowhere || !flow_[whole->writer()].opcode->is(Op::mov) ||
           flow_[whole->writer()].operands.back().items.empty();
  }

  // The values that ptxas puts in the place of this one.
  void add_copied_by(Index index, std::vector<const Read*>& values) const {
    const ptx::Instruction& instruction = flow_[index];
    const Opcode& opcode = *instruction.opcode;
    const auto does_nothing = [&](std::size_t operand) {
      if (!opcode.is(Op::add, Op::bit_or, Op::bit_xor, Op::bit_and) || is_float(opcode.type()) ||
          operand >= instruction.operands.size())
        return false;
      const auto bits = constants_.source(index, operand);
      return bits && static_cast<std::int32_t>(*bits) == (opcode.is(Op::bit_and) ? -1 : 0);
    };
    if (opcode.is(Op::mov) || does_nothing(2)) values.push_back(flow_.read_of(index, 1));
    if (does_nothing(1)) values.push_back(flow_.read_of(index, 2));
    if (!opcode.is(Op::ld) || opcode.space != ptx::Space::local) return;
    const ptx::Operand& address = instruction.operands.at(1);
    for (const Index store : flow_.live()) {
      const auto& operands = flow_[store].operands;
      if (flow_[store].opcode->is(Op::st) && operands.at(0).name == address.name &&
          operands[0].bits == address.bits)
        values.push_back(flow_.read_of(store, 1));
    }
  }

  const Dataflow flow_;
  const Constants constants_;
};

}  // namespace

void mark_miscompiled(ptx::Function& function) {
  if (std::ranges::none_of(function.instructions, adds_a_pair)) return;
  const Cuts cuts(function);
  for (Index index = 0; index < function.instructions.size(); ++index) {
    ptx::Instruction& instruction = function.instructions[index];
    instruction.is_miscompiled = adds_a_pair(instruction) && cuts.reach(index);
  }
}

}  // namespace samebrot::ptxas
