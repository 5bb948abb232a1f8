// The renderer's kernels: one thread a sample, round the templates that the CPU runs too.
#include <algorithm>

#include "cuda/kernels.hpp"
#include "samebrot/compat/occupancy.hpp"
#include "warp_advance.cuh"

namespace samebrot::cuda {

/// A block starts a square of samples, and a warp half of it: near samples take alike counts.
constexpr std::uint32_t block_side = Strip::row_multiple;
constexpr std::uint32_t block_threads = block_side * block_side;
constexpr std::uint32_t plain_threads = 256;

inline std::uint32_t blocks_for(std::uint32_t items, std::uint32_t per_block) {
  return (items + per_block - 1) / per_block;
}

/// The blocks that should fit on a multiprocessor, which bounds their registers. Direct iteration
/// needs few, and keeps the FP64 units busier with every warp that the chip can hold.
template <class Method>
constexpr int resident_blocks = 1;
template <class Real>
constexpr int resident_blocks<fractal::Direct<Real, false>> =
    SAMEBROT_RESIDENT_THREADS / block_threads;
/// That allows 56 registers; with 48, clang's spills cost more than the extra warps gain.
template <class Real>
constexpr int resident_blocks<fractal::Perturbed<Real, false>> =
    std::min(1152, SAMEBROT_RESIDENT_THREADS) / block_threads;

template <class Method>
__global__ void __launch_bounds__(block_threads, resident_blocks<Method>)
    iterate(const Method method, const Pass pass) {
  auto* const states = static_cast<typename Method::State*>(pass.states);
  typename Method::State state;
  std::uint32_t sample = 0;
  if (pass.waiting == nullptr) {
    const std::uint32_t column = blockIdx.x * block_side + threadIdx.x % block_side;
    const std::uint32_t down = blockIdx.y * block_side + threadIdx.x / block_side;
    if (column >= pass.tile.columns || down >= pass.strip.rows) return;
    const std::uint32_t row = pass.strip.first_row + down;
    sample = row * pass.tile.columns + column;
    state = method.start(
        pass.grid.position(pass.tile.first_column + column, pass.tile.first_row + row));
  } else {
    const std::uint32_t slot = blockIdx.x * block_threads + threadIdx.x;
    if (slot >= pass.waiting_count) return;
    sample = pass.waiting[slot];
    state = states[sample];
  }

  fractal::Escape escape;
  if (advance_in_warp(method, pass, state, escape)) {
    const fractal::Light light = pass.coloring.light(escape);
    if (pass.rgb != nullptr) {
      pass.coloring.encode(light, pass.rgb + std::size_t{3} * sample);
    } else {
      pass.lights[sample] = light;
    }
    if (pass.counts != nullptr) pass.counts[sample] = escape.count;
  } else {
    states[sample] = state;
    pass.unfinished[atomicAdd(pass.unfinished_count, 1U)] = sample;
  }
}

template <class Real>
__global__ void find_clearances(const fractal::ClearanceRule<Real> rule, std::uint32_t first,
                                std::uint32_t end, Clearances* found) {
  const std::uint32_t index = first + blockIdx.x * plain_threads + threadIdx.x;
  if (index >= end) return;
  found[index] = {rule.at(index, Clearances::far_steps), rule.at(index, Clearances::near_steps)};
}

__global__ void resolve_pixels(const Resolve job) {
  const std::uint32_t pixel = blockIdx.x * plain_threads + threadIdx.x;
  if (pixel >= job.width * job.height) return;
  const std::uint32_t columns = job.width * job.samples;
  const std::uint32_t corner = (pixel / job.width * columns + pixel % job.width) * job.samples;
  fractal::LightSum sum;
  for (std::uint32_t down = 0; down < job.samples; ++down) {
    for (std::uint32_t across = 0; across < job.samples; ++across) {
      sum.add(job.lights[corner + down * columns + across]);
    }
  }
  job.coloring.encode(sum.mean(job.samples * job.samples), job.rgb + std::size_t{3} * pixel);
}

template <class Method>
cudaError_t load_iterate(const Method& /*method*/) {
  cudaFuncAttributes attributes;
  if constexpr (uses_clearances<Method>) {
    const cudaError_t error =
        cudaFuncGetAttributes(&attributes, find_clearances<typename Method::Real>);
    if (error != cudaSuccess) return error;
  }
  return cudaFuncGetAttributes(&attributes, iterate<Method>);
}

template <class Method>
cudaError_t launch_iterate(const Method& method, const Pass& pass, cudaStream_t stream) {
  const dim3 blocks = pass.waiting == nullptr ? dim3(blocks_for(pass.tile.columns, block_side),
                                                     blocks_for(pass.strip.rows, block_side))
                                              : dim3(blocks_for(pass.waiting_count, block_threads));
  iterate<<<blocks, block_threads, 0, stream>>>(method, pass);
  return cudaGetLastError();
}

cudaError_t load_kernels(const fractal::Iterator& iterator) {
  cudaFuncAttributes attributes;
  const cudaError_t error = cudaFuncGetAttributes(&attributes, resolve_pixels);
  if (error != cudaSuccess) return error;
  return std::visit([](const auto& method) { return load_iterate(method); }, iterator);
}

cudaError_t launch(const fractal::Iterator& iterator, const Pass& pass, cudaStream_t stream) {
  return std::visit([&](const auto& method) { return launch_iterate(method, pass, stream); },
                    iterator);
}

template <class Real>
cudaError_t launch(const fractal::ClearanceRule<Real>& rule, std::uint32_t points,
                   Clearances* found) {
  // A twentieth of a second on a small GeForce.
  constexpr std::uint32_t points_per_launch = 1U << 20;
  for (std::uint32_t first = 0; first < points; first += points_per_launch) {
    const std::uint32_t count = fractal::smaller(points - first, points_per_launch);
    const std::uint32_t blocks = blocks_for(count, plain_threads);
    find_clearances<<<blocks, plain_threads>>>(rule, first, first + count, found);
  }
  return cudaGetLastError();
}

template cudaError_t launch(const fractal::ClearanceRule<double>&, std::uint32_t, Clearances*);
template cudaError_t launch(const fractal::ClearanceRule<float>&, std::uint32_t, Clearances*);

cudaError_t launch(const Resolve& resolve) {
  const std::uint32_t blocks = blocks_for(resolve.width * resolve.height, plain_threads);
  resolve_pixels<<<blocks, plain_threads>>>(resolve);
  return cudaGetLastError();
}

}  // namespace samebrot::cuda
