// Every back end must give the golden pixels and counts, at tolerance zero.
#include <doctest/doctest.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>

#include "golden.hpp"
#include "samebrot/machine.hpp"
#include "textbook_run.hpp"

namespace samebrot::test {
namespace {

/// Each test case is a process of its own under CTest, which reads 77 as skipped.
[[noreturn]] void skip(const std::string& reason) {
  std::printf("SKIPPED: %s\n", reason.c_str());
  std::fflush(stdout);
  std::_Exit(77);
}

RenderOptions on_gpu() {
  const GpuSurvey survey = survey_gpus();
  const char* const required = std::getenv("SAMEBROT_REQUIRE_GPU");
  if (survey.gpus.empty() && (required == nullptr || std::string(required) != "1")) {
    skip(survey.problem);
  }
  REQUIRE_MESSAGE(!survey.gpus.empty(), survey.problem);
  RenderOptions options = on_cpu();
  options.backend = Backend::cuda;
  return options;
}

void check_goldens(const RenderOptions& options, const std::string& variant) {
  const auto goldens = Golden::all();
  REQUIRE(goldens.size() >= 10);
  Renderer renderer(options);
  for (const Golden& golden : goldens) {
    const Picture picture = picture_of(golden.scene(), renderer);
    const std::string mismatch = golden.mismatch(picture, variant);
    CHECK_MESSAGE(mismatch.empty(), golden.name(), ": ", mismatch);
    CHECK(picture.report.backend == options.backend);
  }
}

void check_instruction_set(const std::string& simd) {
  const auto sets = cpu_instruction_sets();
  if (std::find(sets.begin(), sets.end(), simd) == sets.end()) skip("this CPU has no " + simd);
  RenderOptions options = on_cpu();
  options.simd = simd;
  check_goldens(options, simd);
}

void check_gpu_against_cpu(const Scene& scene, const RenderOptions& gpu) {
  RenderOptions cpu = on_cpu();
  cpu.threads = 0;
  const Picture expected = picture_of(scene, cpu);
  const Picture actual = picture_of(scene, gpu);
  CHECK((actual.rgb == expected.rgb));
  CHECK((actual.counts == expected.counts));
}

/// The textbook loop's count at each pixel where a slight shift of the view leaves it the same.
/// Rounding moves a point far less, so any correct program gives these counts.
std::map<std::size_t, std::uint32_t> settled_textbook_counts(const Scene& scene) {
  const textbook::View view = textbook::view_of(scene);
  const auto counts = textbook::run_on_cpu(view, scene.precision).counts;
  std::map<std::size_t, std::uint32_t> settled;
  for (std::size_t at = 0; at < counts.size(); ++at) settled[at] = counts[at];

  const double shift = 4 / (view.zoom * view.height) / 1024;
  for (const double right : {-shift, shift}) {
    for (const double up : {-shift, shift}) {
      textbook::View near_by = view;
      near_by.re += right;
      near_by.im += up;
      const auto shifted = textbook::run_on_cpu(near_by, scene.precision).counts;
      std::erase_if(settled,
                    [&](const auto& pixel) { return shifted[pixel.first] != pixel.second; });
    }
  }
  return settled;
}

}  // namespace

TEST_SUITE("cpu") {
  TEST_CASE("scalar") { check_instruction_set("scalar"); }
  TEST_CASE("avx2") { check_instruction_set("avx2"); }
  TEST_CASE("avx512") { check_instruction_set("avx512"); }
  TEST_CASE("neon") { check_instruction_set("neon"); }

  TEST_CASE("bands") {
    RenderOptions options = on_cpu();
    options.threads = 5;
    options.band_samples = 300;
    check_goldens(options, "bands");
  }

  TEST_CASE("textbook") {
    Scene scene = Golden("seahorse").scene();
    scene.iterations = 2000;
    for (const char* const zoom : {"1", "300", "1e5"}) {
      scene.zoom = zoom;
      CAPTURE(scene.zoom);
      const auto settled = settled_textbook_counts(scene);
      REQUIRE(settled.size() > std::size_t{scene.width} * scene.height / 2);
      for (const Method method : {Method::direct, Method::perturbation}) {
        scene.method = method;
        const Picture picture = picture_of(scene);
        std::size_t wrong = 0;
        for (const auto& [at, count] : settled) wrong += picture.counts.at(at) != count ? 1U : 0U;
        CHECK(wrong == 0);
      }
    }
  }

  TEST_CASE("mismatch") {
    const Golden golden("seahorse");
    const Scene scene = golden.scene();
    Picture picture = picture_of(scene);
    REQUIRE(golden.has_counts(picture.counts));

    // The golden is chaotic enough to tell a loop that only rounds differently.
    const auto run = textbook::run_on_cpu(textbook::view_of(scene), scene.precision);
    std::size_t missed = 0;
    for (std::size_t at = 0; at < run.counts.size(); ++at) {
      missed += run.counts[at] != picture.counts[at] ? 1U : 0U;
    }
    CHECK(missed < run.counts.size() / 2);
    CHECK(!golden.has_counts({run.counts.begin(), run.counts.end()}));

    picture.rgb[100] ^= 1;
    CHECK(golden.mismatch(picture, "on-purpose").starts_with("1 pixels differ"));
    CHECK(std::filesystem::remove("golden-failures/seahorse.on-purpose.png"));
    CHECK(std::filesystem::remove("golden-failures/seahorse.on-purpose.diff.png"));
  }
}

TEST_SUITE("gpu") {
  TEST_CASE("gpu") {
    RenderOptions options = on_gpu();
    check_goldens(options, "gpu");
    options.band_samples = 300;
    check_goldens(options, "gpu-bands");
  }

  TEST_CASE("gpu_large") {
    const RenderOptions options = on_gpu();
    SUBCASE("a row longer than a tile") {
      Scene scene = Golden("whole-set").scene();
      scene.zoom = "20000";
      scene.im = "0.3";
      scene.width = 40001;
      scene.height = 2;
      scene.samples = 16;
      scene.iterations = 50;
      check_gpu_against_cpu(scene, options);
    }
    SUBCASE("a tile in strips of unequal height") {
      Scene scene;
      scene.width = 1001;
      scene.height = 403;
      scene.iterations = 30;
      for (const Method method : {Method::direct, Method::perturbation}) {
        scene.method = method;
        check_gpu_against_cpu(scene, options);
      }
    }
    SUBCASE("samples that outlast a launch") {
      // Through the neck at -3/4, where c = -3/4 + i t takes about pi / t steps.
      Scene scene;
      scene.im = "1e-6";
      scene.zoom = "1e7";
      scene.width = 1;
      scene.height = 40;
      scene.iterations = 10'000'000;
      for (const Method method : {Method::direct, Method::perturbation}) {
        scene.method = method;
        check_gpu_against_cpu(scene, options);
      }
    }
  }
}

}  // namespace samebrot::test
