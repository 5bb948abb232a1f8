// Where a reference orbit ends, and what its points depend on.
#include "plan/orbit.hpp"

#include <doctest/doctest.h>

#include <algorithm>

namespace samebrot {
namespace {

constexpr std::uint64_t vast = 10'000'000'000;

ReferenceOrbit orbit_at(const char* re, const char* im, std::uint32_t bits = 256,
                        std::uint32_t most_steps = ReferenceOrbit::step_limit) {
  return {parse_decimal(re, "re"), parse_decimal(im, "im"), bits, most_steps};
}

bool same_points(const OrbitStretch& a, const OrbitStretch& b) {
  return std::equal(a.points.begin(), a.points.end(), b.points.begin(), b.points.end(),
                    [](const auto& p, const auto& q) {
                      return p.x == q.x && p.y == q.y && p.exponent == q.exponent;
                    });
}

}  // namespace

TEST_CASE("an orbit ends at its period, its escape, its cycle or the limit") {
  CHECK(
      orbit_at("-1.754877666246692760049508896358", "0").stretch_for(-80, vast, {}).points.size() ==
      4);
  CHECK(orbit_at("1", "0").stretch_for(-80, vast, {}).points.size() == 4);
  CHECK(orbit_at("-0.12", "0.74").stretch_for(-80, 100, {}).points.size() == 101);

  auto interior = orbit_at("-0.12", "0.74");
  const OrbitStretch loop = interior.stretch_for(-80, vast, {});
  CHECK(loop.points.size() < 5000);
  CHECK(loop.loop_start != 0);
  CHECK((loop.points.size() - 1 - loop.loop_start) % 3 == 0);
}

TEST_CASE("a repelling cycle is not taken for a loop") {
  auto orbit = orbit_at("0", "1", 8000);
  const OrbitStretch stretch = orbit.stretch_for(-7900, vast, {});
  CHECK(stretch.loop_start == 0);
  CHECK(stretch.points.size() > 6000);
}

TEST_CASE("past its budget an orbit is refused") {
  auto orbit = orbit_at("0.25", "0", 256, 5000);
  CHECK_THROWS_AS(orbit.stretch_for(-100, vast, {}), InputError);
}

TEST_CASE("an orbit that is walked ahead to find its length keeps its points") {
  // Both linger beside -3/4: one then escapes, and the other meets a nucleus.
  for (const double log_radius : {-100.0, -30.0}) {
    auto trusted = orbit_at("-0.75", "0.001");
    auto walked_ahead = orbit_at("-0.75", "0.001", 256, 5000);
    const OrbitStretch expected = trusted.stretch_for(log_radius, vast, {});
    CHECK(expected.points.size() > 3000);
    CHECK(same_points(expected, walked_ahead.stretch_for(log_radius, vast, {})));
  }
}

TEST_CASE("an orbit's progress rises toward the view's scale, or toward the limit") {
  const auto check_rises = [](ReferenceOrbit orbit, double log_radius, std::uint64_t limit) {
    std::vector<double> seen;
    std::uint64_t last_steps = 0;
    const Monitor monitor{nullptr, {}, [&](std::uint64_t steps, double fraction) {
                            last_steps = steps;
                            seen.push_back(fraction);
                          }};
    const std::size_t points = orbit.stretch_for(log_radius, limit, monitor).points.size();
    REQUIRE(seen.size() > 10);
    CHECK(std::is_sorted(seen.begin(), seen.end()));
    CHECK(seen[seen.size() / 2] == doctest::Approx(0.5).epsilon(0.05));
    CHECK(seen.back() > 0.95);
    CHECK(seen.back() <= 1);
    CHECK(points - last_steps < 300);
  };
  check_rises(orbit_at("0", "1", 8000), -7900, vast);
  check_rises(orbit_at("-0.75", "0"), -100, 20'000);
}

TEST_CASE("points depend neither on threads nor on earlier views") {
  auto alone = orbit_at("-0.7436438870371587047521915", "0.1318259042053119704931320", 16384);
  auto shared = orbit_at("-0.7436438870371587047521915", "0.1318259042053119704931320", 16384);
  const std::size_t deep = shared.stretch_for(-70, vast, {}, 2).points.size();
  const OrbitStretch shallow = alone.stretch_for(-30, vast, {});
  CHECK(shallow.points.size() < deep);
  CHECK(same_points(shallow, shared.stretch_for(-30, vast, {})));
  CHECK(same_points(alone.stretch_for(-70, vast, {}), shared.stretch_for(-70, vast, {})));
}

TEST_CASE("decimals become the nearest double") {
  const auto nearest = [](const char* text) { return nearest_double(parse_decimal(text, "re")); };
  CHECK(nearest("-0.743643887037151") == -0.743643887037151);
  CHECK(nearest("0.1") == 0.1);
  CHECK(nearest("0.99999999999999999999") == 1);
  CHECK(nearest("1e6") == 1e6);
  CHECK(nearest("1e-999999999999") == 0);
}

}  // namespace samebrot
