// Things that ordinary programs do, built with each compiler's default flags. The argument picks
// one.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

template <class Value>
__host__ __device__ Value least(Value x) {
  return std::min(x, Value(2));
}

__global__ void host_call(float* x) {
  // host_call
  x[threadIdx.x] = least(x[threadIdx.x]);
}

__global__ void narrow(float* x) {
  // narrow
  x[threadIdx.x] = static_cast<short>(-45000.5F * x[threadIdx.x]);
}

__global__ void root(float* x) {
  // root
  x[threadIdx.x] = sqrtf(x[threadIdx.x]);
}

__global__ void ordered(float* x, int difference) {
  // ordered
  x[threadIdx.x] = static_cast<float>(difference);
}

__global__ void atomic(float* x) { atomicAdd(x, 0.1F * threadIdx.x); }

__global__ void pairs(float2* x) {
  const float2 pair = x[threadIdx.x];
  x[threadIdx.x] = {pair.x * pair.y + 0.3F, pair.y * pair.y + 0.3F};
}

int next_number() {
  static int number = 0;
  return ++number;
}

int difference(int first, int second) { return first - second; }

int main(int, char** arguments) {
  constexpr int count = 64;
  float* x = nullptr;
  if (cudaMallocManaged(&x, count * sizeof *x) != cudaSuccess) return 3;
  for (int i = 0; i < count; ++i) x[i] = 7.1F + static_cast<float>(i);
  const std::string name = arguments[1];
  if (name == "host_call") host_call<<<1, count>>>(x);
  if (name == "narrow") narrow<<<1, count>>>(x);
  if (name == "root") root<<<1, count>>>(x);
  if (name == "ordered") ordered<<<1, count>>>(x, difference(next_number(), next_number()));
  if (name == "atomic") atomic<<<1, count>>>(x);
  if (name == "pairs") pairs<<<1, count / 2>>>(reinterpret_cast<float2*>(x));
  cudaDeviceSynchronize();
  for (int i = 0; i < count; ++i) std::printf("%a\n", x[i]);
}
