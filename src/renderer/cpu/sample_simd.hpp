// The sampler of any vector instruction set.
#pragma once

#include "cpu/direct_pool.hpp"
#include "cpu/perturbed_pool.hpp"

namespace samebrot::cpu {

template <class Isa>
struct SimdSampler {
  const SampleList& list;

  template <class Real, bool is_shaded>
  void operator()(const fractal::Direct<Real, is_shaded>& method) const {
    DirectPool<Real, is_shaded, Isa>(method, list).run();
  }

  template <class Real>
  void operator()(const fractal::Perturbed<Real, false>& method) const {
    PerturbedPool<Real, Isa>(method, list).run();
  }

  /// Slopes are not kept in vectors, but gain from this file's inline fma.
  template <class Method>
    requires Method::is_shaded
  void operator()(const Method& method) const {
    for (std::size_t index = 0; index < list.size && !*list.stop; ++index) {
      finish_alone(method, list, index);
    }
  }
};

}  // namespace samebrot::cpu
