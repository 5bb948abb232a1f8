// cmath_benchmark: the GPU's time for the usual names with samebrot::cmath, over its time without.
#include <cstdio>
#include <exception>
#include <stdexcept>

#include "../math/gpu.hpp"
#include "speed.hpp"

namespace samebrot::cmath_test {
namespace {

void run() {
  const math_test::GpuStatus gpu = math_test::gpu_status();
  if (!gpu.usable) throw std::runtime_error("no GPU: " + gpu.description);
  std::printf("%s: 10^9 calls a second, ours and CUDA's, and our time over CUDA's\n",
              gpu.description.c_str());
  for (const bool single : {true, false}) {
    double log_sum = 0;
    int count = 0;
    for (const Overload& overload : all_overloads()) {
      if (overload.single != single || overload.function >= Function::norm4d) continue;
      const double ours = our_speed(overload);
      const double cuda = cuda_speed(overload);
      std::printf("%-20s %5.0f %5.0f %5.2f\n", overload.name.c_str(), ours, cuda, cuda / ours);
      log_sum += std::log(cuda / ours);
      ++count;
    }
    std::printf("geometric mean of %d %12.2f\n", count, std::exp(log_sum / count));
  }
}

}  // namespace
}  // namespace samebrot::cmath_test

int main() {
  try {
    samebrot::cmath_test::run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cmath_benchmark: %s\n", error.what());
    return 3;
  }
}
