// Every way to the upper part of a product gives GMP's integers.
#include "plan/cut_product.hpp"

#include <doctest/doctest.h>

#include <random>

namespace samebrot {
namespace {

struct Case {
  mpz_class a, b;
  std::uint32_t shift = 0;

  /// Division cuts toward zero.
  [[nodiscard]] mpz_class expected() const { return a * b / (mpz_class(1) << shift); }
};

class Cases {
 public:
  Cases() { gmp_randinit_default(bits_); }
  Cases(const Cases&) = delete;
  Cases& operator=(const Cases&) = delete;
  ~Cases() { gmp_randclear(bits_); }

  /// `draw` is mpz_urandomb, or mpz_rrandomb, whose long runs of one bit send carries far.
  Case next(decltype(&mpz_urandomb) draw, std::uint32_t fewest_bits, std::uint32_t most_bits) {
    Case drawn;
    for (mpz_class* factor : {&drawn.a, &drawn.b}) {
      const std::uint32_t bits = fewest_bits + below(most_bits - fewest_bits + 1);
      draw(factor->get_mpz_t(), bits_, bits);
      if (below(2) == 0) *factor = -*factor;
      drawn.shift += fewest_bits / 2 + below(bits - fewest_bits / 2 + 1);
    }
    return drawn;
  }

 private:
  std::uint32_t below(std::uint32_t end) { return static_cast<std::uint32_t>(sizes_() % end); }

  gmp_randstate_t bits_{};
  std::mt19937 sizes_{1};  // NOLINT(*-random-generator-seed): the test must repeat.
};

}  // namespace

TEST_CASE("a cut product is exact at every size") {
  Cases cases;
  mpz_class result;
  for (const auto& [most_bits, count] : {std::pair{1500, 20000}, {6000, 5000}, {60000, 200}}) {
    for (int index = 0; index < count; ++index) {
      const Case drawn = cases.next(index % 4 == 0 ? mpz_urandomb : mpz_rrandomb, 0, most_bits);
      cut_product(result, drawn.a, drawn.b, drawn.shift);
      REQUIRE((result == drawn.expected()));
    }
  }
}

TEST_CASE("the fullest columns do not overflow") {
  mpz_class result;
  for (std::uint32_t bits = 52'000; bits < 54'000; bits += 64) {
    const Case full{(mpz_class(1) << bits) - 1, (mpz_class(1) << bits) / 9 * 8, bits};
    cut_product(result, full.a, full.b, full.shift);
    REQUIRE((result == full.expected()));
  }
}

TEST_CASE("the short product serves ordinary factors" * doctest::skip(!has_short_product())) {
  Cases cases;
  mpz_class result;
  for (int index = 0; index < 1000; ++index) {
    const Case drawn = cases.next(mpz_urandomb, 800, 8000);
    REQUIRE(short_product(result, drawn.a, drawn.b, drawn.shift));
    REQUIRE((result == drawn.expected()));
  }
}

}  // namespace samebrot
