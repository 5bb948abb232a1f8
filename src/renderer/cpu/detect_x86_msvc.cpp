// x86 features by xsimd, for Microsoft's runtime, which lacks __builtin_cpu_supports.
#include <xsimd/xsimd.hpp>

#include "cpu/sampler.hpp"

namespace samebrot::cpu {

std::vector<InstructionSet> vector_instruction_sets() {
  const auto cpu = xsimd::available_architectures();
  std::vector<InstructionSet> sets;
  // /arch:AVX512 also allows BW and VL, which every CPU with BW has.
  if (cpu.avx512dq != 0 && cpu.avx512bw != 0) sets.push_back({"avx512", sample_avx512});
  if (cpu.fma3_avx2 != 0) sets.push_back({"avx2", sample_avx2});
  return sets;
}

}  // namespace samebrot::cpu
