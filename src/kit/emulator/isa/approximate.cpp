// The .approx instructions and div.full, whose models are a layer of their own.
#include "approx/instruction.hpp"
#include "approx/models.hpp"
#include "isa/each_lane.hpp"
#include "isa/opcode.hpp"

namespace samebrot::isa {
namespace {

#define SAMEBROT_OPCODE(opcode, ...) opcode,
constexpr std::string_view opcodes[] = {SAMEBROT_APPROX_INSTRUCTIONS(SAMEBROT_OPCODE)};
#undef SAMEBROT_OPCODE

using Model = decltype(approx::Instruction::evaluate);

// A detail is too small for a pointer, so it is an index into these.
const std::array<Model, std::size(opcodes)>& models() {
  static const auto all = [] {
    std::array<Model, std::size(opcodes)> found{};
    std::ranges::transform(opcodes, found.begin(), [](std::string_view opcode) {
      return approx::find_instruction(opcode)->evaluate;
    });
    return found;
  }();
  return all;
}

Bits of_two(std::uint32_t model, Bits a, Bits b) { return models()[model](a, b); }
Bits of_one(std::uint32_t model, Bits a) { return of_two(model, a, 0); }

}  // namespace

std::optional<Operation> decode_approximation(Opcode& opcode) {
  const std::optional<approx::Instruction> found = approx::find_instruction(opcode.text());
  if (!found) return {};
  opcode.form.op = Op::approximate;
  opcode.take_one_of({"approx", "full"});
  opcode.take("ftz");
  Kernel kernel = each_lane_with<std::uint32_t, of_one, Narrow, Narrow>;
  if (found->bits == 64) kernel = each_lane_with<std::uint32_t, of_one, Wide, Wide>;
  if (found->sources == 2) kernel = each_lane_with<std::uint32_t, of_two, Narrow, Narrow, Narrow>;
  Operation operation = opcode.uniform(kernel, found->sources);
  operation.detail =
      static_cast<std::uint32_t>(std::ranges::find(models(), found->evaluate) - models().begin());
  return operation;
}

}  // namespace samebrot::isa
