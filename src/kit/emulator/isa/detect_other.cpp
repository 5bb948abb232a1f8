// Only x86-64 has a second set. AArch64's baseline includes NEON and FMA.
#include "isa/vector_sets.hpp"

namespace samebrot::isa {

const VectorSet& best_vector_set() { return baseline_set; }

}  // namespace samebrot::isa
