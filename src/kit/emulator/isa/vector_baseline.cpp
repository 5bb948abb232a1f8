// Compiled for any processor of the architecture.
#include "isa/vector_approx.hpp"
#include "isa/vector_blocks.hpp"
#include "isa/vector_kernels.hpp"
#include "isa/vector_sets.hpp"
#include "samebrot/math/basic.hpp"

namespace samebrot::isa {
namespace {

struct Baseline {
  template <class Real>
  static Real fma(Real a, Real b, Real c) {
    return raw_fma(a, b, c);
  }
};

}  // namespace

const VectorSet baseline_set{vector_kernel<Baseline>, approximate_kernel, add_blocks};

}  // namespace samebrot::isa
