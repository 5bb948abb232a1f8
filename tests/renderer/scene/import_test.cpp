// Other programs' files: view, orientation, colours, refusals and warnings.
#include <cmath>
#include <complex>
#include <numbers>

#include "image/png_reader.hpp"
#include "support.hpp"

namespace samebrot::test {
namespace {

using Complex = std::complex<double>;

/// Whether the pixel 2 right of the centre and 1 above it lies at this offset in the plane.
bool maps_to(std::string_view text, Complex expected) {
  const Scene scene = parse(text);
  const Complex offset =
      Complex(2, scene.flip ? -1 : 1) * std::polar(1.0, scene.rotate * std::numbers::pi / 180);
  return std::abs(offset - expected) < 1e-12;
}

void check_one_warning(std::string_view text, std::string_view part) {
  const std::vector<std::string> warnings = parse_scene(text, "file").warnings;
  REQUIRE(warnings.size() == 1);
  CAPTURE(warnings[0]);
  CHECK(warnings[0].find(part) != std::string::npos);
}

TEST_CASE("each program's orientation is kept") {
  CHECK(maps_to("Re: 0", {2, -1}));
  CHECK(maps_to("Re: 0\nImagPointsUp: 1", {2, 1}));
  CHECK(maps_to("Re: 0\nRotateAngle: 90", {1, 2}));
  CHECK(maps_to("Re: 0\nRotateAngle: 90\nImagPointsUp: 1", {1, -2}));

  CHECK(maps_to("location.real = '0'", {2, 1}));
  CHECK(maps_to("transform.reflect = true", {2, -1}));
  CHECK(maps_to("transform.rotate = 90.0", {-1, 2}));
  CHECK(maps_to("[transform]\nrotate = 90.0\nreflect = true", {-1, -2}));
  CHECK(maps_to("[transform]\nrotate = 90.0\nvertical_flip = true", {1, 2}));
  CHECK(maps_to("[transform]\nrotate = 90.0\nreflect = true\nvertical_flip = true", {1, -2}));

  CHECK(maps_to("real = '0'", {2, -1}));
  CHECK(maps_to("real = '0'\nrotate = 90", {1, 2}));
}

TEST_CASE("the centre is kept as written, so -0.1,0.9 is in the upper half-plane") {
  for (const char* text : {"Re: -0.1\nIm: 0.9", "location = {real = '-0.1', imag = '0.9'}",
                           "real = '-0.1'\nimag = '0.9'", "center = [-0.1, 0.9]"}) {
    CHECK(parse(text).re == "-0.1");
    CHECK(parse(text).im == "0.9");
  }
}

TEST_CASE(".kfr: any key may be missing, and its form does not matter") {
  const Scene scene = parse("Re: -1.25\nIm: 1e-5\nZoom: 1.00e014\nIterations: 4036\nPeriod: 7\n");
  CHECK(scene.zoom == "1.00e014");
  CHECK(scene.iterations == 4036);
  CHECK(scene.palette == default_palette());
  CHECK(parse("\xEF\xBB\xBF\r\nPERIOD:7\r\n re :  -1.25 \r\n\r\nIM:1e-5\r\nzoom:\t1.00e014\r\n"
              "MultiColors: \r\niterations: 4036") == scene);
  CHECK(parse("Power: 2").re == "0");
  CHECK(parse("Re: 1\nZoom: ").zoom == "1");
  CHECK(parse("Re: 0\nImageWidth: 800\nImageHeight: 600").height == 600);
  CHECK(parse("Re: 0\nImageWidth: 2400\nTargetWidth: 800").width == 800);
  check_refused("Re: -1.2500\n00001\nIm: 0", "file:2");
  check_refused("Re: 0\nZoom: 1,5E10", "file:2: zoom");
}

TEST_CASE(".kfr: one side of the target gives the other") {
  const auto size = [](const char* text) {
    const Scene scene = parse(text);
    return std::to_string(scene.width) + 'x' + std::to_string(scene.height);
  };
  CHECK(size("ImageWidth: 2400\nImageHeight: 1800\nTargetWidth: 800") == "800x600");
  CHECK(size("ImageWidth: 2400\nImageHeight: 1800\nTargetHeight: 600") == "800x600");
  CHECK(size("TargetWidth: 800") == "800x450");
  CHECK(size("TargetHeight: 450") == "800x450");
  CHECK(size("TargetWidth: 1") == "1x1");
  CHECK(size("ImageWidth: 9\nImageHeight: 9\nTargetWidth: 800\nTargetHeight: 7") == "800x7");
}

TEST_CASE("z^2 + c is read however it is spelled") {
  const std::string start = "Re: 1\nFractalType: 0\nUseHybridFormula: 1\nHybridFormula: ";
  for (const char* formula :
       {"0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0", "0/1|0,0,1,1,2,1,0;1,1,0,0,3,0,0;1",
        "0/1|0,0,0,0,1,1,0;0,0,0,0,1,1,0;2", "0/1|0,0,0,0,2,0.5,0;0,0,0,0,2,0.5,0;0",
        "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0|0,0,0,0,1,1,0;0,0,0,0,0,0,0;0",
        "1/3|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0/2|0,0,0,0,0,0,0;0,0,0,0,2,1,0;0"}) {
    CHECK(parse(start + formula) == parse("Re: 1"));
    CHECK(parse("Power: 3\n" + start + formula) == parse("Re: 1"));
  }
  for (const char* formula :
       {"0", "0/1", "0/1|1,1,0,0,2,1,0;0,0,0,0,0,0,0;0", "0/1|0,0,0,1,2,1,0;0,0,0,0,0,0,0;0",
        "0/1|0,0,0,0,3,1,0;0,0,0,0,0,0,0;0", "0/1|0,0,0,0,2,1,1;0,0,0,0,0,0,0;0",
        "0/1|0,0,0,0,2,1,0;0,0,0,0,0,1,0;0", "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;2",
        "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0|0,0,1,1,1,1,0;0,0,0,0,0,0,0;0",
        "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0",
        "0/1|0,0,0,0,2,1,0;0,0,0,0,0,0,0;0/1|1,1,0,0,2,1,0;0,0,0,0,0,0,0;0"}) {
    check_refused(start + formula, "UseHybridFormula: '1' asks for another formula");
    check_refused("Power: 3\n" + start + formula, "Power: '3'");
  }
  check_refused(start + "0/1|0,0,0,0,2", "file:4: HybridFormula");
  CHECK(parse("[[formula]]\nopcodes = 'store mul add'") == parse("[[formula]]\npower = 2"));
}

TEST_CASE(".kfr: colours are B,G,R, eased round 1,024 entries") {
  const Scene scene = parse("Colors: 10,20,30,210,20,130,\nInteriorColor: 1,2,3,");
  REQUIRE(scene.palette.size() == 1024);
  CHECK(scene.palette[0] == Rgb{30, 20, 10});
  CHECK(scene.palette[512] == Rgb{130, 20, 210});
  // A quarter of the way, (1 - cos 45 degrees) / 2 = 0.146.
  CHECK(scene.palette[128] == Rgb{44, 20, 39});
  CHECK(scene.palette[896] == scene.palette[128]);
  CHECK(scene.interior_color == Rgb{3, 2, 1});
  check_refused("Colors: 1,2,3,4,", "Colors");
  check_refused("Colors: 1,2,300,", "Colors: '300'");
}

/// Of one point outside the set.
double smooth_count(double radius) {
  const Complex c(0.26, 0.001);
  int count = 0;
  Complex z;
  for (; std::abs(z) <= radius; ++count) z = z * z + c;
  return count + 1 - std::log2(std::log(std::abs(z)) / std::log(radius));
}

TEST_CASE(".kfr: a point gets the entry count / IterDiv + ColorOffset") {
  const auto check = [&](const std::string& bailout, double radius) {
    const Scene scene = parse("Colors: 0,0,0,\nIterDiv: 0.25\nColorOffset: 100\n" + bailout);
    REQUIRE(scene.color_scale == ColorScale::linear);
    const double cycles =
        smooth_count(scene.escape_radius) * *scene.color_density + scene.color_offset;
    const double theirs = (smooth_count(radius) - 1) / 0.25 + 100;
    CHECK(std::abs(std::remainder(cycles * 1024 - theirs, 1024)) < 0.001);
  };
  check("", 10000);
  check("SmoothingMethod: 0\nBailoutRadiusPreset: 1", 2);
  check("SmoothingMethod: 0\nBailoutRadiusPreset: 3\nBailoutRadiusCustom: 25", 25);

  const Scene root = parse("Colors: 0,0,0,\nColorMethod: 1\nIterDiv: 0.5\nColorOffset: 256");
  CHECK(root.color_scale == ColorScale::sqrt);
  CHECK(root.color_density == 1.0 / 512);
  CHECK(root.color_offset == 0.25);
}

TEST_CASE(".kfr: another method keeps the colours only if it is a function of the count") {
  const Scene logarithm = parse_scene("Colors: 1,2,3,\nColorMethod: 3", "file").scene;
  CHECK(logarithm.palette.front() == Rgb{3, 2, 1});
  CHECK_FALSE(logarithm.color_density.has_value());
  CHECK(parse_scene("Colors: 1,2,3,\nColorMethod: 7", "file").scene.palette == default_palette());
}

TEST_CASE(".f3.toml: defaults, tables, dotted keys and multi-line strings") {
  const Scene home = parse("program = \"fraktaler-3\"\nversion = \"3.1\"");
  CHECK((home.re == "0" && home.im == "0" && home.zoom == "1"));
  CHECK((home.width == 1024 && home.height == 576 && home.iterations == 1024));
  CHECK(home.escape_radius == 625);

  const Scene scene = parse(
      "location.real = \"\"\"\n-1.25\\\n0001\\\n\"\"\"\nlocation.zoom = \"4.4e40\"\n"
      "[image]\nwidth = 960\n[bailout]\niterations = 3000000000\nescape_radius = 40.0\n"
      "[transform]\nstretch_angle = 45.0\nstretch_amount = 1e-13\n"
      "[[formula]]\nopcodes = \"sqr add\"\n[[formula]]\nabs_x = false\npower = 2\n");
  CHECK(scene.re == "-1.250001");
  CHECK(scene.zoom == "4.4e40");
  CHECK(scene.width == 960);
  CHECK(scene.iterations == 3'000'000'000);
  CHECK(scene.escape_radius == 40);
}

TEST_CASE("rust-fractal: location and size") {
  const Scene scene =
      parse("real = '-1.7'\nzoom = '2.70E8000'\niterations = 10000000000\nimage_height = 90");
  CHECK(scene.zoom == "2.70E8000");
  CHECK(scene.iterations == 10'000'000'000);
  CHECK(scene.height == 90);
}

TEST_CASE("rust-fractal: a point's place in the palette is count / span + offset") {
  const Scene scene = parse(
      "real = '0'\npalette = [1, 2, 3, 4, 5, 6, 1, 2, 3]\n"
      "palette_iteration_span = 20.0\npalette_offset = 0.25");
  CHECK(scene.palette == Palette{{1, 2, 3}, {4, 5, 6}});
  REQUIRE(scene.color_scale == ColorScale::linear);
  const double cycles =
      smooth_count(scene.escape_radius) * *scene.color_density + scene.color_offset;
  CHECK(std::abs(std::remainder(cycles - (smooth_count(1e8) / 20 + 0.25), 1)) < 1e-5);
  CHECK(parse("real = '0'\npalette = [1, 2, 3]").color_density == 0.01);
  CHECK_FALSE(parse("real = '0'").color_density.has_value());
}

std::string imagina(const std::string& re, const std::string& size,
                    const std::string& formula = "Mandelbrot") {
  return "Formula: " + formula + "\r\nLocation:\r\n\tRe: " + re +
         "\r\n\tIm: 0.1000\r\n\tSize: " + size + "\r\n\tIterations: 5000\r\n";
}

TEST_CASE("Imagina: numbers are hexadecimal, and Size is half the height") {
  CHECK(parse(imagina("-0.c000", "8@-03")) ==
        parse("re = -0.75\nim = 6.25e-2\nzoom = 1.024e3\niterations = 5000"));
  CHECK(parse(imagina("-1.8", "2")).re == "-1.5");
  CHECK(parse(imagina("0.000", "2")).re == "0");
  // 2^2001, and 1/3 to 400 hexadecimal places.
  const Scene deep = parse(imagina("0." + std::string(400, '5'), "1@-500"));
  CHECK(deep.zoom == "2.29626139054850904847e602");
  CHECK(deep.re.starts_with("0." + std::string(481, '3')));

  check_refused(imagina("0", "2", "Burning ship"), "file:1: Formula");
  check_refused(imagina("0", "1.5e-10"), "file:5: Size: '1.5e-10' is not one of Imagina's");
  check_refused(imagina("0", "0"), "file:5: Size");
  check_refused(imagina("1@99999999999999999999", "2"), "file:3: Re");
  check_refused(imagina("0", ""), "lacks Size");
  CHECK(parse("Location:\nRe: 0.5\nZoom: 10").re == "0.5");
}

TEST_CASE("another formula or transform is refused by name") {
  check_refused("FractalType: 999", "FractalType: '999'");
  check_refused("Re: 0\nPower: 3", "file:2: Power");
  for (const std::string key :
       {"UseHybridFormula", "SeedR", "SeedI", "StretchAmount", "ExponentialMap"}) {
    check_refused("Re: 0\n" + key + ": 1", key);
  }
  for (const std::string line : {"abs_x = true", "abs_y = true", "neg_x = true", "neg_y = true",
                                 "power = 3", "opcodes = 'sqr rot{1} add'"}) {
    check_refused("[[formula]]\n" + line + "\n[[formula]]\npower = 2\nopcodes = 'sqr add'",
                  "file:2: formula." + line.substr(0, 5));
  }
  check_refused("transform.stretch_amount = -20.0", "stretch_amount");
  check_refused("transform.exponential_map = true", "exponential_map");
  check_refused("transform.shear = 1.0", "transform.shear");
  check_refused("real = '0'\nfractal_type = 'burning_ship'", "fractal_type");
  check_refused("real = '0'\nfractal_power = 3", "fractal_power");
}

TEST_CASE("a colouring that is lacking gets one warning") {
  check_one_warning("Re: 0\nColorMethod: 7\nSlopes: 1\nMultiColor: 1",
                    "ColorMethod, Slopes, MultiColor");
  check_one_warning("Re: 0\nUseOpenGL: 1\nGLSL: vec3\\ colour()\\ {}", "GLSL");
  check_one_warning("location.zoom = '2'\n[colour]\nshader = '''\nRe: it's \"x\" # 1.0\n'''",
                    "colour");
  check_one_warning("real = '0'\npalette = [0, 0, 0, 255]", "palette");
  check_one_warning("real = '0'\npalette_iteration_span = 0", "palette_iteration_span");
  for (const std::string line :
       {"coloring_type = 'stripe'", "lighting = true", "distance_color = true",
        "analytic_derivative = true", "palette_cyclic = false"}) {
    check_one_warning("real = '0'\n" + line, line.substr(0, line.find(' ')));
  }
  check_one_warning("Re: 0\nUseOpenGL: 1\nUseSRGB: 1", "UseSRGB");
  check_one_warning("Re: 0\nIterDiv: 0.1", "IterDiv");
  check_one_warning("Re: 0\nColorOffset: 7", "ColorOffset");
}

TEST_CASE("any other setting that would change the picture is named") {
  check_one_warning(
      "real = '0'\nframes = 9\nframe_offset = 2\nremove_centre = true\njitter = 'yes'",
      "frames, frame_offset, remove_centre, jitter");
  check_one_warning("location.zoom = '2'\nrender.zoom_out_sequence = true", "zoom_out_sequence");
  check_one_warning("Re: 0\nRotate: 0\nRatio: 90", "Ratio");
  check_one_warning("Re: 0\nRotate: 4.712389\nRatio: 360", "Rotate");
}

TEST_CASE("unknown keys are named, with the program whose file it was taken for") {
  check_one_warning("real = '0'\nimaginary = '1'\n[view]\nradius = 1e-9",
                    "rust-fractal, ignoring the unknown keys 'imaginary', 'view.radius'");
  check_one_warning("iterations = 5\n[location]\nre = '1'",
                    "Fraktaler 3, ignoring the unknown keys 'iterations', 'location.re'");
  check_one_warning("Center: 0,1\nZoom: 5", "Kalles Fraktaler, ignoring the unknown keys 'center'");
  std::string many = "real = '0'";
  for (int key = 0; key < 1000; ++key) many += "\nkey" + std::to_string(key) + " = 1";
  check_one_warning(many, "'key19', and 980 more");
}

TEST_CASE("keys that leave the picture alone get no warning") {
  CHECK(parse("real = '1'\nframes = 1\nframe_offset = 0\nzoom_scale = 2.0\njitter = false\n"
              "glitch_tolerance = 1e-6\ncoloring_type = 'smooth'\npalette_cyclic = true") ==
        parse("real = '1'"));
  CHECK(parse("location.real = '1'\nreference.period = 3\nbailout.maximum_bla_steps = 9") ==
        parse("location.real = '1'"));
  CHECK(parse("Re: 1\nRatio: 360.0\nGuessing: 1\nSettingsVersion: 2150500") == parse("Re: 1"));
}

TEST_CASE("a PNG's comment is read, before or after its pixels") {
  Scratch scratch;
  PngSample png;
  png.interlaced = true;
  png.keyword = "Comment";
  for (const char* text : {"Re: 0.25\r\nZoom: 1E400\r\n", "location.zoom = \"1E400\"\n"}) {
    for (const unsigned form : {0U, 1U, 2U, 3U}) {
      png.text = text;
      png.text_after_pixels = (form & 1U) != 0;
      png.text_compressed = (form & 2U) != 0;
      Scene expected = parse(text);
      expected.width = png.width;
      expected.height = png.height;
      CHECK(load_scene(scratch.write("picture", png.encode())).scene == expected);
    }
  }
}

TEST_CASE("a PNG's comment may be prose, but faulty parameters are named") {
  Scratch scratch;
  PngSample png;
  png.keyword = "Comment";
  const auto load = [&](const char* text) {
    png.text = text;
    load_scene(scratch.write("a.png", png.encode()));
  };
  for (const char* prose :
       {"Created with a paint program", "The set of z = z^2 + c, by me", "quality = 90",
        "zoom=3x, f=2.8", "Re: your photo", "Zoom: 3x\nTaken at noon"}) {
    CAPTURE(prose);
    CHECK_THROWS_AS(load(prose), PngWithoutScene);
  }
  check_refusal([&] { load("Re: 0\r\nIm: 0\r\nPower: 3\r\n"); }, "Power: '3'");
  check_refusal([&] { load("Re: 0\nIm: 0\nZoom: 1,5"); }, "(Comment):3");
  check_refusal([&] { load("program = \"fraktaler-3\"\n[[formula]]\npower = 3"); },
                "formula.power");
}

}  // namespace
}  // namespace samebrot::test
