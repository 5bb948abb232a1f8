#include "render/probe.hpp"

namespace samebrot {
namespace {

using fractal::Direct;
using fractal::Escape;
using fractal::OneLane;
using fractal::Perturbed;

/// A Fibonacci lattice: even cover, and no two samples in a row or a column.
constexpr unsigned kSamples = 89;
constexpr unsigned kLatticeStride = 55;

/// Each returns the seconds that a CPU thread would spend on the work done.
template <class Real, bool kShaded>
double iterate(const Direct<Real, kShaded>& direct, fractal::Place place, Escape& escape) {
  constexpr std::uint32_t kMostSteps = 65536;
  auto state = direct.start(place);
  direct.template advance<OneLane<Real>>(
      state, kMostSteps / (fractal::kRoundBatches * fractal::kBatchSteps), escape);
  return static_cast<double>(state.count) * (kShaded ? 3e-9 : 0.2e-9);
}

template <class Real, bool kShaded>
double iterate(const Perturbed<Real, kShaded>& perturbed, fractal::Place place, Escape& escape) {
  constexpr std::uint32_t kMostTurns = 32768;
  auto state = perturbed.start(place);
  perturbed.template advance<OneLane<Real>, 1>(state, kMostTurns, escape);
  return state.watch.looks * (kShaded ? 15e-9 : 3e-9);
}

}  // namespace

Probe probe_view(const fractal::Iterator& iterator, fractal::Grid grid, const Monitor& monitor) {
  constexpr double kColoringSeconds = 40e-9;
  Probe probe{{}, kColoringSeconds};
  for (unsigned sample = 0; sample < kSamples; ++sample) {
    monitor.throw_if_cancelled();
    const auto across = [](unsigned cell) { return (cell + 0.25) / kSamples - 0.5; };
    const fractal::Place place{across(sample) * grid.columns,
                               across(sample * kLatticeStride % kSamples) * grid.rows};
    Escape escape{};
    probe.seconds_per_sample +=
        std::visit([&](const auto& method) { return iterate(method, place, escape); }, iterator) /
        kSamples;
    if (escape.count != 0) probe.escapes.push_back(escape);
  }
  return probe;
}

}  // namespace samebrot
