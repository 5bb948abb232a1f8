// Compiled for AVX2 with FMA.
#include "isa/vector_approx.hpp"
#include "isa/vector_blocks.hpp"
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

const VectorSet avx2_set{vector_kernel<Avx2>, approximate_kernel, add_blocks};

}  // namespace samebrot::isa
