// Microsoft's runtime lacks __builtin_cpu_supports.
#include <xsimd/xsimd.hpp>

#include "isa/vector_sets.hpp"

namespace samebrot::isa {

const VectorSet& best_vector_set() {
  return xsimd::available_architectures().fma3_avx2 != 0 ? avx2_set : baseline_set;
}

}  // namespace samebrot::isa
