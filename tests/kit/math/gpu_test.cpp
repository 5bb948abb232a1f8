// The GPU gives the committed bits.
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>
#include <string_view>

#include "digests.hpp"
#include "gpu.hpp"

namespace samebrot::math_test {

TEST_CASE("the GPU gives the committed digests") { check_digests(evaluate_on_gpu); }

}  // namespace samebrot::math_test

int main(int argc, char** argv) {
  const auto gpu = samebrot::math_test::gpu_status();
  std::cout << (gpu.usable ? "GPU: " : "No GPU: ") << gpu.description << '\n';
  if (gpu.usable) return doctest::Context(argc, argv).run();
  const char* required = std::getenv("SAMEBROT_REQUIRE_GPU");
  return required != nullptr && std::string_view(required) == "1" ? EXIT_FAILURE : 77;
}
