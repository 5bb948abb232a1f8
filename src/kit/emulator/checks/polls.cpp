#include "checks/polls.hpp"

#include <algorithm>
#include <set>
#include <span>
#include <string_view>

namespace samebrot::checks {
namespace {

bool is_volatile(const ptx::Instruction& instruction, ptx::Op op) {
  return instruction.opcode->is(op) && instruction.opcode->ordering == ptx::Ordering::volatile_;
}

std::span<const ptx::Operand> parts_of(const ptx::Operand& operand) {
  return operand.items.empty() ? std::span(&operand, 1) : std::span(operand.items);
}

bool is_tested(std::span<const ptx::Instruction> from_load) {
  constexpr std::size_t farthest = 64;
  std::set<std::string_view> holders;
  const auto hold = [&](const ptx::Operand& results) {
    for (const ptx::Operand& result : parts_of(results)) holders.insert(result.name);
  };
  const auto is_held = [&](const ptx::Operand& source) {
    return std::ranges::any_of(parts_of(source), [&](const ptx::Operand& part) {
      return !part.name.empty() && holders.contains(part.name);
    });
  };
  hold(from_load.front().operands.front());
  for (const ptx::Instruction& next : from_load.first(std::min(from_load.size(), farthest))) {
    if (next.operands.empty() ||
        !std::any_of(next.operands.begin() + 1, next.operands.end(), is_held))
      continue;
    if (next.opcode->is(ptx::Op::setp, ptx::Op::set, ptx::Op::atom)) return true;
    if (!next.opcode->is(ptx::Op::st)) {
      hold(next.operands.front());
    } else if (next.opcode->space == ptx::Space::param || next.operands.front().name == "%SP") {
      return true;
    }
  }
  return false;
}

// The steps of a loop lie together, and end with its one jump back.
std::span<const machine::Step> innermost_loop(const machine::Routine& routine, std::size_t step) {
  for (std::size_t end = step; end < routine.steps.size(); ++end) {
    const machine::Step& last = routine.steps[end];
    const auto length = static_cast<std::size_t>(-last.displacement);
    if (last.kind == machine::Step::Kind::repeat && end - length <= step)
      return std::span(routine.steps).subspan(end - length, length);
  }
  return {};
}

}  // namespace

Purpose purpose_of_load(const machine::Routine& routine, std::size_t instruction) {
  const std::span instructions(routine.function->instructions);
  const auto does = [&](const machine::Step& step, ptx::Op op) {
    return step.is_main != 0 && is_volatile(instructions[step.instruction], op);
  };
  const auto stores = [&](const machine::Step& step) { return does(step, ptx::Op::st); };
  if (!is_tested(instructions.subspan(instruction))) return Purpose::data;
  // A compiler may have moved the first turn out of the loop.
  const ptx::Operand& address = instructions[instruction].operands[1];
  for (std::size_t index = 0; index < routine.steps.size(); ++index) {
    if (!does(routine.steps[index], ptx::Op::ld)) continue;
    const ptx::Operand& other = instructions[routine.steps[index].instruction].operands[1];
    if (other.name != address.name || other.bits != address.bits) continue;
    const std::span loop = innermost_loop(routine, index);
    if (!loop.empty() && std::ranges::none_of(loop, stores)) return Purpose::wait;
  }
  // A function's caller may hold the loop.
  const bool only_loads =
      !routine.function->is_kernel && std::ranges::none_of(routine.steps, stores);
  return only_loads ? Purpose::wait : Purpose::test;
}

}  // namespace samebrot::checks
