// x86 features by the GCC and clang builtin, which also asks whether the system saves the wide
// registers. xsimd 8 does not.
#include "cpu/sampler.hpp"

namespace samebrot::cpu {

std::vector<InstructionSet> vector_instruction_sets() {
  std::vector<InstructionSet> sets;
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) return sets;
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd") &&
      __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw")) {
    sets.push_back({"avx512", sample_avx512});
  }
  sets.push_back({"avx2", sample_avx2});
  return sets;
}

}  // namespace samebrot::cpu
