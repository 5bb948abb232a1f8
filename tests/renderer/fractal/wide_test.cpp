// Extended-exponent arithmetic against GMP's exact rationals.
#include "fractal/wide.hpp"

#include <doctest/doctest.h>
#include <gmp.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace samebrot::fractal {
namespace {

/// An exact sum of products.
class Sum {
 public:
  Sum() { mpq_inits(sum_, a_, b_, nullptr); }
  Sum(const Sum&) = delete;
  Sum& operator=(const Sum&) = delete;
  ~Sum() { mpq_clears(sum_, a_, b_, nullptr); }

  /// Adds a b 2^exponent.
  Sum& add(double a, double b, int exponent) {
    mpq_set_d(a_, a);
    mpq_set_d(b_, b);
    mpq_mul(a_, a_, b_);
    const auto shift = static_cast<mp_bitcnt_t>(std::abs(exponent));
    (exponent < 0 ? mpq_div_2exp : mpq_mul_2exp)(a_, a_, shift);
    mpq_add(sum_, sum_, a_);
    return *this;
  }

  [[nodiscard]] double size() const { return std::abs(mpq_get_d(sum_)); }

 private:
  mpq_t sum_, a_, b_;
};

template <class Real>
Wide<Real> random_wide(std::mt19937_64& random, int around, unsigned spread) {
  const auto part = [&] { return static_cast<Real>(static_cast<std::int64_t>(random())); };
  Wide<Real> result = normalized(Wide<Real>{part(), random() % 8 == 0 ? Real{0} : part(), 0});
  result.exponent =
      around + static_cast<int>(random() % (2 * spread + 1)) - static_cast<int>(spread);
  return result;
}

template <class Real>
bool is_normal(const Wide<Real>& a) {
  const Real size = std::max(std::abs(a.x), std::abs(a.y));
  return size == 0 ? a.exponent == zero_exponent : size >= 1 && size < 2;
}

}  // namespace

TEST_CASE_TEMPLATE("wide sums and products are right to their last places", Real, float, double) {
  constexpr double unit = std::numeric_limits<Real>::epsilon();
  std::mt19937_64 random(7);
  for (int trial = 0; trial < 3000; ++trial) {
    const int around = static_cast<int>(random() % 8'000'000) - 4'000'000;
    const unsigned spread = trial % 2 == 0 ? 2 : 300;
    const auto a = random_wide<Real>(random, around, spread);
    const auto b = random_wide<Real>(random, around, spread);

    const auto sum = normalized(a + b);
    const int top = std::max(a.exponent, b.exponent);
    const auto sum_error = [&](Real a_part, Real b_part, Real part) {
      return Sum()
          .add(a_part, 1, a.exponent - top)
          .add(b_part, 1, b.exponent - top)
          .add(part, -1, sum.exponent - top)
          .size();
    };
    CHECK(is_normal(sum));
    CHECK(sum_error(a.x, b.x, sum.x) <= unit);
    CHECK(sum_error(a.y, b.y, sum.y) <= unit);

    const auto product = normalized(a * b);
    const int shift = product.exponent - a.exponent - b.exponent;
    CHECK(is_normal(product));
    CHECK(Sum().add(a.x, b.x, 0).add(-a.y, b.y, 0).add(product.x, -1, shift).size() <= 3 * unit);
    CHECK(Sum().add(a.x, b.y, 0).add(a.y, b.x, 0).add(product.y, -1, shift).size() <= 3 * unit);
  }
}

TEST_CASE_TEMPLATE("zero, cancellation and the ends of the range", Real, float, double) {
  const Wide<Real> tiny{1.5, -1, -3'000'000};
  const Wide<Real> zero;
  CHECK(normalized(tiny + zero).exponent == tiny.exponent);
  CHECK(normalized(tiny * zero).exponent == zero_exponent);
  CHECK(normalized(tiny + Wide<Real>{-1.5, 1, tiny.exponent}).exponent == zero_exponent);
  CHECK(is_smaller(zero, tiny));
  CHECK(!is_smaller(tiny, tiny));
  CHECK(to_plain(tiny).x == 0);
  CHECK(to_plain(Wide<Real>{1.5, -1, 3}).y == -8);
  CHECK(folded(tiny).exponent == tiny.exponent);
  CHECK(folded(Wide<Real>{1, 0, -10}).x == Real{1} / 1024);

  Wide<Real> growing{1, 1, 1000};
  Wide<Real> shrinking = tiny;
  for (int step = 0; step < 40; ++step) {
    growing = bounded(growing * growing);
    shrinking = bounded(shrinking * shrinking);
  }
  CHECK(growing.exponent == -zero_exponent);
  CHECK(shrinking.exponent == zero_exponent);
}

TEST_CASE("the rough logarithm is a little low at most") {
  std::mt19937_64 random(8);
  for (int trial = 0; trial < 1000; ++trial) {
    const auto a = random_wide<double>(random, 0, 100000);
    const double error = a.exponent + std::log2(std::hypot(a.x, a.y)) - rough_log2(a);
    CHECK(error > -1e-9);
    CHECK(error < 0.05);
  }
}

}  // namespace samebrot::fractal
