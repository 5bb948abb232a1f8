// Holds the results behind the committed digests against MPFR.
#include <doctest/doctest.h>

#include <cmath>

#include "cpu.hpp"
#include "digests.hpp"
#include "reference.hpp"

namespace samebrot::math_test {

TEST_CASE("every function is as accurate as promised") {
  for (const Overload overload : all_overloads()) {
    const CpuFunction function = baseline_function(overload);
    int misses = 0;
    for (const Arguments& sample : test_samples(overload, digested_samples)) {
      const std::uint64_t result = function(sample);
      const Verdict verdict = judge(overload, sample, result);
      const bool must_be_nearest =
          is_correctly_rounded(overload) || std::isnan(widened(overload, result));
      if (must_be_nearest ? result == verdict.nearest : verdict.error < 1) continue;
      if (++misses <= 5) MESSAGE(describe(overload, sample), " is off by ", verdict.error, " ULP");
    }
    CHECK_MESSAGE(misses == 0, name(overload));
  }
}

TEST_CASE("the judge notices wrong results") {
  const auto error = [](double x, double result) {
    return judge({Function::sqrt, false}, {detail::to_bits(x)}, detail::to_bits(result)).error;
  };
  CHECK(error(4, 2) == 0);
  CHECK(error(4, 2 + 0x1p-51) == 1);
  CHECK(std::isinf(error(-0.0, 0)));
  CHECK(std::isinf(error(-1, 0)));
}

}  // namespace samebrot::math_test
