// The scene in a PNG.
#include "support.hpp"
#include "support/png_files.hpp"

namespace samebrot::test {
namespace {

TEST_CASE("a PNG that is cut short or changed anywhere is refused") {
  Scratch scratch;
  PngSample png;
  png.keyword = scene_keyword;
  png.text = "zoom = '2'";
  for (const bool interlaced : {false, true}) {
    png.interlaced = interlaced;
    const std::string whole = png.encode();
    for (std::size_t at = 0; at < whole.size(); ++at) {
      CAPTURE(at);
      std::string flipped = whole;
      flipped[at] = static_cast<char>(flipped[at] ^ 4);
      for (const std::string& bytes : {whole.substr(0, at), flipped}) {
        const auto file = scratch.write("bad.png", bytes);
        check_refusal([&] { read_png(file); }, "bad.png");
        check_refusal([&] { load_scene(file); }, "bad.png");
      }
    }
  }
}

TEST_CASE("a written PNG gives back its scene, even a long one") {
  Scratch scratch;
  Scene scene;
  scene.re = "0." + std::string(9'000'000, '3');
  const auto file = scratch.folder() / "a.png";
  write_png(file, {1, 1, to_toml(scene)}, Bytes{1, 2, 3});
  CHECK(load_scene(file).scene == scene);
}

}  // namespace
}  // namespace samebrot::test
