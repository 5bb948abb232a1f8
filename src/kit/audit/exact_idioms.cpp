// Each idiom is known by how its result flows through the instructions nearby, and not by its
// source line, which may hold a real approximation too.
#include "audit/exact_idioms.hpp"

#include <algorithm>
#include <set>
#include <string_view>
#include <vector>

namespace samebrot::audit {
namespace {

using ptx::Mnemonic, ptx::Modifier, ptx::Op, ptx::Type;
using Code = std::span<const ptx::Instruction>;

constexpr std::size_t correction_length = 10, long_division_length = 60, conversion_distance = 8;
// 23 in a float's exponent: the long division takes that many bits at a time.
constexpr std::uint64_t long_division_step = 23U << 23U;

std::string_view name_of(const ptx::Instruction& instruction, std::size_t operand) {
  if (operand >= instruction.operands.size()) return {};
  return instruction.operands[operand].name;
}

Mnemonic truncation() { return {Op::cvt, {Type::f32, Type::f32}, {Modifier::rzi}}; }

// The opcodes of the next instructions that depend on the result of the first in `code`.
std::vector<Mnemonic> dependants(Code code, std::size_t length) {
  std::set<std::string_view> results{name_of(code.front(), 0)};
  std::vector<Mnemonic> opcodes;
  for (const ptx::Instruction& next : code.subspan(1, std::min(length, code.size() - 1))) {
    const auto is_result = [&](const ptx::Operand& each) {
      return !each.name.empty() && results.contains(each.name);
    };
    if (next.operands.empty() ||
        std::none_of(next.operands.begin() + 1, next.operands.end(), is_result)) {
      continue;
    }
    opcodes.push_back(*next.opcode);
    results.insert(name_of(next, 0));
  }
  return opcodes;
}

// A small quotient is truncated, and the bits of its exact remainder tell how to correct it.
bool is_corrected_quotient(Code code) {
  const auto opcodes = dependants(code, correction_length);
  return !opcodes.empty() && opcodes.front() == truncation() &&
         std::ranges::any_of(opcodes, [](const Mnemonic& each) {
           return each.is(Op::setp) && each.type() == Type::u32;
         });
}

// A reciprocal is refined until the truncated quotient is right.
bool is_long_division(Code code) {
  const auto opcodes = dependants(code, long_division_length);
  const auto last_step = std::ranges::find(opcodes, Mnemonic{Op::fma, {Type::f32}, {Modifier::rz}});
  const auto has_step = [](const ptx::Instruction& instruction) {
    return std::ranges::count(instruction.operands, long_division_step, &ptx::Operand::bits) > 0;
  };
  return std::find(last_step, opcodes.end(), truncation()) != opcodes.end() &&
         std::ranges::any_of(code.first(std::min(long_division_length, code.size())), has_step);
}

bool is_whole_power_of_two(Code code, std::size_t index) {
  for (std::size_t back = 1; back <= std::min(index, conversion_distance); ++back) {
    const ptx::Instruction& earlier = code[index - back];
    if (name_of(earlier, 0) == name_of(code[index], 1))
      return *earlier.opcode == Mnemonic{Op::cvt, {Type::f32, Type::s32}, {Modifier::rn}};
  }
  return false;
}

}  // namespace

bool is_in_exact_idiom(Code code, std::size_t index) {
  const ptx::Opcode& opcode = *code[index].opcode;
  if (!opcode.has(Modifier::approx) || opcode.type() != Type::f32) return false;
  if (!opcode.has(Modifier::ftz))
    return opcode.is(Op::div) && is_corrected_quotient(code.subspan(index));
  if (opcode.is(Op::rcp)) return is_long_division(code.subspan(index));
  return opcode.is(Op::ex2) && is_whole_power_of_two(code, index);
}

}  // namespace samebrot::audit
