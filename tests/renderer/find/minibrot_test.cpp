// find_minibrot() against a list of every nucleus of low period, made by other means.
#include "find/minibrot.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <array>
#include <complex>
#include <numbers>
#include <random>

#include "find/nearby_orbit.hpp"
#include "samebrot/error.hpp"
#include "scene/decimal_math.hpp"

namespace samebrot {
namespace {

using Complex = std::complex<double>;
constexpr unsigned highest_period = 8;

struct Iterated {
  Complex z, by_z = 1, by_c = 0, by_z_z = 0, by_z_c = 0;
};

Iterated iterate(Complex z, Complex c, unsigned steps) {
  Iterated at{z};
  for (unsigned step = 0; step < steps; ++step) {
    at = {at.z * at.z + c, 2.0 * at.z * at.by_z, 2.0 * at.z * at.by_c + 1.0,
          2.0 * (at.by_z * at.by_z + at.z * at.by_z_z),
          2.0 * (at.by_z * at.by_c + at.z * at.by_z_c)};
  }
  return at;
}

bool returns_early(Complex z, Complex c, unsigned period, double within) {
  for (unsigned part = 1; part < period; ++part) {
    if (period % part == 0 && std::abs(iterate(z, c, part).z - z) < within) return true;
  }
  return false;
}

/// Follows the cycle until its multiplier is nearly 1. A disc's then collapses onto its parent's.
bool is_cardioid(Complex c, unsigned period) {
  Complex z = 0;
  for (int stage = 0; stage < 153; ++stage) {
    const double gap = std::pow(0.9, stage);  // Down to 1e-7.
    for (int step = 0; step < 4; ++step) {
      const Iterated at = iterate(z, c, period);
      const Complex f = at.z - z, g = at.by_z - (1 - gap);
      const Complex determinant = (at.by_z - 1.0) * at.by_z_c - at.by_c * at.by_z_z;
      z -= (f * at.by_z_c - g * at.by_c) / determinant;
      c -= (g * (at.by_z - 1.0) - f * at.by_z_z) / determinant;
    }
  }
  // A cycle of q points shrinks only as the q-th root of the gap, so ask the parent's multiplier.
  for (unsigned part = 1; part < period; ++part) {
    if (period % part != 0) continue;
    Complex parent = z;
    for (int step = 0; step < 30; ++step) {
      const Iterated at = iterate(parent, c, part);
      parent -= (at.z - parent) / (at.by_z - 1.0);
    }
    if (std::abs(iterate(parent, c, period).by_z - 1.0) < 1e-4) return false;
  }
  return true;
}

std::vector<Complex> cardioids_of(unsigned period) {
  std::vector<Complex> nuclei;
  const unsigned starts = 4U << period;
  for (unsigned start = 0; start < starts; ++start) {
    Complex c = std::polar(2.1, 2 * std::numbers::pi * (start + 0.3) / starts);
    for (unsigned step = 0; step < starts; ++step) {
      const Iterated at = iterate(0, c, period);
      c -= at.z / at.by_c;
      if (std::abs(at.z) < 1e-11) break;
    }
    const bool is_new =
        std::ranges::none_of(nuclei, [&](Complex known) { return std::abs(known - c) < 1e-9; });
    if (is_new && std::abs(iterate(0, c, period).z) < 1e-9 && !returns_early(0, c, period, 1e-6)) {
      nuclei.push_back(c);
    }
  }
  std::erase_if(nuclei, [&](Complex c) { return !is_cardioid(c, period); });
  return nuclei;
}

double number(const std::string& text) { return to_double(parse_decimal(text, "number")); }

Scene view(const std::string& center, const std::string& zoom) {
  Scene scene;
  set_scene_value(scene, "center", center);
  scene.zoom = zoom;
  return scene;
}

TEST_CASE("it finds the lowest period in any view, and of those the nearest to the centre") {
  // The known numbers of primitive components.
  constexpr std::array<std::size_t, highest_period> known{1, 0, 1, 3, 11, 20, 57, 108};
  std::array<std::vector<Complex>, highest_period> cardioids;
  for (unsigned period = 1; period <= highest_period; ++period) {
    cardioids[period - 1] = cardioids_of(period);
    REQUIRE(cardioids[period - 1].size() == known[period - 1]);
  }

  std::mt19937 random(1);
  const auto between = [&](double low, double high) {
    return low + (high - low) * static_cast<double>(random()) * 0x1p-32;
  };
  std::array<int, highest_period + 1> seen{};
  for (int trial = 0; trial < 600; ++trial) {
    const double high = std::exp2(between(-9, 1));
    const Complex near = cardioids.back()[random() % cardioids.back().size()];
    const Complex center = near + Complex{between(-high, high), between(-high, high)};
    Scene scene;
    scene.re = to_text(to_decimal(center.real()));
    scene.im = to_text(to_decimal(center.imag()));
    scene.zoom = to_text(to_decimal(4 / high));
    scene.width = static_cast<std::uint32_t>(between(200, 3000));
    scene.rotate = between(0, 360);
    scene.flip = trial % 2 == 0;
    scene.iterations = highest_period;

    unsigned lowest = 0;
    Complex nearest = 1e9;
    for (unsigned period = 1; period <= highest_period && lowest == 0; ++period) {
      for (const Complex c : cardioids[period - 1]) {
        const Complex place =
            (c - center) / std::polar(high, scene.rotate * std::numbers::pi / 180);
        if (std::abs(place.real()) > 0.5 * scene.width / scene.height) continue;
        if (std::abs(place.imag()) > 0.5) continue;
        lowest = period;
        if (std::abs(c - center) < std::abs(nearest - center)) nearest = c;
      }
    }
    CAPTURE(trial);
    const Minibrot found = find_minibrot(scene);
    REQUIRE(found.period == lowest);
    ++seen[lowest];
    if (lowest == 0) continue;
    CHECK(std::abs(Complex{number(found.scene.re), number(found.scene.im)} - nearest) < 1e-11);
  }
  CHECK(std::ranges::count(seen, 0) == 1);
}

TEST_CASE("the scene frames the minibrot, in a tall picture too") {
  Scene scene = view("-1.76,0.001", "100");
  const Minibrot found = find_minibrot(scene);
  CHECK(found.scene.re.starts_with("-1.7548776662466"));
  CHECK(found.scene.im == "0");
  // Its antenna ends at -1.7903.
  const double reach = 1.7903 - 1.7549;
  CHECK(2 / number(found.scene.zoom) > reach);
  CHECK(2 / number(found.scene.zoom) < 1.5 * reach);
  CHECK(find_minibrot(found.scene).scene == found.scene);
  scene.width = scene.height / 2;
  CHECK(1 / number(find_minibrot(scene).scene.zoom) > reach);
}

TEST_CASE("a view outside the set, or inside it, is soon known to hold none") {
  for (Scene scene : {view("1,1", "10"), view("1000,0", "1e50"), view("-1,0", "20"),
                      view("-0.1,0.1", "1e400"), view("0.2500000015,0", "1e14")}) {
    scene.iterations = 1'000'000'000'000'000'000;
    CAPTURE(scene.re);
    const Minibrot found = find_minibrot(scene);
    CHECK(found.period == 0);
    CHECK(found.why_none.find("zoom out") != std::string::npos);
  }
}

TEST_CASE("a deep orbit skips most of its steps, and ends where the steps do") {
  ReferenceOrbit orbit(parse_decimal("0", "re"), parse_decimal("1", "im"), 1500);
  const search::Reference reference(orbit.stretch_for(-1300, 5000, {}), -1300, {});
  const search::Number dc{1.25, -1.5, -1301};
  constexpr std::uint64_t end = 1030;
  search::NearbyOrbit stepped(reference, dc);
  while (stepped.count() < end) stepped.step();
  search::NearbyOrbit skipped(reference, dc);
  CHECK(!skipped.skip(search::real(0x1p-40), end));
  int moves = 0;
  for (; skipped.count() < end; ++moves) {
    if (!skipped.skip({}, end - skipped.count())) skipped.step();
  }
  CHECK(skipped.count() == end);
  CHECK(moves < 100);
  CHECK(search::minus(skipped.z(), stepped.z()).exponent < -40);
  CHECK(search::minus(skipped.slope(), stepped.slope()).exponent < stepped.slope().exponent - 40);
}

TEST_CASE("each stage reports progress, and can be stopped") {
  Scene scene = view("0,1", "1e400");
  for (const char* stage : {"orbit", "periods", "Newton"}) {
    std::atomic<bool> stop = false;
    const auto stop_there = [&](double /*fraction*/, const std::string& words) {
      if (words.find(stage) != std::string::npos) stop = true;
    };
    CHECK_THROWS_AS(find_minibrot(scene, {&stop, stop_there}), Cancelled);
  }
}

}  // namespace
}  // namespace samebrot
