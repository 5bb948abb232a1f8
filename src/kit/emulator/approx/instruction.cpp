#include "instruction.hpp"

#include <algorithm>
#include <vector>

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

// The name, then the modifiers in sorted order, since ptxas takes them in any.
std::vector<std::string_view> parts_of(std::string_view opcode) {
  std::vector<std::string_view> parts;
  for (auto dot = opcode.find('.'); dot != std::string_view::npos; dot = opcode.find('.')) {
    parts.push_back(opcode.substr(0, dot));
    opcode.remove_prefix(dot + 1);
  }
  parts.push_back(opcode);
  std::sort(parts.begin() + 1, parts.end());
  return parts;
}

}  // namespace

std::optional<Instruction> find_instruction(std::string_view opcode) {
  for (const Entry& entry : entries) {
    if (entry.opcode.size() == opcode.size() && entry.opcode[0] == opcode[0] &&
        parts_of(entry.opcode) == parts_of(opcode)) {
      return entry.instruction;
    }
  }
  return std::nullopt;
}

}  // namespace samebrot::approx
