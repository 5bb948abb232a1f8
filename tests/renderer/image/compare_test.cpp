// Comparing PNGs of every kind, and folders of them.
#include "image/compare.hpp"

#include "image/compare_folders.hpp"
#include "renderer/scene/support.hpp"
#include "support/png_files.hpp"

namespace samebrot::test {
namespace {

ImageComparison compare(const PngSample& a, const PngSample& b, const ByteSink& difference = {}) {
  Scratch scratch;
  return compare_images(scratch.write("a.png", a.encode()), scratch.write("b.png", b.encode()),
                        difference);
}

/// `png` with `amount` added to one sample.
PngSample changed(PngSample png, unsigned at_x, unsigned at_y, unsigned at_channel, int amount) {
  png.sample = [=, old = png.sample](unsigned x, unsigned y, unsigned channel) {
    const bool here = x == at_x && y == at_y && channel == at_channel;
    return old(x, y, channel) + static_cast<unsigned>(here ? amount : 0);
  };
  return png;
}

TEST_CASE("the same pixels are the same in every colour type and depth") {
  const auto is_white = [](unsigned x, unsigned y) { return (x * x + y) % 3 == 0; };
  const auto black_and_white = [&](int color_type, int bit_depth, bool interlaced) {
    PngSample png;
    png.width = 13;
    png.height = 11;
    png.color_type = color_type;
    png.bit_depth = bit_depth;
    png.interlaced = interlaced;
    if (color_type == 3) png.colors = {{0, 0, 0}, {255, 255, 255}};
    const unsigned full = color_type == 3 ? 1 : (1U << bit_depth) - 1;
    const unsigned alpha = color_type == 4 ? 1 : 3;
    png.sample = [=](unsigned x, unsigned y, unsigned channel) {
      return channel == alpha || is_white(x, y) ? full : 0;
    };
    return png;
  };
  const PngSample plain = black_and_white(2, 8, false);
  for (const int type : {0, 2, 3, 4, 6}) {
    for (const int depth : {1, 2, 4, 8, 16}) {
      if (depth < 8 ? type != 0 && type != 3 : depth == 16 && type == 3) continue;
      for (const bool interlaced : {false, true}) {
        INFO("type ", type, ", depth ", depth, ", interlaced ", interlaced);
        const PngSample png = black_and_white(type, depth, interlaced);
        CHECK(compare(plain, png).same());
        CHECK(compare(plain, changed(png, 12, 10, 0, 1)).differing_pixels == 1);
      }
    }
  }
}

TEST_CASE("a difference in alpha alone is a difference") {
  PngSample png;
  png.color_type = 6;
  CHECK(compare(png, changed(png, 0, 0, 3, 1)).differing_pixels == 1);

  png.color_type = 3;
  png.colors.resize(256);
  PngSample transparent = png;
  transparent.alphas = {0};
  CHECK(compare(png, transparent).largest_difference == 255);
}

TEST_CASE("differences are counted, placed, measured and drawn") {
  const PngSample png;
  Bytes drawn;
  const ImageComparison result =
      compare(png, changed(changed(png, 1, 2, 0, -3), 4, 1, 2, 9), append_to(drawn));
  CHECK_FALSE(result.same());
  CHECK(result.differing_pixels == 2);
  CHECK((result.first_x == 4 && result.first_y == 1));
  CHECK(result.largest_difference == 9);
  CHECK(result.mean_difference == 6);

  Scratch scratch;
  const Bytes rgb = read_png(scratch.write("d.png", std::string(drawn.begin(), drawn.end()))).rgb;
  REQUIRE(rgb.size() == 5 * 4 * 3);
  for (std::size_t pixel = 0; pixel < 20; ++pixel) {
    CHECK((rgb[3 * pixel] != rgb[3 * pixel + 2]) == (pixel == 1 * 5 + 4 || pixel == 2 * 5 + 1));
  }
}

TEST_CASE("other sizes differ, with no difference picture") {
  PngSample tall;
  tall.height += 1;
  Bytes drawn;
  CHECK_FALSE(compare(PngSample{}, tall, append_to(drawn)).same());
  CHECK(drawn.empty());
}

TEST_CASE("folders are paired by name") {
  Scratch scratch;
  const std::string plain = PngSample{}.encode();
  const auto compare_both = [&] {
    return compare_folders(scratch.folder() / "a", scratch.folder() / "b");
  };
  scratch.write("a/notes.txt", "a");
  check_refusal(compare_both, "cannot read the folder");
  scratch.write("b/notes.txt", "b");
  check_refusal(compare_both, "holds a .png");

  for (const char* name : {"a/1.png", "b/1.png", "a/deep/2.PNG", "b/deep/2.PNG"}) {
    scratch.write(name, plain);
  }
  CHECK(compare_both().same());

  SUBCASE("a changed picture") {
    scratch.write("b/deep/2.PNG", changed(PngSample{}, 0, 0, 0, 1).encode());
    CHECK(compare_both().pairs.at(1).result.differing_pixels == 1);
  }
  SUBCASE("one only in the first") {
    scratch.write("a/3.png", plain);
    CHECK(compare_both().only_in_a.size() == 1);
  }
  SUBCASE("one only in the second") {
    scratch.write("b/3.png", plain);
    CHECK(compare_both().only_in_b.size() == 1);
  }
  CHECK_FALSE(compare_both().same());
}

}  // namespace
}  // namespace samebrot::test
