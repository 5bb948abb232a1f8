// Thrust, CUB and cooperative groups.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/unique.h>

#include <algorithm>
#include <array>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <random>

#include "checks.hpp"

namespace {

namespace groups = cooperative_groups;
using Values = std::vector<unsigned>;

/// Enough for several tiles, so that blocks must look back at one another.
Values random_values() {
  std::mt19937 random(1);
  Values values(30000);
  for (unsigned& value : values) value = static_cast<unsigned>(random());
  return values;
}

struct Padded {
  char flags;
  double sum;
};

struct Join {
  __device__ Padded operator()(Padded a, Padded b) const {
    a.flags = static_cast<char>(a.flags ^ b.flags);
    a.sum += b.sum;
    return a;
  }
};

__global__ void count_tiles(unsigned* count, unsigned* turns) {
  const auto tile = groups::tiled_partition<32>(groups::this_thread_block());
  turns[threadIdx.x] = groups::invoke_one_broadcast(tile, [=] { return atomicAdd(count, 1); });
}

__global__ void sum_ranks(unsigned* sums) {
  const groups::grid_group grid = groups::this_grid();
  const auto tile = groups::tiled_partition<16>(groups::this_thread_block());
  const auto rank = static_cast<unsigned>(grid.thread_rank());
  const unsigned sum = groups::reduce(tile, rank, groups::plus<unsigned>());
  if (tile.thread_rank() == 0) atomicAdd(sums, sum);
  grid.sync();
  if (threadIdx.x == 0) sums[1 + blockIdx.x] = sums[0];
}

}  // namespace

TEST_CASE("Thrust sorts and reduces") {
  Values values = random_values();
  thrust::device_vector<unsigned> device(values.begin(), values.end());
  CHECK(thrust::reduce(device.begin(), device.end()) == std::reduce(values.begin(), values.end()));
  thrust::sort(device.begin(), device.end());
  std::sort(values.begin(), values.end());
  CHECK(fetch(device.data().get(), device.size()) == values);
}

TEST_CASE("Thrust compacts in place, and intersects") {
  Values values(30001);
  for (unsigned index = 0; index < values.size(); ++index) values[index] = index / 3;
  thrust::device_vector<unsigned> device(values.begin(), values.end()), common(777);
  REQUIRE(thrust::unique(device.begin(), device.end()) == device.begin() + 10001);
  const auto first = device.begin();
  thrust::set_intersection(first, first + 9001, first + 5, first + 782, common.begin());
  values.resize(777);
  std::iota(values.begin(), values.end(), 5);
  CHECK(fetch(common.data().get(), common.size()) == values);
}

TEST_CASE("CUB scans") {
  Values values = random_values();
  thrust::device_vector<unsigned> device(values.begin(), values.end());
  unsigned* data = device.data().get();
  const int count = static_cast<int>(values.size());
  std::size_t bytes = 0;
  OK(cub::DeviceScan::InclusiveSum(nullptr, bytes, data, data, count));
  OK(cub::DeviceScan::InclusiveSum(zeros<char>(bytes), bytes, data, data, count));
  std::partial_sum(values.begin(), values.end(), values.begin());
  CHECK(fetch(data, values.size()) == values);
}

TEST_CASE("CUB scans a struct with padding, and finds runs, with no hazard") {
  constexpr int count = 30000;
  const thrust::device_vector<Padded> given(count, Padded{1, 2});
  Padded* const sums = zeros<Padded>(count);
  std::size_t bytes = 1 << 20;
  OK(cub::DeviceScan::InclusiveScan(zeros<char>(bytes), bytes, given.data().get(), sums, Join(),
                                    count));
  CHECK(fetch(sums, count).back().sum == 2 * count);

  Values values(count);
  for (unsigned index = 0; index < count; ++index) values[index] = index / 3;
  const thrust::device_vector<unsigned> device(values.begin(), values.end());
  int* const runs = zeros<int>(1);
  OK(cub::DeviceRunLengthEncode::NonTrivialRuns(zeros<char>(bytes), bytes, device.data().get(),
                                                zeros<int>(count), zeros<int>(count), runs, count));
  CHECK(fetch(runs, 1)[0] == count / 3);
}

TEST_CASE("one thread of each tile makes a call for all") {
  unsigned* const count = zeros<unsigned>(1);
  count_tiles<<<1, 128>>>(count, zeros<unsigned>(128));
  CHECK(fetch(count, 1)[0] == 4);
}

TEST_CASE("cooperative groups reduce over tiles, and wait for the grid") {
  unsigned* sums = zeros<unsigned>(4);
  std::array<void*, 1> arguments{static_cast<void*>(&sums)};
  OK(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(sum_ranks), 3, 64, arguments.data()));
  CHECK(fetch(sums, 4) == Values(4, 191 * 192 / 2));
}
