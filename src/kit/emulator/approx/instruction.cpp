#include "instruction.hpp"

#include "models.hpp"

namespace samebrot::approx {
namespace {

template <auto Model>
std::uint64_t evaluate(std::uint64_t a, std::uint64_t b) {
  return apply<Model>(a, b);
}

struct Entry {
  std::string_view opcode;
  Instruction instruction;
};

#define SAMEBROT_ENTRY(opcode, bits, sources, model) {opcode, {bits, sources, evaluate<model>}},
constexpr Entry entries[] = {SAMEBROT_APPROX_INSTRUCTIONS(SAMEBROT_ENTRY)};
#undef SAMEBROT_ENTRY

}  // namespace

std::optional<Instruction> find_instruction(const ptx::Opcode& opcode) {
  if (opcode.signatures.empty()) return std::nullopt;
  for (const Entry& entry : entries) {
    if (ptx::opcode_of(entry.opcode) == opcode) return entry.instruction;
  }
  return std::nullopt;
}

}  // namespace samebrot::approx
