// Everyday kernels, for compare.py. `checks_benchmark NAME SCALE` runs one on SCALE times its usual
// amount of data, and prints how many bytes that is. With no argument it lists the names.
#include <cmath>
#include <cstdio>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_transform.cuh>
#include <functional>
#include <map>
#include <string>

namespace {

constexpr int threads = 256, tile = 16, usual_count = 1 << 20, rounds = 4;

__device__ int rank() { return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x); }
__device__ int column() { return rank(); }
__device__ int row() { return static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y); }

__global__ void scramble(unsigned* values, unsigned limit) {
  values[rank()] = rank() * 2654435761U / 8 % limit;
}

__global__ void saxpy(const float* x, float* y) { y[rank()] += 2 * x[rank()]; }

__global__ void brighten(unsigned char* pixels) { pixels[rank()] += 3; }

__global__ void stencil(const float* from, float* to, int side) {
  const int at = row() * side + column();
  if (row() == 0 || column() == 0 || row() == side - 1 || column() == side - 1) return;
  to[at] = from[at] + from[at - 1] + from[at + 1] + from[at - side] + from[at + side];
}

__global__ void multiply(const float* a, const float* b, float* c, int side, int depth) {
  float sum = 0;
  for (int k = 0; k < depth; ++k) sum += a[row() * depth + k] * b[k * side + column()];
  c[row() * side + column()] = sum;
}

__global__ void multiply_tiles(const float* a, const float* b, float* c, int side, int depth) {
  __shared__ float of_a[tile][tile], of_b[tile][tile];
  const int x = static_cast<int>(threadIdx.x), y = static_cast<int>(threadIdx.y);
  float sum = 0;
  for (int start = 0; start < depth; start += tile) {
    of_a[y][x] = a[row() * depth + start + x];
    of_b[y][x] = b[(start + y) * side + column()];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += of_a[y][k] * of_b[k][x];
    __syncthreads();
  }
  c[row() * side + column()] = sum;
}

__global__ void transpose(const float* from, float* to, int side) {
  to[column() * side + row()] = from[row() * side + column()];
}

__global__ void reduce(const float* from, float* sums) {
  __shared__ float parts[threads];
  parts[threadIdx.x] = from[rank()];
  for (unsigned step = threads / 2; step > 0; step /= 2) {
    __syncthreads();
    if (threadIdx.x < step) parts[threadIdx.x] += parts[threadIdx.x + step];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = parts[0];
}

__global__ void attract(const float2* places, float* forces, int count) {
  const float2 own = places[rank()];
  float force = 0;
  for (int other = 0; other < count; ++other) {
    const float x = places[other].x - own.x, y = places[other].y - own.y;
    force += x * rsqrtf(x * x + y * y + 1);
  }
  forces[rank()] = force;
}

__global__ void multiply_sparse(const unsigned* columns, const float* x, float* y) {
  float sum = 0;
  for (int entry = 0; entry < 8; ++entry) sum += x[columns[rank() * 8 + entry]];
  y[rank()] = sum;
}

__global__ void count_bins(const unsigned* values, int* bins) {
  atomicAdd(&bins[values[rank()]], 1);
}

// Each word is written and then read by two other threads, which takes the most memory.
__global__ void smooth_in_place(float* values) {
  const int first = rank() / threads * threads;
  values[rank()] += 1;
  __syncthreads();
  if (values[first + (rank() + 1) % threads] + values[first + (rank() + 64) % threads] < 0)
    __trap();
}

__global__ void count_under_locks(int* locks, int* counts, const unsigned* places) {
  const unsigned place = places[rank()];
  while (atomicCAS(&locks[place], 0, 1) != 0) {
  }
  __threadfence();
  ++counts[place];
  __threadfence();
  atomicExch(&locks[place], 0);
}

struct Halve {
  __device__ float operator()(float value) const { return value / 2; }
};

std::size_t bytes_in_use = 0;

template <class Value>
Value* zeros(std::size_t count) {
  Value* values = nullptr;
  cudaMalloc(&values, count * sizeof(Value));
  cudaMemset(values, 0, count * sizeof(Value));
  bytes_in_use += count * sizeof(Value);
  return values;
}

unsigned* scrambled(int count, int limit) {
  auto* const values = zeros<unsigned>(count);
  scramble<<<count / threads, threads>>>(values, limit);
  return values;
}

template <class Kernel, class... Arguments>
void repeat(Kernel kernel, dim3 grid, dim3 block, Arguments... arguments) {
  for (int round = 0; round < rounds; ++round) kernel<<<grid, block>>>(arguments...);
}

template <class Algorithm>
void with_scratch(const Algorithm& algorithm) {
  std::size_t bytes = 0;
  algorithm(nullptr, bytes);
  algorithm(zeros<char>(bytes), bytes);
}

std::map<std::string, std::function<void()>> workloads(int scale) {
  const int count = usual_count * scale, side = static_cast<int>(std::sqrt(count)) / tile * tile;
  const int blocks = count / threads;
  const dim3 squares(side / tile, side / tile), square(tile, tile);
  const auto floats = [](int some) { return zeros<float>(some); };
  return {
      {"saxpy", [=] { repeat(saxpy, blocks, threads, floats(count), floats(count)); }},
      {"bytes",
       [=] {
         repeat(brighten, 4 * blocks, threads, zeros<unsigned char>(std::size_t{4} * count));
       }},
      {"stencil", [=] { repeat(stencil, squares, square, floats(count), floats(count), side); }},
      {"product",
       [=] {
         multiply<<<squares, square>>>(floats(side * 32), floats(side * 32), floats(count), side,
                                       32);
       }},
      {"tiled",
       [=] {
         multiply_tiles<<<squares, square>>>(floats(side * 32), floats(side * 32), floats(count),
                                             side, 32);
       }},
      {"transpose",
       [=] { repeat(transpose, squares, square, floats(count), floats(count), side); }},
      {"reduction", [=] { repeat(reduce, blocks, threads, floats(count), floats(blocks)); }},
      {"n-body",
       [=] { attract<<<blocks / 4, threads>>>(zeros<float2>(count / 4), floats(count / 4), 64); }},
      {"sparse",
       [=] {
         repeat(multiply_sparse, blocks / 8, threads, scrambled(count, count / 8),
                floats(count / 8), floats(count / 8));
       }},
      {"histogram",
       [=] { repeat(count_bins, blocks, threads, scrambled(count, 256), zeros<int>(256)); }},
      {"in-place", [=] { repeat(smooth_in_place, blocks, threads, floats(count)); }},
      {"locks",
       [=] {
         count_under_locks<<<blocks / 16, threads>>>(zeros<int>(4096), zeros<int>(4096),
                                                     scrambled(count / 16, 4096));
       }},
      {"scan",
       [=] {
         with_scratch(
             [count, from = floats(count), to = floats(count)](void* scratch, std::size_t& bytes) {
               cub::DeviceScan::InclusiveSum(scratch, bytes, from, to, count);
             });
       }},
      {"sort",
       [=] {
         with_scratch([count, from = scrambled(count / 4, count), to = zeros<unsigned>(count / 4)](
                          void* scratch, std::size_t& bytes) {
           cub::DeviceRadixSort::SortKeys(scratch, bytes, from, to, count / 4);
         });
       }},
      {"bulk",
       [=] {
         float *const from = floats(count), *const to = floats(count);
         for (int round = 0; round < rounds; ++round)
           cub::DeviceTransform::Transform(from, to, count, Halve());
       }},
      {"launches",
       [=] {
         float *const x = floats(threads), *const y = floats(threads);
         for (int launch = 0; launch < 10000 * scale; ++launch) saxpy<<<1, threads>>>(x, y);
       }},
      {"managed", [=] {
         float *const x = floats(count), *y = nullptr;
         cudaMallocManaged(&y, count * sizeof(float));
         bytes_in_use += count * sizeof(float);
         repeat(saxpy, blocks, threads, x, y);
       }}};
}

}  // namespace

int main(int count, char** arguments) {
  if (count < 3) {
    for (const auto& [name, workload] : workloads(1)) std::puts(name.c_str());
    return 0;
  }
  workloads(std::stoi(arguments[2])).at(arguments[1])();
  std::printf("%zu\n", bytes_in_use);
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
