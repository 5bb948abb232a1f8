// Other processors iterate without vectors.
#include "cpu/sampler.hpp"

namespace samebrot::cpu {

std::vector<InstructionSet> vector_instruction_sets() { return {}; }

}  // namespace samebrot::cpu
