// Every AArch64 CPU has NEON.
#include "cpu/sampler.hpp"

namespace samebrot::cpu {

std::vector<InstructionSet> vector_instruction_sets() { return {{"neon", sample_neon}}; }

}  // namespace samebrot::cpu
