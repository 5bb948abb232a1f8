// Two kernels on which nvcc and clang differ, where the line is hard to tell. The argument picks
// one.
#include <array>
#include <string>

// clang gives no line to some of the instructions that it moves out of the loop.
__global__ void moved(float* __restrict__ mean, float* __restrict__ weight,
                      const float* __restrict__ slope, float decay, float scale, int steps) {
  const int index = threadIdx.x;
  for (int step = 1; step <= steps; ++step) {
    // moved
    mean[index] = decay * mean[index] + (1 - decay) * (slope[index] / scale);
    weight[index] -= mean[index] / (1 - powf(decay, step));
  }
}

template <class Small>
__global__ void narrow(const float* from, Small* to) {
  // narrow
  to[threadIdx.x] = static_cast<Small>(from[threadIdx.x] * 700005.0F);
}

int main(int, char** arguments) {
  constexpr int count = 256;
  std::array<float, 3 * count> host{};
  for (std::size_t index = 0; index < host.size(); ++index) host[index] = 1.0F / (index + 3);
  float* values = nullptr;
  cudaMalloc(&values, sizeof host);
  cudaMemcpy(values, host.data(), sizeof host, cudaMemcpyHostToDevice);
  const std::string name = arguments[1];
  float* const results = values + count;
  if (name == "moved") moved<<<1, count>>>(values, results, results + count, 0.9F, 3, 20);
  if (name == "byte") narrow<<<1, 4>>>(values, reinterpret_cast<unsigned char*>(results));
  if (name == "short") narrow<<<1, 4>>>(values, reinterpret_cast<short*>(results));
  cudaMemcpy(host.data(), values, sizeof host, cudaMemcpyDeviceToHost);
}
