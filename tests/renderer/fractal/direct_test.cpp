// Direct iteration's shortcut on the real axis, against the plain loop.
#include "fractal/direct.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <random>

namespace samebrot::fractal {

TEST_CASE_TEMPLATE("a real c is trapped only where the plain loop keeps it", Real, float, double) {
  using Method = Direct<Real, false>;
  Method method{};
  method.escape_norm = 4;
  method.limit = 4096;
  const auto check_stays = [&](Real c) {
    CHECK(Method::is_trapped({c, 0}));
    typename Method::State state{};
    state.c = {c, 0};
    Escape escape{};
    CHECK(method.advance_in_steps(state, 8, escape));
    CHECK(escape.count == 0);
  };
  const Real tip = -2;
  const Real cusp = 0.25F;
  for (const Real c : {tip, std::nextafter(tip, cusp), std::nextafter(cusp, tip), cusp}) {
    check_stays(c);
  }
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    check_stays(std::uniform_real_distribution<Real>(tip, cusp)(random));
  }
  CHECK(!Method::is_trapped({std::nextafter(tip, 2 * tip), 0}));
  CHECK(!Method::is_trapped({std::nextafter(cusp, 2 * cusp), 0}));
  CHECK(!Method::is_trapped({-1.9F, 0x1p-64F}));
}

}  // namespace samebrot::fractal
