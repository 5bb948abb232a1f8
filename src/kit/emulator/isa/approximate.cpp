// The .approx instructions and div.full, whose models are a layer of their own.
#include "approx/instruction.hpp"
#include "isa/each_lane.hpp"
#include "isa/families.hpp"
#include "isa/scalar_kernels.hpp"

namespace samebrot::isa {
namespace {

using Model = decltype(approx::Instruction::evaluate);

Bits of_two(Model model, Bits a, Bits b) { return model(a, b); }
Bits of_one(Model model, Bits a) { return model(a, 0); }

}  // namespace

void run_model(std::byte* base, const Offsets& offsets, Mask active, Detail detail, bool divides) {
  (divides ? each_lane_with<Model, of_two, Narrow, Narrow, Narrow>
           : each_lane_with<Model, of_one, Narrow, Narrow>)(base, offsets, active, detail);
}

void choose_approximation(const ptx::Opcode& opcode, Operation& operation) {
  const approx::Instruction found = approx::find_instruction(opcode).value();
  operation.run = found.sources == 2 ? each_lane_with<Model, of_two, Narrow, Narrow, Narrow>
                  : found.bits == 64 ? each_lane_with<Model, of_one, Wide, Wide>
                                     : each_lane_with<Model, of_one, Narrow, Narrow>;
  operation.detail = std::bit_cast<Detail>(found.evaluate);
}

}  // namespace samebrot::isa
