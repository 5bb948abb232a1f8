// What the CUDA back end decides without a GPU: its messages, and the length of its launches.
#include <doctest/doctest.h>

#include "cuda/check.hpp"
#include "cuda/launch_budget.hpp"

namespace samebrot::cuda {

TEST_CASE("each CUDA failure has its own cause and cure") {
  const auto says = [](cudaError_t error, int driver, const char* words) {
    const std::string message = explain(error, "testing", {driver, 13000, 61});
    return message.find(words) != std::string::npos && message.find('\n') == std::string::npos;
  };
  CHECK(says(cudaErrorInsufficientDriver, 0, "no NVIDIA driver"));
  CHECK(says(cudaErrorNotSupported, 0, "no NVIDIA driver"));
  CHECK(says(cudaErrorInsufficientDriver, 12040, "serves CUDA 12.4 and this build needs 13.0"));
  CHECK(says(cudaErrorNoDevice, 13000, "CUDA_VISIBLE_DEVICES"));
  CHECK(says(cudaErrorNoKernelImageForDevice, 13000, "-DCMAKE_CUDA_ARCHITECTURES=61"));
  CHECK(says(cudaErrorMemoryAllocation, 13000, "out of GPU memory"));
  CHECK(says(cudaErrorIllegalAddress, 13000, "CUDA error 700"));
}

TEST_CASE("a launch on a small GeForce stays well inside the watchdog") {
  // A GTX 1650: 14 multiprocessors with 2 FP64 lanes each, at 1.4 GHz.
  constexpr double operations_per_second = 14 * 2 * 1.4e9;
  constexpr unsigned round_cost = 1024;
  LaunchBudget budget(14, 32);
  for (const std::uint32_t threads : {1U, 100'000U, 1U << 23}) {
    const double operations = 1.0 * budget.rounds(threads, round_cost, true) * round_cost;
    CHECK(operations * std::max(threads, 14U * 1024) / operations_per_second < 1);
  }
  const std::uint32_t before = budget.rounds(1000, round_cost, true);
  budget.took(1.5);
  CHECK(budget.rounds(1000, round_cost, true) < before / 2);
}

}  // namespace samebrot::cuda
