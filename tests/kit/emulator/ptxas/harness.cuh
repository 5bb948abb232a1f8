// Runs the kernels that kernels.py writes, and prints a digest of each one's results.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int lanes = 64, inputs = 4 * lanes, outputs = 16 * lanes;

__constant__ float table[2] = {0.37F, 1.21F};

template <class T>
__host__ __device__ T as(double value) {
  return static_cast<T>(value);
}
template <>
__host__ __device__ inline __half2 as(double value) {
  return __floats2half2_rn(static_cast<float>(value), -static_cast<float>(value));
}

template <class T>
__device__ T load(const double* in, int row) {
  return as<T>(in[row * lanes + threadIdx.x]);
}

template <class T>
__device__ void store(double* out, int row, T value) {
  out[row * lanes + threadIdx.x] = static_cast<double>(static_cast<float>(value));
}
__device__ inline void store(double* out, int row, double value) {
  out[row * lanes + threadIdx.x] = value;
}
__device__ inline void store(double* out, int row, __half2 value) {
  store(out, row, 4096.0 * __low2float(value) + __high2float(value));
}

template <class T>
__device__ __noinline__ T called(T x, T y) {
  return (x - x * y) * y;
}

// The last lanes have products near the ends of a float's range.
inline double input(int index) {
  const std::uint64_t bits = (index + 1) * 0x9E3779B97F4A7C15;
  const double value =
      static_cast<double>((bits ^ bits >> 29) * 0xBF58476D1CE4E5B9 >> 11) * 0x1p-53;
  const int lane = index % lanes;
  return (2.5 * value - 1.25) * (lane < 54   ? 1
                                 : lane < 60 ? 0x1p-63
                                 : lane < 62 ? 0x1p64
                                             : 0x1p-126);
}

inline void check(cudaError_t status) {
  if (status == cudaSuccess) return;
  std::fprintf(stderr, "%s\n", cudaGetErrorString(status));
  std::exit(status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver ? 77 : 1);
}

template <class T>
void print_digest(void (*kernel)(const double*, double*, int, T, T)) {
  double values[inputs + outputs] = {}, *device = nullptr;
  for (int index = 0; index < inputs; ++index) values[index] = input(index);
  check(cudaMalloc(&device, sizeof values));
  check(cudaMemcpy(device, values, sizeof values, cudaMemcpyHostToDevice));
  kernel<<<1, lanes>>>(device, device + inputs, 7, as<T>(0.7310585), as<T>(1.3591409));
  check(cudaMemcpy(values, device, sizeof values, cudaMemcpyDeviceToHost));
  check(cudaFree(device));
  std::uint64_t digest = 0;
  for (const double value : values) {
    std::uint64_t bits = 1;
    if (!std::isnan(value)) std::memcpy(&bits, &value, sizeof bits);
    digest = (digest ^ digest >> 31 ^ bits) * 0x9E3779B97F4A7C15;
  }
  static int printed = 0;
  std::printf(++printed % 10 == 0 ? "%06x\n" : "%06x ", static_cast<unsigned>(digest >> 40));
}
