#include "cuda/buffer.hpp"
#include "support/stopwatch.hpp"
#include "textbook_run.hpp"

namespace textbook {

template <class Real>
__global__ void count_pixels(View view, std::uint32_t* counts) {
  const std::uint32_t x = blockIdx.x * blockDim.x + threadIdx.x;
  const std::uint32_t y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < view.width && y < view.height) counts[y * view.width + x] = pixel_count<Real>(view, x, y);
}

Run run_on_gpu(const View& view, samebrot::Precision precision) {
  using samebrot::cuda::check;
  Run run;
  run.counts.resize(std::size_t{view.width} * view.height);
  samebrot::cuda::Buffer<std::uint32_t> counts;
  counts.reserve(run.counts.size());

  const dim3 block(16, 16);
  const dim3 grid((view.width + 15) / 16, (view.height + 15) / 16);
  samebrot::Stopwatch watch;
  if (precision == samebrot::Precision::double_precision) {
    count_pixels<double><<<grid, block>>>(view, counts.data());
  } else {
    count_pixels<float><<<grid, block>>>(view, counts.data());
  }
  check(cudaGetLastError(), "launching");
  check(cudaDeviceSynchronize(), "iterating");
  run.seconds = watch.lap();
  check(cudaMemcpy(run.counts.data(), counts.data(), std::span(run.counts).size_bytes(),
                   cudaMemcpyDeviceToHost),
        "copying counts");
  return run;
}

}  // namespace textbook
