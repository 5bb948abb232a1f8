// The kernels as plain functions, so that only kernels.cu needs a CUDA compiler.
#pragma once

#include <cuda_runtime_api.h>

#include "fractal/clearance.hpp"
#include "fractal/color.hpp"
#include "fractal/iterator.hpp"

namespace samebrot::cuda {

/// A rectangle of samples. Device arrays hold its rows without padding.
struct Tile {
  /// Within CUDA's limit on a grid's height.
  static constexpr std::uint32_t most_rows = 1U << 18;

  std::uint32_t first_column, first_row, columns, rows;
};

/// Some of a tile's rows, counted from its top.
struct Strip {
  /// A strip of any other height leaves some threads of its last blocks idle.
  static constexpr std::uint32_t row_multiple = 8;

  std::uint32_t first_row, rows;
};

/// Of one point of the orbit, aligned so that a GPU reads both in one load.
struct alignas(16) Clearances {
  static constexpr std::uint32_t far_steps = 24, near_steps = 6;

  fractal::Clearance far_ahead, near_ahead;
};

/// With distance shading, the slope costs far more than the tests that clearances save.
template <class Method>
constexpr bool uses_clearances = false;
template <class Real>
constexpr bool uses_clearances<fractal::Perturbed<Real, false>> = true;

struct ClearanceTable {
  const Clearances* points;
  /// As in fractal::ClearanceRule.
  double least_dc;
};

/// One launch over a tile's unfinished samples. Those that it leaves unfinished are kept in
/// `states` and listed for the next, which keeps launches short and warps full.
struct Pass {
  fractal::Grid grid;
  Tile tile;
  fractal::Coloring coloring;
  ClearanceTable clearances;
  std::uint32_t rounds;
  Strip strip;
  /// The samples to resume; null in the first pass, which starts those of `strip`.
  const std::uint32_t* waiting;
  std::uint32_t waiting_count;
  std::uint32_t* unfinished;
  std::uint32_t* unfinished_count;
  /// The iterator's State, one for each sample.
  void* states;
  /// With one sample a pixel, colours go straight to `rgb`. Otherwise that is null, and they wait
  /// in `lights`.
  std::uint8_t* rgb;
  fractal::Light* lights;
  /// May be null.
  std::uint64_t* counts;
};

/// Averages a finished tile's light into pixels.
struct Resolve {
  fractal::Coloring coloring;
  std::uint32_t width, height, samples;
  const fractal::Light* lights;
  std::uint8_t* rgb;
};

/// Loads the code that `iterator` will run; fails if none suits the GPU.
cudaError_t load_kernels(const fractal::Iterator& iterator);
cudaError_t launch(const fractal::Iterator& iterator, const Pass& pass, cudaStream_t stream);
template <class Real>
cudaError_t launch(const fractal::ClearanceRule<Real>& rule, std::uint32_t points,
                   Clearances* found);
cudaError_t launch(const Resolve& resolve);

}  // namespace samebrot::cuda
