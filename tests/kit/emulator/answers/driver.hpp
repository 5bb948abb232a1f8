// What the questions on the driver share. Their kernels are PTX, which any compiler's build can
// load.
#pragma once

#include <cuda.h>
#include <fmt/format.h>

#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "ask.hpp"

/// A later release may give a form with more parameters than its header declares.
void* driver_function(const char* name, int release = 12000);
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define CU(name) reinterpret_cast<decltype(&name)>(driver_function(#name))
#define DONE(...) REQUIRE((__VA_ARGS__) == CUDA_SUCCESS)

std::string text_of(CUresult result);

inline CUdeviceptr address_of(const void* pointer) {
  return reinterpret_cast<CUdeviceptr>(pointer);
}

/// A module whose kernel `k` has its three parameters in %a, %b and %c, and its thread's number in
/// %t. It may use %r, %f, %d, %h and %p with a number, and `room`, which is shared.
std::string module_with(const std::string& body, const std::string& declarations = "");
/// Launches it, and waits.
void run_ptx(const std::string& body, unsigned threads, std::uint64_t a, std::uint64_t b,
             std::uint64_t c = 0);

/// The same draws on every system, as the standard's distributions are not.
class Dice {
 public:
  explicit Dice(unsigned seed) : engine_(seed) {}
  unsigned below(unsigned count) { return engine_() % count; }
  int between(int least, int most) {
    return least + static_cast<int>(below(static_cast<unsigned>(most - least + 1)));
  }
  std::vector<std::uint32_t> words(std::size_t count);

 private:
  std::mt19937 engine_;
};

CUdeviceptr upload(const std::vector<std::uint32_t>& words);
/// Of device memory.
std::string digest_of(CUdeviceptr address, std::size_t bytes);
