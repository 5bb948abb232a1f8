// What the tests of the API share. All of them hold for the real runtime on an H100 too.
#pragma once

#include <cuda_runtime.h>
#include <doctest/doctest.h>

#include <cstddef>
#include <vector>

#define OK(...) REQUIRE((__VA_ARGS__) == cudaSuccess)
/// The call returns the error, and leaves it as the last one.
#define GIVES(error, ...)          \
  CHECK((__VA_ARGS__) == (error)); \
  CHECK(cudaGetLastError() == (error))

template <typename Value>
std::vector<Value> fetch(const Value* device, std::size_t count) {
  std::vector<Value> values(count);
  OK(cudaMemcpy(values.data(), device, count * sizeof(Value), cudaMemcpyDeviceToHost));
  return values;
}

template <typename Value>
Value* zeros(std::size_t count) {
  Value* device = nullptr;
  OK(cudaMalloc(&device, count * sizeof(Value)));
  OK(cudaMemset(device, 0, count * sizeof(Value)));
  return device;
}
