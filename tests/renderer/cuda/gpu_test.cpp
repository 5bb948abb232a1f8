// On a GPU, scenes at the ends of what is allowed give what they give on the CPU.
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "renderer/api/streamed.hpp"
#include "samebrot/machine.hpp"

namespace samebrot::test {
namespace {

/// Calls `check` with the largest radius, for each method, precision and shading.
template <class Check>
void for_each_method(const Check& check) {
  const GpuSurvey survey = survey_gpus();
  const char* const required = std::getenv("SAMEBROT_REQUIRE_GPU");
  if (survey.gpus.empty() && (required == nullptr || std::string_view(required) != "1")) {
    std::printf("SKIPPED: %s\n", survey.problem.c_str());
    std::fflush(stdout);
    std::_Exit(77);
  }
  RenderOptions gpu = on_cpu();
  gpu.backend = Backend::cuda;
  for (const Method method : {Method::direct, Method::perturbation}) {
    for (const Precision precision : {Precision::double_precision, Precision::single_precision}) {
      for (const Shading shading : {Shading::none, Shading::distance}) {
        Scene scene;
        scene.method = method;
        scene.precision = precision;
        scene.width = 160;
        scene.shading = shading;
        scene.escape_radius = 1e9;
        check(scene, gpu);
      }
    }
  }
}

}  // namespace

TEST_CASE("counts in pieces") {
  for_each_method([](Scene scene, RenderOptions gpu) {
    scene.height = 9;
    scene.samples = 3;
    for (const std::uint64_t most : {200U, 20'000U}) {
      gpu.band_samples = most;
      check_streamed(scene, gpu, most, picture_of(scene));
    }
  });
}

TEST_CASE("the largest limit") {
  for_each_method([](Scene scene, RenderOptions gpu) {
    scene.height = 1;
    // No sample may lie on the cusp, where one GPU thread would take minutes to settle.
    scene.zoom = "240";
    scene.iterations = 1'000'000'000'000'000'000;
    gpu.band_samples = 20'000;
    check_streamed(scene, gpu, gpu.band_samples, picture_of(scene));
  });
}

}  // namespace samebrot::test
