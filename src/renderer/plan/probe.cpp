#include "plan/probe.hpp"

namespace samebrot {
namespace {

using fractal::Direct;
using fractal::Escape;
using fractal::OneLane;
using fractal::Perturbed;

/// A Fibonacci lattice: even cover, and no two samples in a row or a column.
constexpr unsigned probe_samples = 89;
constexpr unsigned lattice_stride = 55;

/// Each returns the seconds that a CPU thread would spend on the work done.
template <class Real, bool is_shaded>
double iterate(const Direct<Real, is_shaded>& direct, fractal::Position position, Escape& escape) {
  constexpr std::uint32_t most_steps = 65536;
  auto state = direct.start(position);
  direct.template advance<OneLane<Real>>(
      state, most_steps / (fractal::round_batches * fractal::batch_steps), escape);
  return static_cast<double>(state.count) * (is_shaded ? 0.4e-9 : 0.2e-9);
}

template <class Real, bool is_shaded>
double iterate(const Perturbed<Real, is_shaded>& perturbed, fractal::Position position,
               Escape& escape) {
  constexpr std::uint32_t most_turns = 32768;
  auto state = perturbed.start(position);
  perturbed.template advance<OneLane<Real>, 1>(state, most_turns, escape);
  return state.watch.looks * (is_shaded ? 3e-9 : 2e-9);
}

}  // namespace

Probe probe_view(const fractal::Iterator& iterator, fractal::Grid grid, const Monitor& monitor) {
  constexpr double coloring_seconds = 40e-9;
  Probe probe{{}, coloring_seconds};
  for (unsigned sample = 0; sample < probe_samples; ++sample) {
    monitor.throw_if_cancelled();
    const auto across = [](unsigned cell) { return (cell + 0.25) / probe_samples - 0.5; };
    const fractal::Position position{across(sample) * grid.columns,
                                     across(sample * lattice_stride % probe_samples) * grid.rows};
    Escape escape{};
    probe.seconds_per_sample +=
        std::visit([&](const auto& method) { return iterate(method, position, escape); },
                   iterator) /
        probe_samples;
    if (escape.count != 0) probe.escapes.push_back(escape);
  }
  return probe;
}

}  // namespace samebrot
