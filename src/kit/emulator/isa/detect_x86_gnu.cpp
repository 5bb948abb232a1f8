#include "isa/vector_sets.hpp"

namespace samebrot::isa {

const VectorSet& best_vector_set() {
  __builtin_cpu_init();  // A program's constructors may launch kernels.
  const bool has_avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma");
  return has_avx2 ? avx2_set : baseline_set;
}

}  // namespace samebrot::isa
