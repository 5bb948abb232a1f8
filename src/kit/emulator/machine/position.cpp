#include "machine/position.hpp"

#include "ptx/toolchain_header.hpp"

namespace samebrot::machine {
namespace {

const ptx::Instruction& instruction_of(const Frame& frame, const Step& step) {
  static const ptx::Instruction end_of_function;
  const std::vector<ptx::Instruction>& instructions = frame.routine->function->instructions;
  return step.instruction < instructions.size() ? instructions[step.instruction] : end_of_function;
}

}  // namespace

std::string position_of(const ptx::Module& module, const ptx::Instruction& instruction) {
  const std::vector<ptx::SourcePosition> positions = module.lines.resolve();
  const ptx::SourcePosition& position = positions[instruction.frame];
  if (position.line != 0) return position.file + ":" + std::to_string(position.line);
  const char* advice =
      positions.size() > 1
          ? ""
          : " (for source lines, build with nvcc -lineinfo or clang -gline-tables-only)";
  return "line " + std::to_string(instruction.ptx_line) + " of the PTX" + advice;
}

std::string position_of(const Frame& frame, const Step& step) {
  const Step* at = &step;
  for (const Frame* in = &frame; in != nullptr; at = in->call, in = in->caller) {
    const ptx::Module& module = *in->routine->module;
    const ptx::Instruction& instruction = instruction_of(*in, *at);
    const ptx::SourcePosition position = module.lines.resolve()[instruction.frame];
    if (position.line != 0 && !ptx::is_toolchain_header(position.file, position.file)) {
      return position_of(module, instruction);
    }
  }
  return position_of(*frame.routine->module, instruction_of(frame, step));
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
