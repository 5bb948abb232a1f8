// Boils a function down to its calls and its hazards.
#include "audit/module.hpp"

#include <algorithm>

#include "audit/exact_idioms.hpp"

namespace samebrot::audit {
namespace {

void tally(FunctionBody::ByFrame& tallies, const ptx::Instruction& instruction,
           const std::string& name) {
  FunctionBody::Occurrences& seen = tallies[{instruction.frame, name}];
  if (seen.count++ == 0) seen.first_ptx_line = instruction.ptx_line;
}

}  // namespace

void Module::add(const ptx::Function& function, const ptx::LineTable& lines) {
  if (function.scopes.empty()) return;
  FunctionBody& body = functions_[function.name];
  body.is_kernel |= function.is_kernel;
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    const ptx::Instruction& instruction = function.instructions[index];
    body.has_lines |= instruction.frame != ptx::LineTable::no_frame;
    if (instruction.opcode->is(ptx::Op::call)) {
      const auto callee =
          std::ranges::find(instruction.operands, ptx::Operand::Kind::name, &ptx::Operand::kind);
      if (callee != instruction.operands.end()) tally(body.calls, instruction, callee->name);
    } else if (!hazards_of(*instruction.opcode).empty() &&
               !is_in_exact_idiom(function.instructions, index)) {
      tally(body.hazardous, instruction, instruction.opcode->text);
    }
  }
  for (const MathsCall& call : find_maths_calls(function, lines)) body.maths_calls.push_back(call);
}

}  // namespace samebrot::audit
