// A run of slopes against the single steps of fractal/wide.hpp, at the edges of its bounds.
#include "cpu/slope_run.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>

namespace samebrot::cpu {
namespace {

/// The vectors that every CPU of this kind has, which may lack an fma.
struct BaselineIsa {
  using Arch = xsimd::default_arch;
  [[maybe_unused]] static constexpr bool free_doubling = true;

  template <class Value>
  static Value fma(Value a, Value b, Value c) {
    return Value(raw_fma(a.get(0), b.get(0), c.get(0)));
  }
};

/// All its lanes hold one number.
using Lanes = SimdLanes<double, BaselineIsa>;
using Slope = fractal::Wide<double>;

class Numbers {
 public:
  int exponent() {
    constexpr std::array near{0, 0, 0, 0, 0, 0, 40, 64, 140, 200, 300, 540, 600, 1000, 1040};
    return near[random_() % near.size()] + static_cast<int>(random_() % 9) - 4;
  }

  /// Short fractions make ties and cancellations, which the least change would break.
  double part() {
    const int bits = std::array{1, 27, 52}[random_() % 3];
    const double fraction = std::ldexp(static_cast<double>(random_() >> (64 - bits)), -bits);
    return std::ldexp(1 + fraction, -exponent()) * (static_cast<int>(random_() % 5) - 2);
  }

  Slope slope() {
    Slope result = normalized(Slope{part(), part(), 0});
    if (result.exponent != fractal::zero_exponent) {
      result.exponent = std::array{exponent(), -exponent(), -fractal::zero_exponent}[random_() % 3];
    }
    return result;
  }

 private:
  std::mt19937_64 random_{3};
};

struct Tally {
  int kept = 0, wrong = 0;

  void follow(Slope slope, std::initializer_list<fractal::Complex<double>> orbit) {
    SlopeRun<Lanes> run(WideLanes<Lanes>::of(slope));
    Lanes::Mask waits(false);
    for (const auto [x, y] : orbit) {
      run.step({Lanes::Value(x), Lanes::Value(y)}, waits);
      if (xsimd::any(waits)) return;
      run.keep();
      slope = bounded(twice(normalized(Slope{x, y, 0})) * slope + fractal::wide_one<double>());
      WideColumn<Lanes, Lanes::width> column;
      column.store(0, run.kept());
      const Slope got = column.get(0);
      ++kept;
      wrong += got.x != slope.x || got.y != slope.y || got.exponent != slope.exponent ? 1 : 0;
    }
  }
};

TEST_CASE("a run of slopes has the bits of single steps, or it stops") {
  Numbers numbers;
  Tally tally;
  const auto z = [&] { return fractal::Complex<double>{numbers.part(), numbers.part()}; };
  for (int trial = 0; trial < 300'000; ++trial) tally.follow(numbers.slope(), {z(), z(), z(), z()});
  // The first step cancels x, and the second leaves a subnormal y.
  tally.follow({0x1.74cebb28e2faep0, 1, 0}, {{0, 0.5}, {0x7p-1074, 4.5}});
  CHECK(tally.wrong == 0);
  CHECK(tally.kept > 30'000);
}

TEST_CASE("a run goes on along the real axis") {
  Tally tally;
  tally.follow({1, 0, 0}, {{-2, 0}, {1.5, 0}, {0.25, 0}});
  CHECK(tally.kept == 3);
  CHECK(tally.wrong == 0);
}

}  // namespace
}  // namespace samebrot::cpu
