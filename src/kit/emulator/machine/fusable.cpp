#include "machine/fusable.hpp"

#include <unordered_map>

#include "machine/types.hpp"

namespace samebrot::machine {

namespace {

bool is_approximate(std::string_view opcode) {
  return opcode.find(".approx") != opcode.npos || opcode.starts_with("div.full");
}

bool has_floats(const Opcode& opcode) {
  return opcode.has_any({"f32", "f64", "f16", "f16x2", "bf16", "bf16x2", "f32x2"});
}

}  // namespace

const ptx::Instruction* find_foldable(const ptx::Function& function) {
  // By register: the constant that its only write gives it, or null.
  std::unordered_map<std::string_view, const ptx::Operand*> constants;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.operands.size() < 2) continue;
    const ptx::Operand& source = instruction.operands.back();
    const bool sets =
        instruction.opcode.starts_with("mov.") && source.name.empty() && source.items.empty();
    const auto [entry, is_new] = constants.try_emplace(instruction.operands.front().name, &source);
    if (!sets || !is_new) entry->second = nullptr;
  }
  for (const ptx::Instruction& instruction : function.instructions) {
    if (instruction.operands.size() < 2 || !is_approximate(instruction.opcode)) continue;
    const ptx::Operand* source = &instruction.operands.back();
    if (!source->name.empty()) source = constants[source->name];
    // Both ways are exact for a power of two.
    constexpr std::uint64_t fraction = 0x7FFFFF;
    const bool divides =
        instruction.opcode.starts_with("div.") || instruction.opcode.starts_with("rcp.");
    if (source != nullptr && !(divides && (source->bits & fraction) == 0)) return &instruction;
  }
  return nullptr;
}

const ptx::Instruction* find_fusable(const ptx::Function& function) {
  std::unordered_map<std::string_view, const ptx::Instruction*> products;
  for (const ptx::Instruction& instruction : function.instructions) {
    const std::string_view name = std::string_view(instruction.opcode).substr(0, 4);
    const bool adds = name == "add." || name == "sub.";
    const bool multiplies =
        name == "mul." || (name == "div." && is_approximate(instruction.opcode));
    const bool passes_on = name == "neg." || name == "mov.";
    if (instruction.operands.size() < 2 || (!multiplies && !adds && !passes_on)) continue;
    const Opcode opcode(instruction.opcode);
    const bool is_free = has_floats(opcode) && !opcode.has_any({"rn", "rz", "rm", "rp"});
    const ptx::Instruction* product = multiplies && is_free ? &instruction : nullptr;
    for (std::size_t index = 1; !multiplies && index < instruction.operands.size(); ++index) {
      const auto known = products.find(instruction.operands[index].name);
      if (known == products.end()) continue;
      if (adds && is_free) return known->second;
      if (passes_on) product = known->second;
    }
    const std::string& result = instruction.operands.front().name;
    if (product != nullptr && !result.empty()) {
      products[result] = product;
    } else {
      products.erase(result);
    }
  }
  return nullptr;
}

const ptx::Instruction* find_float_atomic(const ptx::Function& function) {
  for (const ptx::Instruction& instruction : function.instructions) {
    if (!instruction.opcode.starts_with("atom.") && !instruction.opcode.starts_with("red."))
      continue;
    const Opcode opcode(instruction.opcode);
    if (opcode.has_any({"add"}) && has_floats(opcode)) return &instruction;
  }
  return nullptr;
}

}  // namespace samebrot::machine
