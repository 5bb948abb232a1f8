// Compiled for AVX2 with FMA.
#include "isa/vector_kernels.hpp"
#include "isa/vector_sets.hpp"

namespace samebrot::isa {
namespace {

struct Avx2 {
  template <class Real>
  static Real fma(Real a, Real b, Real c) {
    return std::fma(a, b, c);
  }
};

}  // namespace

Kernel avx2_kernel(Form form) { return vector_kernel<Avx2>(form); }

}  // namespace samebrot::isa
