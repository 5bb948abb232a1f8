#include <algorithm>
#include <stdexcept>
#include <string>

#include "gpu.hpp"
#include "kit/math/launch.cuh"

namespace samebrot::approx::test {
namespace {

using math_test::block_size;

constexpr unsigned sweep_threads = 1U << 16;

// A launch covers this many cases, to stay short of a display's watchdog.
constexpr std::uint64_t sweep_slice = std::uint64_t{1} << 28;

#define SAMEBROT_SHAPE(opcode, bits, sources, model) {opcode, {bits, sources}},
constexpr struct {
  std::string_view opcode;
  Shape shape;
} instructions[] = {SAMEBROT_APPROX_INSTRUCTIONS(SAMEBROT_SHAPE)};

unsigned number_of(std::string_view opcode) {
  for (unsigned number = 0; number < std::size(instructions); ++number) {
    if (instructions[number].opcode == opcode) return number;
  }
  throw std::runtime_error("no model of " + std::string(opcode));
}

struct Outcome {
  std::uint64_t from_gpu, from_model;
};

#define SAMEBROT_REGISTER_16 "h"
#define SAMEBROT_REGISTER_32 "r"
#define SAMEBROT_REGISTER_64 "l"
#define SAMEBROT_OPERANDS_1 " %0, %1;"
#define SAMEBROT_OPERANDS_2 " %0, %1, %2;"
#define SAMEBROT_RUN(opcode, bits, sources, model)                  \
  if (number-- == 0) {                                              \
    using Word = std::uint##bits##_t;                               \
    Word result = 0;                                                \
    asm(opcode SAMEBROT_OPERANDS_##sources                          \
        : "=" SAMEBROT_REGISTER_##bits(result)                      \
        : SAMEBROT_REGISTER_##bits(static_cast<Word>(operands.a)),  \
          SAMEBROT_REGISTER_##bits(static_cast<Word>(operands.b))); \
    return {result, apply<model>(operands.a, operands.b)};          \
  }

__device__ Outcome run(unsigned number, Operands operands) {
  SAMEBROT_APPROX_INSTRUCTIONS(SAMEBROT_RUN)
  return {};
}

__global__ void compare_kernel(unsigned number, Shape shape, Coverage coverage, std::uint64_t begin,
                               std::uint64_t end, Comparison* comparisons) {
  const unsigned thread = blockIdx.x * block_size + threadIdx.x;
  Comparison mine = comparisons[thread];
  for (std::uint64_t index = begin + thread; index < end; index += sweep_threads) {
    const Operands operands = operands_of(shape, coverage, index);
    const auto [from_gpu, from_model] = run(number, operands);
    mine.digest += math_test::digest_term(index, from_gpu);
    if (from_gpu != from_model) {
      mine = {mine.digest, mine.mismatches + 1, operands, from_gpu, from_model};
    }
  }
  comparisons[thread] = mine;
}

__global__ void measure_kernel(unsigned number, const std::uint32_t* arguments, unsigned count,
                               std::uint64_t* results) {
  const unsigned index = blockIdx.x * block_size + threadIdx.x;
  if (index < count) results[index] = run(number, {arguments[index], 0}).from_gpu;
}

}  // namespace

bool gpu_is_modelled() {
  cudaDeviceProp properties{};
  math_test::require_success(cudaGetDeviceProperties(&properties, 0));
  return properties.major == 9 && properties.minor == 0;
}

Comparison compare_on_gpu(std::string_view opcode, Coverage coverage) {
  const unsigned number = number_of(opcode);
  const Shape shape = instructions[number].shape;
  const std::uint64_t count = case_count(shape, coverage);
  std::vector<Comparison> parts(sweep_threads);
  const auto on_device = math_test::upload(parts);
  for (std::uint64_t begin = 0; begin < count; begin += sweep_slice) {
    compare_kernel<<<sweep_threads / block_size, block_size>>>(
        number, shape, coverage, begin, std::min(begin + sweep_slice, count), on_device.get());
    math_test::require_success(cudaGetLastError());
  }
  math_test::require_success(cudaMemcpy(parts.data(), on_device.get(),
                                        parts.size() * sizeof(Comparison), cudaMemcpyDeviceToHost));
  Comparison whole;
  for (Comparison part : parts) {
    if (part.mismatches != 0) std::swap(whole, part);
    whole.digest += part.digest;
    whole.mismatches += part.mismatches;
  }
  return whole;
}

Words measure_on_gpu(std::string_view opcode, const Words& arguments) {
  const unsigned number = number_of(opcode);
  const auto on_device = math_test::upload(arguments);
  const auto count = static_cast<unsigned>(arguments.size());
  const auto results = math_test::collect(count, [&](std::uint64_t* output) {
    measure_kernel<<<count / block_size + 1, block_size>>>(number, on_device.get(), count, output);
  });
  Words words(count);
  std::transform(results.begin(), results.end(), words.begin(),
                 [](std::uint64_t result) { return static_cast<std::uint32_t>(result); });
  return words;
}

}  // namespace samebrot::approx::test
