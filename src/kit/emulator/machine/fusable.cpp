#include "machine/fusable.hpp"

#include <unordered_map>

#include "machine/types.hpp"

namespace samebrot::machine {

const ptx::Instruction* find_fusable(const ptx::Function& function) {
  std::unordered_map<std::string_view, const ptx::Instruction*> products;
  for (const ptx::Instruction& instruction : function.instructions) {
    const std::string_view name = std::string_view(instruction.opcode).substr(0, 4);
    const bool adds = name == "add." || name == "sub.";
    const bool passes_on = name == "neg." || name == "mov.";
    if (instruction.operands.size() < 2 || (name != "mul." && !adds && !passes_on)) continue;
    const Opcode opcode(instruction.opcode);
    const bool is_free =
        opcode.has_any({"f32", "f64", "f16", "f16x2", "bf16", "bf16x2", "f32x2"}) &&
        !opcode.has_any({"rn", "rz", "rm", "rp"});
    const ptx::Instruction* product = name == "mul." && is_free ? &instruction : nullptr;
    for (std::size_t index = 1; name != "mul." && index < instruction.operands.size(); ++index) {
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

}  // namespace samebrot::machine
