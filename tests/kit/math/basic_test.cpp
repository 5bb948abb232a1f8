// The software fma, and the raw forms of fma and sqrt, against the public functions. The digest and
// accuracy tests vouch for those.
#include <doctest/doctest.h>

#include "cpu.hpp"
#include "samples.hpp"

namespace samebrot::math_test {
namespace {

template <class Real, class Candidate>
void check_same_but_for_nans(Function function, const Candidate& candidate) {
  const Overload overload = {function, sizeof(Real) == sizeof(float)};
  const CpuFunction expected = baseline_function(overload);
  for (const Arguments& sample : test_samples(overload, 1 << 18)) {
    const Real found = candidate(real<Real>(sample.x), real<Real>(sample.y), real<Real>(sample.z));
    if (detail::to_bits(detail::canonical(found)) != expected(sample)) {
      FAIL(describe(overload, sample));
    }
  }
}

}  // namespace

TEST_CASE_TEMPLATE("the software fma is the hardware's", Real, float, double) {
  // Without that hardware, every other test runs the software fma.
  check_same_but_for_nans<Real>(
      Function::fma, [](Real a, Real b, Real c) { return detail::software_fma(a, b, c); });
}

TEST_CASE("the software fma rounds once") {
  // The product is a tie, and an addend far below its last bit decides it either way.
  CHECK(detail::software_fma(1 + 0x1p-26, 1 + 0x1p-27, 0x1p-900) == 1 + 0x3p-27 + 0x1p-52);
  CHECK(detail::software_fma(1 + 0x1p-26, 1 + 0x1p-27, -0x1p-900) == 1 + 0x3p-27);
  CHECK(detail::software_fma(1 + 0x1p-12F, 1 + 0x1p-12F, 0x1p-100F) == 1 + 0x1p-11F + 0x1p-23F);
  CHECK(detail::software_fma(1 + 0x1p-12F, 1 + 0x1p-12F, -0x1p-100F) == 1 + 0x1p-11F);
  // The product alone would overflow.
  CHECK(detail::software_fma(0x1p1023, 2.0, -0x1p1023) == 0x1p1023);
}

TEST_CASE_TEMPLATE("raw_fma and raw_sqrt differ only in their NaNs", Real, float, double) {
  check_same_but_for_nans<Real>(Function::fma,
                                [](Real a, Real b, Real c) { return raw_fma(a, b, c); });
  check_same_but_for_nans<Real>(Function::sqrt, [](Real x, Real, Real) { return raw_sqrt(x); });
}

}  // namespace samebrot::math_test
