#include "ptxas/editor.hpp"

#include <algorithm>
#include <bit>
#include <iterator>
#include <utility>

namespace samebrot::ptxas {
namespace {

ptx::Instruction like(const ptx::Instruction& model, const Mnemonic& mnemonic, ptx::Operand result,
                      std::vector<ptx::Operand> sources) {
  ptx::Instruction instruction = model;
  instruction.opcode = &ptx::opcode_of(mnemonic);
  instruction.operands = std::move(sources);
  instruction.operands.insert(instruction.operands.begin(), std::move(result));
  return instruction;
}

}  // namespace

ptx::Operand literal(float value) {
  ptx::Operand operand;
  operand.kind = ptx::Operand::Kind::float32;
  operand.bits = std::bit_cast<std::uint32_t>(value);
  return operand;
}

ptx::Operand Editor::compute(Index at, const Mnemonic& mnemonic,
                             std::vector<ptx::Operand> sources) {
  // No name in PTX text can have a space.
  const std::size_t number = function_.scopes.front().variables.size() + registers_.size();
  ptx::Variable& variable = registers_.emplace_back();
  variable.name = "%ptxas " + std::to_string(number);
  variable.type = facts(mnemonic.is(Op::setp) ? Type::pred : register_type(mnemonic.type())).name;
  ptx::Operand result;
  result.kind = ptx::Operand::Kind::name;
  result.name = variable.name;
  inserted_[at].push_back(like(function_.instructions[at], mnemonic, result, std::move(sources)));
  inserted_[at].back().guard.reset();
  return result;
}

void Editor::replace(Index at, const Mnemonic& mnemonic, std::vector<ptx::Operand> sources) {
  const ptx::Instruction& old = function_.instructions[at];
  replacements_[at] = like(old, mnemonic, old.operands.front(), std::move(sources));
}

void Editor::apply() {
  for (auto& [index, instruction] : replacements_) {
    function_.instructions[index] = std::move(instruction);
  }
  std::vector<ptx::Instruction> instructions;
  std::vector<std::size_t> moved;
  for (Index index = 0; index < function_.instructions.size(); ++index) {
    moved.push_back(instructions.size());
    if (const auto found = inserted_.find(index); found != inserted_.end()) {
      std::ranges::move(found->second, std::back_inserter(instructions));
    }
    if (!removed_.contains(index)) instructions.push_back(std::move(function_.instructions[index]));
  }
  moved.push_back(instructions.size());
  function_.instructions = std::move(instructions);
  for (ptx::Scope& scope : function_.scopes) {
    for (ptx::Label& label : scope.labels) label.instruction = moved[label.instruction];
  }
  std::ranges::move(registers_, std::back_inserter(function_.scopes.front().variables));
}

}  // namespace samebrot::ptxas
