// Goldens show only that builds agree. These show that the counts are right.
#include "exact.hpp"

#include <doctest/doctest.h>

#include <set>

#include "cpu/engine.hpp"
#include "plan/planner.hpp"
#include "support/picture.hpp"

namespace samebrot::test {
namespace {

Scene view_at(const char* re, const char* im, const std::string& zoom, std::uint64_t iterations) {
  Scene scene;
  scene.re = re;
  scene.im = im;
  scene.zoom = zoom;
  scene.iterations = iterations;
  scene.width = 32;
  scene.height = 18;
  return scene;
}

/// Checks `pixels` spread over the picture, and returns how many different counts they had.
std::size_t check_counts(const Scene& scene, std::uint32_t pixels, int stable_bits = 16) {
  INFO(scene.re, ", ", scene.im, " at ", scene.zoom);
  const auto counts = picture_of(scene).counts;
  std::set<std::uint64_t> seen;
  std::uint32_t checked = 0;
  for (std::uint32_t pixel = 0; pixel < pixels; ++pixel) {
    const std::uint32_t at = pixel * 157 % (scene.width * scene.height);
    if (const auto exact = stable_count(scene, at % scene.width, at / scene.width, stable_bits)) {
      CHECK_MESSAGE(counts[at] == *exact, "pixel ", at);
      seen.insert(*exact);
      ++checked;
    }
  }
  CHECK(checked >= pixels / 4);
  return seen.size();
}

}  // namespace

TEST_CASE("shallow views are exact by either method") {
  for (const Method method : {Method::direct, Method::perturbation}) {
    for (Scene scene : {view_at("-0.75", "0", "1.5", 200), view_at("-0.1", "0.9", "20", 500),
                        view_at("-2", "0", "300", 100), view_at("3", "-4", "0.25", 50)}) {
      scene.method = method;
      for (const double radius : {2.0, 256.0}) {
        scene.escape_radius = radius;
        CHECK(check_counts(scene, 60) > 1);
      }
    }
  }
}

TEST_CASE("the seahorse view is exact by either method") {
  Scene scene = view_at("-0.743643887037151", "0.131825904205330", "1e10", 3000);
  for (const Method method : {Method::direct, Method::perturbation}) {
    scene.method = method;
    CHECK(check_counts(scene, 24, method == Method::direct ? 12 : 16) > 8);
  }
}

TEST_CASE("rotation and flip move the samples as documented") {
  for (const char* zoom : {"20", "1e30"}) {
    Scene scene = view_at("0", "1", zoom, 500);
    for (const double degrees : {90.0, -33.3, 400.0}) {
      scene.rotate = degrees;
      scene.flip = !scene.flip;
      CHECK(check_counts(scene, 30) > 2);
    }
  }
}

TEST_CASE("no change of method or number type leaves a seam") {
  Scene scene = view_at("0", "1", "1", 2000);
  SUBCASE("double") {
    std::set<Method> methods;
    // Direct to perturbed; offsets that gain an exponent; dc subnormal, then beyond a double.
    for (const int digits : {8, 9, 10, 118, 120, 122, 306, 308, 310, 323, 326}) {
      scene.zoom = "1e" + std::to_string(digits);
      CHECK(check_counts(scene, 16) > 1);
      methods.insert(picture_of(scene).report.method);
    }
    CHECK(methods.size() == 2);
  }
  SUBCASE("single") {
    scene.precision = Precision::single_precision;
    for (const int digits : {2, 3, 4, 9, 11, 13, 36, 38, 46}) {
      scene.zoom = "1e" + std::to_string(digits);
      CHECK(check_counts(scene, 16, 6) > 1);
    }
  }
}

TEST_CASE("random locations are exact") {
  std::mt19937 random(20260101);
  for (const int digits : {5, 9, 12, 17, 25, 40}) {
    CHECK(check_counts(random_location(random, digits), 12) > 1);
  }
}

TEST_CASE("a limit is the last count that can be given") {
  for (const char* zoom : {"10", "1e50"}) {
    Scene scene = view_at("0", "1", zoom, 1000);
    auto expected = picture_of(scene).counts;
    scene.iterations = expected[expected.size() / 2];
    std::size_t cut = 0;
    for (auto& count : expected) {
      if (count > scene.iterations) {
        count = 0;
        ++cut;
      }
    }
    CHECK(cut > 0);
    CHECK(picture_of(scene).counts == expected);
  }
}

TEST_CASE("skips leave the counts of plain perturbation") {
  const Scene scene = view_at("0", "1", "1e400", 5000);
  RenderReport report;
  const auto plan = Planner(1, Skips::none).plan(scene, {}, report);
  CHECK(std::get<OrbitStorage<double>>(plan->orbit_storage).skips.empty());
  const auto engine = start_cpu_engine(2, "");
  engine->reserve(*plan, scene.height, true);
  const auto plain = engine->render(plan, {0, scene.height}, {}, report).counts;
  CHECK(picture_of(scene).counts == std::vector(plain.begin(), plain.end()));
}

TEST_CASE("errors do not add up along ten million slow steps" * doctest::skip()) {
  // Takes a gigabyte, so CTest runs it apart, and in one cell only.
  Scene scene = view_at("0.2500000000001", "0", "4e18", 11'000'000);
  scene.width = 48;
  scene.height = 1;
  CHECK(picture_of(scene).counts[2] == count_at(scene, 2, 0));
}

}  // namespace samebrot::test
