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

  template <class Real, bool is_shaded>
  void operator()(const fractal::Perturbed<Real, is_shaded>& method) const {
    PerturbedPool<Real, is_shaded, Isa>(method, list).run();
  }
};

}  // namespace samebrot::cpu
