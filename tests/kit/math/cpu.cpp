// Instantiates every function for the instruction set that this file is compiled for.
#include "cpu.hpp"

namespace samebrot::math_test {

CpuFunction SAMEBROT_MATH_ENTRY(Overload overload) {
  return with_overload<Ours>(overload,
                             [](auto callee) -> CpuFunction { return evaluate<decltype(callee)>; });
}

}  // namespace samebrot::math_test
