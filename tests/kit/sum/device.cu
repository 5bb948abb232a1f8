#include "../math/launch.cuh"
#include "device.hpp"
#include "samebrot/sum.hpp"

namespace samebrot::sum_test {
namespace {

using math_test::require_success;
using math_test::upload;

template <class Real>
__global__ void add_each(Sum<Real>* total, const Real* terms, unsigned count) {
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += stride) {
    total->atomic_add(terms[index]);
  }
}

template <class Real>
__global__ void add_and_merge(Sum<Real>* total, const Real* terms, unsigned count) {
  __shared__ Sum<Real> of_block;
  if (threadIdx.x == 0) of_block = {};
  __syncthreads();
  Sum<Real> of_thread{};
  const unsigned stride = gridDim.x * blockDim.x;
  for (unsigned index = blockIdx.x * blockDim.x + threadIdx.x; index < count; index += stride) {
    if (index % 3 == 0) of_block.atomic_add(terms[index]);
    if (index % 3 == 1) of_thread.add(terms[index]);
    if (index % 3 == 2) add_array(of_thread, terms + index, 1);
  }
  of_block.atomic_add(of_thread);
  __syncthreads();
  if (threadIdx.x == 0) total->atomic_add(of_block);
}

template <class Real>
__global__ void round_sum(Real* result, const Sum<Real>* total) {
  *result = total->value();
}

template <class Real, class Kernel>
Real launch(Kernel kernel, const std::vector<Real>& terms, unsigned blocks, unsigned threads) {
  const auto total = upload(std::vector<Sum<Real>>(1));
  const auto result = upload(std::vector<Real>(1));
  const auto values = upload(terms);
  kernel<<<blocks, threads>>>(total.get(), values.get(), static_cast<unsigned>(terms.size()));
  round_sum<<<1, 1>>>(result.get(), total.get());
  require_success(cudaGetLastError());
  Real value = 0;
  require_success(cudaMemcpy(&value, result.get(), sizeof value, cudaMemcpyDeviceToHost));
  return value;
}

}  // namespace

bool has_gpu() {
  int count = 0;
  return cudaGetDeviceCount(&count) == cudaSuccess && count > 0;
}

template <class Real>
Real OnDevice<Real>::whole_array(const std::vector<Real>& terms, std::size_t offset) {
  std::vector<Real> padded(offset, 1);
  padded.insert(padded.end(), terms.begin(), terms.end());
  padded.push_back(1);
  const auto values = upload(padded);
  Real result = 0;
  require_success(sum_on_device(result, values.get() + offset, terms.size()));
  return result;
}

template <class Real>
Real OnDevice<Real>::global_atomics(const std::vector<Real>& terms, unsigned blocks,
                                    unsigned threads) {
  return launch(add_each<Real>, terms, blocks, threads);
}

template <class Real>
Real OnDevice<Real>::merged(const std::vector<Real>& terms, unsigned blocks, unsigned threads) {
  return launch(add_and_merge<Real>, terms, blocks, threads);
}

template struct OnDevice<float>;
template struct OnDevice<double>;

}  // namespace samebrot::sum_test
