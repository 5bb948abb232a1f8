// The sum of an array in a GPU's memory. It uses only integers, and its speed hardly depends on the
// values: each block adds pieces to 32-bit bins in shared memory, where such atomics are native.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <mutex>

#include "samebrot/sum/array.hpp"

namespace samebrot {
namespace detail {

inline constexpr unsigned sum_block_size = 512;
/// How many values a thread loads before it adds them, to keep the memory busy.
inline constexpr unsigned sum_batch = 8;
inline constexpr unsigned sum_tile = sum_block_size * sum_batch;
/// Each lane of a warp has bins of its own, in a bank of its own.
inline constexpr unsigned sum_lanes = 32;

/// Returns the kinds of the terms.
template <class Real, unsigned count>
__device__ __forceinline__ std::uint32_t add_to_bins(std::int32_t* lane_bins, const Real* values) {
  Term<Real> terms[count];
#pragma unroll
  for (unsigned index = 0; index < count; ++index) {
    terms[index] = Term<Real>::of(values[std::size_t{index} * sum_block_size]);
  }
  unsigned largest = 0;
#pragma unroll
  for (const Term<Real> term : terms) {
    largest = term.exponent() > largest ? term.exponent() : largest;
    SumBins<Real>::template cut<sum_lanes>(
        term, lane_bins, [](std::int32_t* bin, std::int32_t piece) { atomicAdd(bin, piece); });
  }
  if (largest != 0 && largest != Term<Real>::infinite_exponent) {
    return TermKinds::any | TermKinds::not_negative_zero;
  }
  std::uint32_t kinds = 0;
#pragma unroll
  for (const Term<Real> term : terms) kinds |= term.kinds();
  return kinds;
}

/// Each block takes `share` values, a multiple of sum_tile.
template <class Real>
__global__ void __launch_bounds__(sum_block_size)
    add_array_kernel(Sum<Real>* total, const Real* __restrict__ values, std::size_t count,
                     unsigned share) {
  using Bins = SumBins<Real>;
  static_assert(Bins::count <= sum_block_size);
  __shared__ std::int32_t bins[Bins::count * sum_lanes];
  __shared__ std::uint32_t block_kinds;
  const unsigned thread = threadIdx.x;
  for (unsigned index = thread; index < Bins::count * sum_lanes; index += sum_block_size) {
    bins[index] = 0;
  }
  if (thread == 0) block_kinds = 0;
  __syncthreads();

  const std::size_t start = std::size_t{blockIdx.x} * share;
  const unsigned size = count - start < share ? static_cast<unsigned>(count - start) : share;
  std::int32_t* const lane_bins = bins + thread % sum_lanes;
  std::uint32_t kinds = 0;
  unsigned next = thread;
#pragma unroll 1
  for (; next < size - size % sum_tile; next += sum_tile) {
    kinds |= add_to_bins<Real, sum_batch>(lane_bins, values + start + next);
  }
#pragma unroll 1
  for (; next < size; next += sum_block_size) {
    kinds |= add_to_bins<Real, 1>(lane_bins, values + start + next);
  }
  atomicOr(&block_kinds, kinds);
  __syncthreads();

  if (const unsigned bin = thread; bin < Bins::count) {
    std::int64_t subtotal = 0;
#pragma unroll 4
    for (unsigned lane = 0; lane < sum_lanes; ++lane) {
      subtotal += bins[bin * sum_lanes + (bin + lane) % sum_lanes];  // No bank conflicts.
    }
    Bins::template add_bin<AtomicUpdate>(*total, bin, subtotal);
  }
  if (thread == 0) Bins::template add_kinds<AtomicUpdate>(*total, block_kinds);
}

/// Saves sum_on_device() an allocation, which can take longer than the sum.
template <class Real>
static __device__ Sum<Real> scratch_sum;

}  // namespace detail

/// Queues on `stream` the adding of up to 2^43 values to `*total`. Both are in the GPU's memory.
template <class Real>
cudaError_t add_on_device(Sum<Real>* total, const Real* values, std::size_t count,
                          cudaStream_t stream = nullptr) {
  if (count == 0) return cudaSuccess;
  if (total == nullptr || values == nullptr || count > std::uint64_t{1} << 43) {
    return cudaErrorInvalidValue;
  }
  // Enough blocks to fill any GPU, and never more values in one than its bins can take.
  constexpr std::size_t enough_blocks = 1024;
  constexpr std::size_t most = detail::SumBins<Real>::terms_per_32_bit_bin * detail::sum_lanes;
  const std::size_t wanted = (count / (enough_blocks * detail::sum_tile) + 1) * detail::sum_tile;
  auto share = static_cast<unsigned>(wanted < most ? wanted : most);
  const auto blocks = static_cast<unsigned>((count + share - 1) / share);
  // Unlike <<<>>>, this returns its own error, and leaves an earlier one for the caller to find.
  void* arguments[] = {static_cast<void*>(&total), static_cast<void*>(&values), &count, &share};
  return cudaLaunchKernel(reinterpret_cast<const void*>(detail::add_array_kernel<Real>), blocks,
                          detail::sum_block_size, arguments, 0, stream);
}

/// Waits for `stream`, and sets `result` to the exact sum, rounded once, of values in the GPU's
/// memory. Static, as each source file has a scratch_sum of its own.
template <class Real>
static cudaError_t sum_on_device(Real& result, const Real* values, std::size_t count,
                                 cudaStream_t stream = nullptr) {
  static std::mutex scratch_in_use;
  const std::lock_guard<std::mutex> lock(scratch_in_use);
  void* scratch = nullptr;
  Sum<Real> total{};
  cudaError_t status = cudaGetSymbolAddress(&scratch, detail::scratch_sum<Real>);
  if (status == cudaSuccess) status = cudaMemsetAsync(scratch, 0, sizeof total, stream);
  if (status == cudaSuccess) {
    status = add_on_device(static_cast<Sum<Real>*>(scratch), values, count, stream);
  }
  if (status == cudaSuccess) {
    status = cudaMemcpyAsync(&total, scratch, sizeof total, cudaMemcpyDeviceToHost, stream);
  }
  if (status == cudaSuccess) status = cudaStreamSynchronize(stream);
  if (status == cudaSuccess) result = total.value();
  return status;
}

}  // namespace samebrot
