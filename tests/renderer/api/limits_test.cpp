// Scenes at the ends of what is allowed: the largest radius and limit, long rows, too deep a zoom.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

#include "api/stall_watch.hpp"
#include "exact.hpp"
#include "renderer/api/streamed.hpp"

namespace samebrot::test {
namespace {

std::vector<Scene> in_every_arithmetic(Scene scene) {
  std::vector<Scene> scenes;
  for (const Method method : {Method::direct, Method::perturbation}) {
    for (const Precision precision : {Precision::double_precision, Precision::single_precision}) {
      scene.method = method;
      scene.precision = precision;
      scenes.push_back(scene);
    }
  }
  return scenes;
}

Scene sized(std::uint32_t width, std::uint32_t height) {
  Scene scene;
  scene.width = width;
  scene.height = height;
  scene.iterations = 2000;
  return scene;
}

}  // namespace

TEST_CASE("distance shading does not depend on the escape radius") {
  for (Scene scene : in_every_arithmetic(sized(160, 90))) {
    scene.shading = Shading::distance;
    scene.palette = {{255, 255, 255}};
    scene.escape_radius = 1e3;
    const Picture expected = picture_of(scene);
    for (const double radius : {1e7, 1e8, 1e9}) {
      scene.escape_radius = radius;
      const auto rgb = picture_of(scene).rgb;
      int worst = 0;
      for (std::size_t at = 0; at < rgb.size(); ++at) {
        worst = std::max(worst, std::abs(rgb[at] - expected.rgb[at]));
      }
      CHECK_MESSAGE(worst <= 1, to_toml(scene));
    }
  }
}

TEST_CASE("a row or column on the real axis ends under any limit") {
  std::atomic<bool> cancel = false;
  RenderOptions options = on_cpu();
  options.cancel = &cancel;
  options.stalled = [&] { cancel = true; };
  for (Scene scene : in_every_arithmetic(sized(301, 1))) {
    scene.zoom = "450";
    scene.iterations = 200;
    std::vector<std::uint64_t> exact(scene.width);
    for (unsigned x = 0; x < scene.width; ++x) exact[x] = count_at(scene, x, 0);
    REQUIRE(std::count(exact.begin(), exact.end(), 0U) == 253);
    scene.iterations = 1'000'000'000'000'000'000;
    CHECK(picture_of(scene, options).counts == exact);

    std::swap(scene.width, scene.height);
    scene.zoom = "1.495016611295681063";
    scene.rotate = 90;
    CHECK(picture_of(scene, options).counts == exact);
  }
}

TEST_CASE("direct iteration is warned of where samples share a value of c") {
  const auto warned = [](const char* re, const char* zoom, Precision precision, Method method) {
    Scene scene = sized(4, 4);
    scene.re = re;
    scene.zoom = zoom;
    scene.precision = precision;
    scene.method = method;
    return !warnings_for(scene).empty();
  };
  using enum Precision;
  // The spacing is 1 / zoom. From 1 to 2, doubles are 2.2e-16 apart and floats 1.2e-7.
  CHECK(!warned("-1.5", "4e15", double_precision, Method::direct));
  CHECK(warned("-1.5", "5e15", double_precision, Method::direct));
  CHECK(!warned("-0.75", "5e15", double_precision, Method::direct));
  CHECK(!warned("-1.5", "8e6", single_precision, Method::direct));
  CHECK(warned("-1.5", "9e6", single_precision, Method::direct));
  CHECK(warned("0", "1e1000", double_precision, Method::direct));
  CHECK(!warned("-1.5", "1e1000", single_precision, Method::automatic));
  CHECK(!warned("-1.5", "1e1000", double_precision, Method::perturbation));
}

TEST_CASE("counts come in bounded pieces, and the picture is the same") {
  for (const std::uint32_t samples : {1U, 3U, 16U}) {
    Scene scene = sized(37, 4);
    scene.samples = samples;
    scene.shading = samples == 3 ? Shading::distance : Shading::none;
    const Picture expected = picture_of(scene);
    for (const std::uint64_t most : {29U, 400U, 20'000U}) {
      RenderOptions options = on_cpu();
      options.band_samples = most;
      double reached = 0;
      options.progress = [&](double fraction) {
        CHECK(fraction >= reached);
        reached = fraction;
      };
      check_streamed(scene, options, most, expected);
      CHECK(reached == 1);
    }
  }
  CHECK_THROWS_AS(
      Renderer().render(sized(1, 1), [](const Band&) {}, {}, [](auto) {}), std::invalid_argument);
}

TEST_CASE("a stall is told once, and neither a blocked sink nor a quick frame is one") {
  StallWatch watch;
  const auto stalls_in = [&](int reports, double fraction, double gap) {
    int stalls = 0;
    for (; reports != 0; --reports) stalls += watch.has_just_stalled(fraction, gap) ? 1 : 0;
    return stalls;
  };
  CHECK(stalls_in(2, 0, 1000) == 0);
  CHECK(stalls_in(900, 1, 0.1) == 0);
  CHECK(stalls_in(90, 0.1, 0.1) == 0);
  CHECK(stalls_in(90, 0.2, 0.1) == 0);
  CHECK(stalls_in(900, 0.2, 0.1) == 1);
  CHECK(stalls_in(900, 0.3, 0.1) == 0);
}

}  // namespace samebrot::test
