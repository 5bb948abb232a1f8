// The GPU gives the models' bits, and the committed digests.
#include <doctest/doctest.h>
#include <fmt/format.h>

#include <cstdlib>
#include <string>

#include "digests.hpp"
#include "gpu.hpp"
#include "kit/math/gpu.hpp"

namespace samebrot::approx::test {
namespace {

void check_gpu(Coverage coverage) {
  for (const Digests& expected : committed_digests) {
    const Comparison found = compare_on_gpu(expected.opcode, coverage);
    INFO(std::string(expected.opcode));
    CHECK_MESSAGE(found.mismatches == 0,
                  fmt::format("{:#x}, {:#x} gives {:#x}, and the model {:#x}", found.operands.a,
                              found.operands.b, found.from_gpu, found.from_model));
    CHECK(found.digest == (coverage == Coverage::full ? expected.full : expected.sample));
  }
}

}  // namespace

TEST_CASE("sample") { check_gpu(Coverage::sample); }
TEST_CASE("full") { check_gpu(Coverage::full); }

}  // namespace samebrot::approx::test

int main(int argc, char** argv) {
  const auto [usable, description] = samebrot::math_test::gpu_status();
  fmt::print("{}: {}\n", usable ? "GPU" : "No GPU", description);
  if (usable && !samebrot::approx::test::gpu_is_modelled()) {
    fmt::print("Skipped: the models are of compute capability 9.0\n");
    return 77;
  }
  if (usable) return doctest::Context(argc, argv).run();
  const char* required = std::getenv("SAMEBROT_REQUIRE_GPU");
  return required != nullptr && std::string_view(required) == "1" ? EXIT_FAILURE : 77;
}
