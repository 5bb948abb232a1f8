// Kernels that ask much of the card.
#pragma once

constexpr int live_values = 126;

static __global__ void use_many_registers(float* values, int rounds) {
  if (rounds == 0) return;
  float kept[live_values];
#pragma unroll
  for (int index = 0; index < live_values; ++index) kept[index] = values[index];
#pragma unroll 1
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int index = 0; index < live_values; ++index) {
      kept[index] =
          __fmaf_rn(kept[index], kept[(index + 7) % live_values], kept[(index + 1) % live_values]);
    }
  }
#pragma unroll
  for (int index = 0; index < live_values; ++index) values[index] = kept[index];
}

// NOLINTNEXTLINE(misc-no-recursion)
static __device__ __noinline__ int sum_down_from(int number) {
  volatile int cells[32];
  cells[number % 32] = number;
  return number == 0 ? 0 : sum_down_from(number - 1) + cells[number % 32];
}

static __global__ void recurse(int* sum, int depth) { *sum = sum_down_from(depth); }
