// The library leaves its caller's current CUDA device alone, and makes no context there.
#include <cuda_runtime_api.h>
#include <doctest/doctest.h>

#include <thread>

#include "mock_runtime.hpp"
#include "samebrot/machine.hpp"
#include "support/picture.hpp"

namespace samebrot::test {
namespace {

int device_in_use() {
  int device = -1;
  REQUIRE(cudaGetDevice(&device) == cudaSuccess);
  return device;
}

}  // namespace

TEST_CASE("rendering on one GPU leaves the caller's device and the other GPUs alone") {
  for (const int own : {0, 1}) {
    for (const std::string ending : {"done", "no memory", "failed launch", "cancelled"}) {
      CAPTURE(ending);
      MockRuntime& mock = fresh_mock_runtime();
      // A caller that has never chosen a device is on 0, with no context.
      if (own != 0) REQUIRE(cudaSetDevice(own) == cudaSuccess);
      const unsigned own_contexts = mock.contexts;
      mock.out_of_memory = ending == "no memory";
      mock.launches_fail = ending == "failed launch";
      mock.endless = ending == "cancelled";

      std::atomic<bool> cancel = false;
      RenderOptions options = on_cpu();
      options.backend = Backend::cuda;
      options.device = 2;
      options.cancel = &cancel;
      options.progress = [&, caller = std::this_thread::get_id()](double) {
        CHECK((std::this_thread::get_id() == caller));
        CHECK(device_in_use() == own);
        cancel = mock.endless.load();
      };
      Scene scene;
      scene.width = scene.height = scene.samples = 2;
      CHECK(survey_gpus().gpus.size() == 3);
      {
        Renderer renderer(options);
        if (ending == "done") {
          picture_of(scene, renderer);
        } else if (ending == "cancelled") {
          CHECK_THROWS_AS(picture_of(scene, renderer), Cancelled);
        } else {
          CHECK_THROWS_AS(picture_of(scene, renderer), MachineError);
        }
        CHECK(device_in_use() == own);
      }
      CHECK(device_in_use() == own);
      CHECK(mock.contexts.load() == (own_contexts | 0b100));
      CHECK(mock.worked_on.load() == 0b100);
      CHECK(mock.allocations.load() == 0);
    }
  }
}

TEST_CASE("a sink that changes the device does not move the rendering") {
  const MockRuntime& mock = fresh_mock_runtime();
  RenderOptions options;
  options.backend = Backend::cuda;
  options.band_samples = 4;
  Scene scene;
  scene.width = scene.height = 4;
  Renderer(options).render(scene, [](const Band&) { REQUIRE(cudaSetDevice(1) == cudaSuccess); });
  CHECK(device_in_use() == 1);
  CHECK(mock.worked_on.load() == 0b001);
}

}  // namespace samebrot::test
