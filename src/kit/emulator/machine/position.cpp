#include "machine/position.hpp"

#include <algorithm>

#include "ptx/toolchain_header.hpp"

namespace samebrot::machine {
namespace {

bool is_users(const ptx::SourcePosition& position) {
  return position.line != 0 && !ptx::is_toolchain_header(position.file, position.file);
}

// In a program, clang's PTX does not say where a function of CUDA's headers was inlined.
ptx::SourcePosition users_line_before(Positions& positions, const Routine& routine,
                                      std::size_t index) {
  while (index-- > 0) {
    ptx::SourcePosition position = positions.of(routine, index);
    if (is_users(position)) return position;
  }
  return {};
}

std::string text_of(Positions& positions, const ptx::SourcePosition& position,
                    const Routine& routine, std::size_t index) {
  if (position.line == 0) {
    const std::vector<ptx::Instruction>& instructions = routine.function->instructions;
    return "line " +
           std::to_string(index < instructions.size() ? instructions[index].ptx_line : 0) +
           " of the PTX";
  }
  const auto text = [](const ptx::SourcePosition& at) {
    return at.file + ":" + std::to_string(at.line);
  };
  const auto before =
      is_users(position) ? ptx::SourcePosition() : users_line_before(positions, routine, index);
  return text(position) + (before.line == 0 ? "" : " (inlined after " + text(before) + ")");
}

}  // namespace

const ptx::Instruction& instruction_of(const Frame& frame, const Step& step) {
  static const auto& end_of_function = *new ptx::Instruction();
  const std::vector<ptx::Instruction>& instructions = frame.routine->function->instructions;
  return step.instruction < instructions.size() ? instructions[step.instruction] : end_of_function;
}

ptx::SourcePosition Positions::of(const Routine& routine, std::size_t instruction) {
  const auto [entry, is_new] = resolved_.try_emplace(routine.module);
  if (is_new) entry->second = routine.module->lines.resolve();
  const std::vector<ptx::Instruction>& instructions = routine.function->instructions;
  for (std::size_t index = std::min(instruction + 1, instructions.size()); index-- > 0;) {
    const ptx::SourcePosition& position = entry->second[instructions[index].frame];
    if (position.line != 0 || !guesses_) return position;
  }
  return {};
}

CallChain chain_of(const Frame& frame, const Step& step) {
  CallChain chain;
  const Step* at = &step;
  for (const Frame* in = &frame; in != nullptr; at = in->call, in = in->caller)
    chain.emplace_back(in->routine, std::size_t{at->instruction});
  return chain;
}

ptx::SourcePosition users_position(Positions& positions, const CallChain& chain) {
  for (const auto& [routine, instruction] : chain) {
    ptx::SourcePosition position = positions.of(*routine, instruction);
    if (is_users(position)) return position;
  }
  return positions.of(*chain.front().first, chain.front().second);
}

ptx::SourcePosition nearest_users_position(Positions& positions, const CallChain& chain) {
  ptx::SourcePosition position = users_position(positions, chain);
  if (position.line == 0 || is_users(position)) return position;
  const ptx::SourcePosition before =
      users_line_before(positions, *chain.front().first, chain.front().second);
  return before.line == 0 ? position : before;
}

std::string position_of(Positions& positions, const CallChain& chain) {
  const auto& [routine, instruction] = chain.front();
  return text_of(positions, users_position(positions, chain), *routine, instruction);
}

namespace {

std::string advised_position(const CallChain& chain) {
  Positions positions;
  const bool has_line = users_position(positions, chain).line != 0;
  return position_of(positions, chain) +
         (has_line ? "" : " (" + std::string(advice_on_lines) + ")");
}

}  // namespace

std::string position_of(const Routine& routine, const ptx::Instruction& instruction) {
  const auto index = static_cast<std::size_t>(&instruction - routine.function->instructions.data());
  return advised_position({{&routine, index}});
}

std::string position_of(const Frame& frame, const Step& step) {
  return advised_position(chain_of(frame, step));
}

std::string extent_text(const Extent& extent) {
  return "(" + std::to_string(extent[0]) + ", " + std::to_string(extent[1]) + ", " +
         std::to_string(extent[2]) + ")";
}

std::string name_thread(const Warp& warp, unsigned lane) {
  const auto& index = warp.thread_index;
  return "thread " + extent_text({index[0][lane], index[1][lane], index[2][lane]});
}

}  // namespace samebrot::machine
