// Programs for the hazard checks. `hazard_scenarios NAME` runs a correct one, which exits with 0 if
// its results are right, and `hazard_scenarios NAME bug` runs its twin.
//
// A comment such as "race: NAME" marks each line that the twin's report must name. Alone on a
// line, it marks the next.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <map>
#include <string>
#include <vector>

struct Scenario {
  bool (*correct)() = nullptr;
  bool (*buggy)() = nullptr;
};

std::map<std::string, Scenario>& scenarios();

// clang-format off
#define TWINS(name)                                                                               \
  template <bool fixed> static bool name##_scenario();                                            \
  [[maybe_unused]] static const Scenario name##_entry = scenarios()[#name] =                      \
      {name##_scenario<true>, name##_scenario<false>};                                            \
  template <bool fixed> static bool name##_scenario()

#define HARMLESS(name)                                                                            \
  static bool name##_scenario();                                                                  \
  [[maybe_unused]] static const Scenario name##_entry = scenarios()[#name] = {name##_scenario};   \
  static bool name##_scenario()
// clang-format on

constexpr unsigned whole_warp = 0xFFFFFFFF;

__device__ inline int rank_in_block() { return static_cast<int>(threadIdx.x); }
__device__ inline int rank_in_grid() {
  return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

template <class Value = int>
Value* unwritten(std::size_t count) {
  Value* values = nullptr;
  cudaMalloc(&values, count * sizeof(Value));
  return values;
}

template <class Value = int>
Value* zeros(std::size_t count) {
  auto* values = unwritten<Value>(count);
  cudaMemset(values, 0, count * sizeof(Value));
  cudaDeviceSynchronize();
  return values;
}

/// 0, 1, 2 and so on.
inline int* counting(std::size_t count) {
  std::vector<int> numbers(count);
  for (std::size_t index = 0; index < count; ++index) numbers[index] = static_cast<int>(index);
  int* values = unwritten(count);
  cudaMemcpy(values, numbers.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  cudaDeviceSynchronize();
  return values;
}

template <class Value>
Value value_at(const Value* place) {
  Value value{};
  cudaDeviceSynchronize();
  cudaMemcpy(&value, place, sizeof value, cudaMemcpyDefault);
  return value;
}

inline cudaStream_t new_stream() {
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

inline int* pinned(std::size_t count) {
  int* values = nullptr;
  cudaMallocHost(&values, count * sizeof(int));
  return values;
}

inline int* managed(std::size_t count) {
  int* values = nullptr;
  cudaMallocManaged(&values, count * sizeof(int));
  return values;
}

inline int look_at(const int* value) { return *static_cast<const volatile int*>(value); }
