#include "device.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <string_view>

#include "cases.hpp"

namespace samebrot::sum_test {

TEST_CASE_TEMPLATE("every launch gives the exact sum, rounded once", Real, float, double) {
  using Device = OnDevice<Real>;
  unsigned turn = 0;
  for (const auto& cases :
       {edge_cases<Real>(), random_cases<Real>(10, 40), random_cases<Real>(2, 20'000)}) {
    for (const auto& test : cases) {
      CAPTURE(test.name);
      const std::string bits = exact_text(test.sum);
      const unsigned blocks = 1 + ++turn % 5;
      const unsigned threads = 1 + turn * 37 % 200;
      CHECK(exact_text(Device::whole_array(test.terms, turn % 4)) == bits);
      CHECK(exact_text(Device::global_atomics(test.terms, blocks, threads)) == bits);
      CHECK(exact_text(Device::merged(test.terms, blocks, threads)) == bits);
    }
  }
}

TEST_CASE_TEMPLATE("the edge cases hold among thousands of negative zeros", Real, float, double) {
  for (const auto& test : edge_cases<Real>()) {
    if (test.terms.empty()) continue;
    CAPTURE(test.name);
    std::vector<Real> terms(10'000, -Real{0});
    for (std::size_t index = 0; index < test.terms.size(); ++index) {
      terms[index * 1024] = test.terms[index];
    }
    CHECK(exact_text(OnDevice<Real>::whole_array(terms, 0)) == exact_text(test.sum));
  }
}

TEST_CASE_TEMPLATE("full bins do not overflow" * doctest::test_suite("large"), Real, float,
                   double) {
  // All bits set, and shifted as far as a term can be within its bin.
  const Real largest_pieces = 2 - std::numeric_limits<Real>::epsilon();
  for (const Real term : {largest_pieces, -largest_pieces}) {
    const std::vector<Real> terms(std::size_t{1} << 26, term);
    CHECK(OnDevice<Real>::whole_array(terms, 0) == std::ldexp(term, 26));
  }
}

}  // namespace samebrot::sum_test

int main(int argc, char** argv) {
  const char* required = std::getenv("SAMEBROT_REQUIRE_GPU");
  const bool may_skip = required == nullptr || std::string_view(required) != "1";
  return may_skip && !samebrot::sum_test::has_gpu() ? 77 : doctest::Context(argc, argv).run();
}
