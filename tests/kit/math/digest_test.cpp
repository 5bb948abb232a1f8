// The CPU gives the committed bits, however the code was compiled.
#include <doctest/doctest.h>

#include "cpu.hpp"
#include "digests.hpp"

namespace samebrot::math_test {

TEST_CASE("baseline code gives the committed digests") {
  check_digests([](Overload overload, const std::vector<Arguments>& samples) {
    return evaluate_all(baseline_function(overload), samples);
  });
}

TEST_CASE("code compiled for FMA gives the committed digests" *
          doctest::skip(!detail::has_hardware_fma())) {
  check_digests([](Overload overload, const std::vector<Arguments>& samples) {
    return evaluate_all(fma_function(overload), samples);
  });
}

}  // namespace samebrot::math_test
