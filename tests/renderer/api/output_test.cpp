// write_image(), as a user of the library calls it.
#include "samebrot/output.hpp"

#include <doctest/doctest.h>

#include <atomic>
#include <filesystem>
#include <iterator>
#include <random>
#include <stdexcept>
#include <string>

#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

struct Studio {
  Studio() {
    fs::create_directory(folder);
    scene.width = 90;
    scene.height = 50;
    scene.iterations = 200;
    options.backend = Backend::cpu;
  }
  ~Studio() { fs::remove_all(folder); }

  fs::path folder = "output-test-" + std::to_string(std::random_device()());
  OutputPaths paths{folder / "a.png", folder / "a.npy"};
  Scene scene;
  RenderOptions options;
};

TEST_CASE_FIXTURE(Studio, "the files hold the scene, and ignore the size of bands") {
  const std::string digest = write_image(scene, paths, options).digest;
  CHECK(load_scene(paths.png).scene == scene);
  CHECK(fs::file_size(paths.counts) == 128 + 90 * 50 * 8);

  options.band_samples = 700;
  CHECK(write_image(scene, {folder / "b.png", folder / "b.npy"}, options).digest == digest);
  CHECK((read_small_file(folder / "b.png") == read_small_file(paths.png)));
  CHECK((read_small_file(folder / "b.npy") == read_small_file(paths.counts)));
}

TEST_CASE_FIXTURE(Studio, "cancelling half-way leaves the older files, and no others") {
  write_image(scene, paths, options);
  const std::string older = read_small_file(paths.png);

  std::atomic<bool> cancel = false;
  options.cancel = &cancel;
  options.band_samples = 700;
  options.progress = [&](double fraction) { cancel = fraction > 0.5; };
  scene.zoom = "3";
  CHECK_THROWS_AS(write_image(scene, paths, options), Cancelled);
  CHECK((read_small_file(paths.png) == older));
  CHECK(std::distance(fs::directory_iterator(folder), {}) == 2);
}

TEST_CASE_FIXTURE(Studio, "a renderer that keeps no counts cannot write them") {
  Renderer renderer(options);
  CHECK_THROWS_AS(write_image(scene, paths, renderer), std::invalid_argument);
}

}  // namespace
}  // namespace samebrot
