// The Renderer's promises beyond counts: geometry, colours, bands, reuse and stopping.
#include <doctest/doctest.h>

#include <algorithm>
#include <set>

#include "samebrot/machine.hpp"
#include "support/picture.hpp"

namespace samebrot::test {
namespace {

Scene small_scene(const char* re = "-0.75", const char* im = "0", const char* zoom = "1.5") {
  Scene scene;
  scene.re = re;
  scene.im = im;
  scene.zoom = zoom;
  scene.width = 32;
  scene.height = 18;
  scene.iterations = 3000;
  return scene;
}

}  // namespace

TEST_CASE("a view keeps its framing at any size") {
  for (Scene scene : {small_scene("-0.1", "0.9", "20"), small_scene("0", "1", "1e60")}) {
    // At an odd multiple of the size, every pixel's centre is a centre again.
    const auto coarse = picture_of(scene).counts;
    scene.width *= 3;
    scene.height *= 3;
    const auto fine = picture_of(scene).counts;
    std::size_t equal = 0;
    for (std::size_t at = 0; at < coarse.size(); ++at) {
      equal += coarse[at] == fine[(at / 32 * 3 + 1) * 96 + at % 32 * 3 + 1] ? 1U : 0U;
    }
    CHECK(equal >= coarse.size() * 99 / 100);
  }
}

TEST_CASE("samples are averaged in linear light") {
  // The left pair of samples is inside the set, and the right pair outside.
  Scene scene = small_scene("0.3", "0", "8");
  scene.width = scene.height = 1;
  scene.samples = 2;
  scene.palette = {{255, 255, 255}};
  const Picture picture = picture_of(scene);
  REQUIRE(std::count(picture.counts.begin(), picture.counts.end(), 0U) == 2);
  CHECK(picture.rgb == std::vector<std::uint8_t>{188, 188, 188});
}

TEST_CASE("every byte of a palette comes out as it went in") {
  Scene scene = small_scene("5", "0", "100");
  scene.width = scene.height = 1;
  Renderer renderer(on_cpu());
  for (int value = 0; value < 256; value += 3) {
    const auto byte = [&](int add) { return static_cast<std::uint8_t>(value + add); };
    scene.palette = {{byte(0), byte(1), byte(2)}};
    CHECK(picture_of(scene, renderer).rgb == std::vector{byte(0), byte(1), byte(2)});
  }
}

TEST_CASE("default colours spread at any depth") {
  for (const char* zoom : {"1", "1e20", "1e1000"}) {
    const auto rgb = picture_of(small_scene("0", "1", zoom)).rgb;
    const std::set<std::uint8_t> levels(rgb.begin(), rgb.end());
    CHECK(levels.size() > 100);
  }
}

TEST_CASE("rows of a picture past 2^32 pixels are where they should be") {
  Scene scene = small_scene("-0.75", "0", "1.5");
  scene.width = 134816;
  scene.height = 93537;
  scene.iterations = 20;
  Renderer renderer(on_cpu());
  const auto top = picture_of(scene, renderer, {1000, 1}).counts;
  CHECK(top.size() == scene.width);
  CHECK(top == picture_of(scene, renderer, {scene.height - 1001, 1}).counts);
  CHECK(top != picture_of(scene, renderer, {scene.height / 2, 1}).counts);
  CHECK(picture_of(scene, renderer, {scene.height, 5}).rgb.empty());
}

TEST_CASE("a limit past 2^32 is not cut short") {
  for (Scene scene : {small_scene("0.5", "0.6", "10"), small_scene("0", "1", "1e30")}) {
    const auto expected = picture_of(scene).counts;
    scene.iterations = (std::uint64_t{1} << 32) + 2;
    CHECK(picture_of(scene).counts == expected);
  }
}

TEST_CASE("a film's frame is the same from a shared orbit and from its own") {
  Scene scene = steady_for_film(small_scene("-1e-100", "1", "1e90"));
  Renderer renderer(on_cpu());
  for (const char* zoom : {"1e20", "1e90", "1e40"}) {
    scene.zoom = zoom;
    CHECK(picture_of(scene, renderer).rgb == picture_of(scene).rgb);
  }
  scene.zoom = "1e200";
  CHECK_THROWS_AS(picture_of(scene), InputError);
}

TEST_CASE("expecting scenes changes no picture, whichever are then rendered") {
  // The second has an orbit too long to be planned ahead.
  std::vector scenes{small_scene(), small_scene("0.25000000002", "0", "1e20")};
  scenes[1].iterations = 1'000'000;
  scenes[1].width = scenes[1].height = 2;
  for (const char* re : {"-1e-100", "1e-100"}) {
    Scene frame = steady_for_film(small_scene(re, "1", "1e90"));
    for (const char* zoom : {"1e20", "1e90", "1e40", "3"}) {
      frame.zoom = zoom;
      scenes.push_back(frame);
    }
  }
  Renderer renderer(on_cpu());
  for (int round = 0; round < 2; ++round) {
    for (const Scene& scene : scenes) renderer.expect(scene);
    std::ranges::reverse(scenes);
    for (const Scene& scene : scenes) {
      const Picture expected = picture_of(scene);
      const Picture picture = picture_of(scene, renderer);
      CHECK(picture.rgb == expected.rgb);
      CHECK(picture.counts == expected.counts);
      CHECK(picture.report.orbit_length == expected.report.orbit_length);
      CHECK(picture.report.method == expected.report.method);
    }
  }
  CHECK_THROWS_AS(renderer.expect(small_scene("0", "0", "-1")), InputError);
}

TEST_CASE("an expected orbit of many minutes holds up neither cancelling nor the renderer's end") {
  Scene slow = small_scene("-0.75", "0.000001234567", "1e100000");
  slow.iterations = 500'000;
  std::atomic<bool> cancel = false;
  RenderOptions options = on_cpu();
  options.cancel = &cancel;
  options.orbit_progress = [&](std::uint64_t steps, double) { cancel = steps > 0; };
  Renderer renderer(options);
  for (unsigned copy = 0; copy < Renderer::most_expected; ++copy) renderer.expect(slow);
  CHECK_THROWS_AS(picture_of(slow, renderer), Cancelled);
  CHECK_THROWS_AS(picture_of(small_scene(), renderer), Cancelled);
  CHECK_THROWS_AS(renderer.expect(slow), Cancelled);
}

TEST_CASE("progress rises to 1, and cancelling stops work that has no end in sight") {
  std::vector<double> seen;
  std::atomic<bool> cancel = false;
  RenderOptions options = on_cpu();
  options.band_samples = 100;
  options.cancel = &cancel;
  options.progress = [&](double fraction) { seen.push_back(fraction); };
  picture_of(small_scene(), options);
  CHECK(std::is_sorted(seen.begin(), seen.end()));
  CHECK(seen.back() == 1);

  Scene endless = small_scene("-0.75", "0", "1e14");
  endless.method = Method::direct;
  endless.iterations = 1'000'000'000'000'000'000;
  options.progress = [&](double) { cancel = true; };
  CHECK_THROWS_AS(picture_of(endless, options), Cancelled);
}

TEST_CASE("a small job stays on the CPU, and a missing back end is an error") {
  RenderOptions options;
  CHECK(picture_of(small_scene(), options).report.backend == Backend::cpu);
  options.expected_scenes = 1'000'000'000;
  const GpuSurvey survey = survey_gpus();
  const RenderReport report = picture_of(small_scene(), options).report;
  CHECK((report.backend == Backend::cuda) == survey.problem.empty());
  CHECK(report.fallback_reason == survey.problem);
  options.simd = "mmx";
  CHECK_THROWS_AS(Renderer{options}, InputError);
}

}  // namespace samebrot::test
