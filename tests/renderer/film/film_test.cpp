// The zooms of a film's frames, whose digits stored films rely on.
#include "film/film.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <string>
#include <vector>

#include "scene/decimal.hpp"

namespace samebrot {
namespace {

using Zooms = std::vector<std::string>;

Zooms zooms(const std::string& from, const std::string& to, std::uint32_t frames) {
  Film film{{}, from, frames};
  film.scene.zoom = to;
  Zooms result;
  for (std::uint32_t index = 0; index < frames; ++index) result.push_back(film.frame(index).zoom);
  return result;
}

TEST_CASE("the ends keep their own digits") {
  CHECK(zooms("1", "1.23456789012E50", 1) == Zooms{"1.23456789012E50"});
  CHECK(zooms("0.250", "1.23456789012E50", 2) == Zooms{"0.250", "1.23456789012E50"});
}

// The expected digits are from Python's decimal module, working to 50 places.
TEST_CASE("the frames between have the same digits everywhere") {
  CHECK(zooms("1", "1E400", 7) == Zooms{"1", "4.64158883e66", "2.15443469e133", "1e200",
                                        "4.64158883e266", "2.15443469e333", "1E400"});
  CHECK(zooms("0.25", "4.0E533", 5) ==
        Zooms{"0.25", "8.89139705e132", "3.16227766e266", "1.12468265e400", "4.0E533"});
  CHECK(zooms("3e20", "0.001", 5) ==
        Zooms{"3e20", "4.05360046e14", "5.47722558e8", "7.40082804e2", "0.001"});
  CHECK(zooms("1", "1e8", 5) == Zooms{"1", "1e2", "1e4", "1e6", "1e8"});
}

TEST_CASE("no frame lies outside the ends, however close they are") {
  CHECK(zooms("1.00000000001", "1.00000000003", 3)[1] == "1.00000000001");
  CHECK(zooms("0.99999999997", "0.99999999999", 3)[1] == "0.99999999999");
  CHECK(zooms("1.00000000003", "1.00000000001", 3)[1] == "1.00000000001");
  CHECK(zooms("1e1000000", "1e1000000", 3)[1] == "1e1000000");
}

TEST_CASE("the speed is constant over the whole range of zooms") {
  const Zooms film = zooms("1e-6", "1e1000000", 1001);
  for (std::size_t index = 0; index < film.size(); ++index) {
    Decimal zoom = parse_decimal(film[index], "zoom");
    const auto exponent = static_cast<double>(zoom.exponent);
    zoom.exponent = 0;
    const double expected = -6 + 1000.006 * static_cast<double>(index);
    CHECK(std::abs(exponent + std::log10(to_double(zoom)) - expected) < 1e-8);
  }
}

}  // namespace
}  // namespace samebrot
