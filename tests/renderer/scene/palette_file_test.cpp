// A palette from each kind of file that can hold one.
#include "support.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

Palette palette_in(std::string_view bytes) {
  Scratch scratch;
  return load_palette(path_to_utf8(scratch.write("palette", bytes)));
}

std::string png_with(const std::string& keyword, const std::string& text) {
  PngSample png;
  png.keyword = keyword;
  png.text = text;
  return png.encode();
}

TEST_CASE("a .kfp lends its colours, whatever its formula and colouring") {
  const std::string colors = "Colors: 10,20,30,210,20,130,\r\n";
  const std::string kfp = "Re: 0\r\nFractalType: 6\r\nColorMethod: 7\r\n" + colors;
  CHECK(palette_in(kfp) == parse(colors).palette);
  CHECK(palette_in(kfp).front() == Rgb{30, 20, 10});
  CHECK(palette_in(png_with("Comment", kfp)) == parse(colors).palette);
}

TEST_CASE("rust-fractal's palettes and samebrot's scenes lend theirs") {
  const Palette two{{1, 2, 3}, {4, 5, 6}};
  const std::string rust = "palette = [1, 2, 3, 4, 5, 6, 1, 2, 3]\npalette_iteration_span = 50.0";
  CHECK(palette_in(rust) == two);
  CHECK(parse(rust).color_density == 0.02);
  CHECK(palette_in("zoom = 5\npalette = ['#010203', '#040506']") == two);
  CHECK(palette_in(png_with("samebrot", "palette = 'ember'")) == load_palette("ember"));
}

TEST_CASE("a map stays a map, whatever its notes look like") {
  CHECK(palette_in("1 2 3 a=b\n4 5 6 { colors=000 }") == Palette{{1, 2, 3}, {4, 5, 6}});
  std::string map;
  for (int line = 0; line < 256; ++line) map += "7 8 9\n";
  CHECK(palette_in(map + "Colors: mine") == Palette(256, {7, 8, 9}));
}

TEST_CASE("a file with no palette says so") {
  for (const std::string& bytes :
       {std::string("Re: 0\nIm: 1"), std::string("[location]\nreal = '0'"),
        std::string("A { reset type=mandel }"), png_with("Comment", "2 cats"), png_with("", "")}) {
    check_refusal([&] { palette_in(bytes); }, "holds no palette");
  }
  check_refusal([] { palette_in("palette = [1, 2]"); }, "three numbers");
  Scratch scratch;
  check_refusal([&] { load_scene(scratch.write("a", "palette = 'a'")); }, "name another");
}

}  // namespace
}  // namespace samebrot::test
