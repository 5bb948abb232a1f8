// Fractint's .par files: entries, views, colours and refusals.
#include <cmath>

#include "support.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

std::string entry(const std::string& commands) { return "A { reset " + commands + " }"; }

TEST_CASE(".par: center-mag keeps every digit, and its rotation turns the image") {
  const std::string re = "-1." + std::string(400, '7');
  const Scene deep = parse(entry("center-mag=" + re + "/+0.25/3.5e+390 maxiter=3000000000"));
  CHECK(deep.re == re);
  CHECK(deep.im == "0.25");
  CHECK(deep.zoom == "7e390");
  CHECK(deep.iterations == 3'000'000'000);
  CHECK(deep.width * 3 == deep.height * 4);

  const Scene wide = parse(entry("center-mag=0/0/1/0.75/30"));
  CHECK(wide.width * 9 == wide.height * 16);
  CHECK(wide.rotate == -30);
  CHECK(!wide.flip);
  CHECK(wide.iterations == 150);
}

TEST_CASE(".par: corners and center-mag agree on turned and mirrored views") {
  const auto same = [](const std::string& corners, const std::string& center) {
    Scene a = parse(entry("corners=" + corners));
    const Scene b = parse(entry("center-mag=" + center));
    CHECK(std::fmod(a.rotate - b.rotate, 360) == 0);
    a.rotate = b.rotate;
    CHECK(to_toml(a) == to_toml(b));
  };
  same("-1.4/-0.2/-0.25/0.75", "-0.8/0.25/2/1.1111111");
  same("1/-1/-1/1", "0/0/1/-1.3333333");
  // The picture's right points down the imaginary axis, and its top along the real one.
  same("1/-1/-2/2/-1/2", "0/0/1/0.6666667/90");
  CHECK(parse(entry("type=mandel")) == parse(entry("corners=-2.5/1.5/-1.5/1.5")));

  const std::string zeros(350, '0');
  const Scene deep = parse(entry("corners=1." + zeros + "1/1." + zeros + "5/-1e-351/1e-351"));
  CHECK(deep.re == "1." + zeros + "3");
  CHECK(deep.zoom == "2e351");
  CHECK(deep.width == 2 * deep.height);
}

TEST_CASE(".par: colours are decoded and blended, and the first is not in the cycle") {
  const Scene scene = parse(entry("colors=AZ_z00<2>0z`a0z inside=0"));
  CHECK(scene.interior_color == Rgb{40, 142, 146});
  CHECK(scene.palette ==
        Palette{{255, 0, 0}, {170, 85, 48}, {85, 170, 101}, {0, 255, 150}, {154, 0, 255}});
  CHECK(scene.color_scale == ColorScale::linear);
  CHECK(scene.color_density == 0.2);
  // The middle of its first band is the smooth count 2.5 at radius 2, and so 5.5 at radius 256.
  CHECK(std::abs(std::remainder(5.5 * 0.2 + scene.color_offset, 1)) < 1e-12);
  CHECK(parse(entry("colors=000z000z0")).interior_color == Rgb{255, 0, 0});
  CHECK(parse(entry("colors=000z000z0 maxiter=4 inside=maxiter")).interior_color == Rgb{0, 255, 0});
  CHECK(parse(entry("colors=#000000#102030<1>#304050")).palette ==
        Palette{{16, 32, 48}, {32, 48, 64}, {48, 64, 80}});
  check_refused(entry("colors=000z0"), "'z0'");
  check_refused(entry("colors=000<254>000000"), "up to 256");
}

TEST_CASE(".par: comments, continued lines, prose and formulas change nothing") {
  const Scene plain = parse(entry("center-mag=-0.75/0.1/20 colors=000zA0<9>0Az"));
  CHECK(parse("Dear list,\r\n; x=1 {\r\nfrm:F { reset=1, z=z*z }\r\n3 cheers{; note }\r\n"
              " RESET=2004 Type=Mandel center-mag=-0.7\\\r\n  5/0.1/20 ; colors=000\r\n"
              " colors=000zA0<\\ \r\n\r\n 9>0Az}\r\nYours\r\n\x1A") == plain);
  CHECK(parse("# A { type=julia }\nzoom = 3").zoom == "3");
}

TEST_CASE(".par: an entry is chosen by name") {
  Scratch scratch;
  const auto file = scratch.write(
      "f.par",
      "J { type=julia }\nOne { reset maxiter=1 }\nTwo 1/2 { reset maxiter=2 }\nCut { reset");
  CHECK(load_scene(file / "ONE").scene.iterations == 1);
  CHECK(load_scene(file / "Two 1/2").scene.iterations == 2);
  check_refusal([&] { load_scene(file); }, "are 'One', 'Two 1/2', 'Cut'");
  check_refusal([&] { load_scene(file / "Three"); }, "no entry 'Three'");
  check_refusal([&] { load_scene(file / "J"); }, "f.par:1: type: 'julia'");
  check_refusal([&] { load_scene(file / "Cut"); }, "no closing brace");
  check_refusal([&] { load_scene(scratch.write("a.toml", "zoom = 2") / "One"); }, "holds no 'One'");
}

TEST_CASE(".par: a map is looked for beside the file") {
  Scratch scratch;
  const auto file = scratch.write("f.par", entry("colors=@C:\\MAPS\\SEA"));
  REQUIRE(load_scene(file).warnings.size() == 1);
  check_refusal([&] { load_palette(path_to_utf8(file)); }, "not beside the file");
  scratch.write("sea.map", "0 0 0\n1 2 3\n4 5 6\n");
  CHECK(load_scene(file).scene.palette == Palette{{1, 2, 3}, {4, 5, 6}});
}

TEST_CASE(".par: what cannot be drawn is refused or named") {
  for (const std::string key : {"params=0.1/0", "initorbit=1/0", "invert=1/0/0", "corners=0/0/1/1",
                                "corners=0/1/0/1/0", "center-mag=1/2"}) {
    check_refused(entry(key), key.substr(0, key.find('=')));
  }
  check_refused(entry("\nmaxiter=many"), "file:2: iterations");
  check_refused(entry("center-mag=0/0/0"), "zoom");
  for (const std::string key : {"logmap=yes", "outside=summ", "inside=zmag", "maxitr=5"}) {
    const auto warnings = parse_scene(entry("colors=000zzz " + key), "file").warnings;
    REQUIRE(warnings.size() == 1);
    CHECK(warnings[0].find(key.substr(0, key.find('='))) != std::string::npos);
  }
  const auto skewed = parse_scene(entry("corners=0/1/0/1/-1/0"), "file").warnings;
  REQUIRE(skewed.size() == 1);
  CHECK(skewed[0].find("skew of 45.0 degrees") != std::string::npos);
}

}  // namespace
}  // namespace samebrot::test
