// Iterates a list of samples on one thread. Each instruction set has its own build of the same
// templates, in a file compiled for it.
#pragma once

#include <atomic>
#include <cstddef>
#include <string_view>
#include <vector>

#include "fractal/iterator.hpp"

namespace samebrot::cpu {

/// Plain pointers, so that a file built for a wide instruction set shares no library code that
/// the linker could hand to the others.
struct SampleList {
  const fractal::Position* positions;
  fractal::Escape* escapes;
  std::size_t size;
  /// When it turns true, the rest of the list is left undone.
  const std::atomic<bool>* stop;
};

using Sampler = void (*)(const fractal::Iterator&, const SampleList&);

struct InstructionSet {
  std::string_view name;
  Sampler sampler;
};

void sample_scalar(const fractal::Iterator& iterator, const SampleList& list);
void sample_avx2(const fractal::Iterator& iterator, const SampleList& list);
void sample_avx512(const fractal::Iterator& iterator, const SampleList& list);
void sample_neon(const fractal::Iterator& iterator, const SampleList& list);

/// The vector instruction sets that this CPU runs, widest first. All have a fused multiply-add.
std::vector<InstructionSet> vector_instruction_sets();

/// Finishes one sample without vectors.
template <class Method>
SAMEBROT_INLINE void finish(const Method& method, typename Method::State state,
                            const SampleList& list, std::size_t index) {
  constexpr std::uint32_t rounds_between_looks = 1024;
  using Lanes = fractal::OneLane<typename Method::Real>;
  while (!method.template advance<Lanes>(state, rounds_between_looks, list.escapes[index]) &&
         !list.stop->load(std::memory_order_relaxed)) {
  }
}

template <class Method>
SAMEBROT_INLINE void finish_alone(const Method& method, const SampleList& list, std::size_t index) {
  finish(method, method.start(list.positions[index]), list, index);
}

}  // namespace samebrot::cpu
