// samebrot's own scenes: numbers, keys, limits, palettes and the written form.
#include <cmath>
#include <limits>
#include <random>
#include <set>

#include "scene/decimal.hpp"
#include "scene/load.hpp"
#include "scene/palette.hpp"
#include "support.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

Scene with(std::string_view key, std::string_view text) {
  Scene scene;
  set_scene_value(scene, key, text);
  return scene;
}

TEST_CASE("a decimal is reduced to its digits and exponent") {
  const Decimal number = parse_decimal("-0012.3400E+014", "x");
  CHECK(number.negative);
  CHECK(number.digits == "1234");
  CHECK(number.exponent == 12);
  CHECK(parse_decimal("+.5", "x").exponent == -1);
  CHECK(parse_decimal("500.", "x").exponent == 2);
  for (const char* zero : {"0", "-0.0", "0e99999999999999999999999", "-1e-999999999999"}) {
    const Decimal read = parse_decimal(zero, "x");
    CHECK((read.digits.empty() && !read.negative && read.exponent == 0));
  }
  for (const char* text : {"", ".", "-", "e5", "1e", "1e+", "1.2.3", "1,5", "1 5", "0x10", "nan",
                           "inf", "--1", "1e1.5"}) {
    check_refusal([&] { parse_decimal(text, "re"); }, "re: ");
  }
}

TEST_CASE("conversion to double rounds once, to nearest") {
  const auto convert = [](const char* text) { return to_double(parse_decimal(text, "x")); };
  CHECK(convert("-0.1") == -0.1);
  CHECK(convert("9007199254740993") == 0x1p53);
  CHECK(convert("9007199254740993.0000000000000000000000000001") == 0x1p53 + 2);
  CHECK(convert("1e-5000") == 0);
  CHECK(std::isinf(convert("1e999999999999")));
}

TEST_CASE("each limit is exact") {
  struct Limit {
    const char *key, *too_low, *least, *most, *too_high;
  };
  for (const Limit& limit : std::initializer_list<Limit>{
           {"width", "0", "1", "1000000", "1000001"},
           {"height", "-1", "1", "1e6", "4294967297"},
           {"samples", "0", "1", "16", "17"},
           {"iterations", "0", "1", "1e18", "1000000000000000001"},
           {"zoom", "0.99999999999999999999e-6", "1e-6", "1e1000000",
            "1.0000000000000000001e1000000"},
           {"re", "-1000000.00000000000000001", "-1e6", "1e6", "1e99999999999999999999"},
           {"im", "-1e7", "-1e6", "1e6", "1000000.00000000000000001"},
           {"escape_radius", "1.999", "2", "1e9", "1000000001"},
           {"orbit_bits", "127", "128", "4000000", "4000001"},
           {"color_density", "0", "1e-300", "1e6", "1000001"}}) {
    CHECK_NOTHROW(validate(with(limit.key, limit.least)));
    CHECK_NOTHROW(validate(with(limit.key, limit.most)));
    check_refusal([&] { with(limit.key, limit.too_low); }, limit.key);
    check_refusal([&] { with(limit.key, limit.too_high); }, limit.key);
  }
}

TEST_CASE("a flag's text sets its keys") {
  CHECK(with("center", " -0.1 , 0.9") == parse("re = '-0.1'\nim = '0.9'"));
  CHECK(with("center", "-0.1,0.9").im == "0.9");
  CHECK(with("size", "640X360").width == 640);
  CHECK(with("method", "Perturbation").method == Method::perturbation);
  CHECK(with("precision", "single").precision == Precision::single_precision);
  CHECK(with("interior_color", "#FF8001").interior_color == Rgb{255, 128, 1});
  CHECK(with("orbit_bits", "auto") == Scene{});
  check_refusal([] { with("center", "-0,75,0,1"); }, "RE,IM");
  check_refusal([] { with("size", "640"); }, "WxH");
  check_refusal([] { with("iterations", "10.5"); }, "whole");
  check_refusal([] { with("method", "fast"); }, "auto, direct, perturbation");
  check_refusal([] { with("interior_color", "#12345g"); }, "interior_color");
  check_refusal([] { with("zoom", std::string(100000, '9') + "\nx"); }, "zoom");
}

TEST_CASE("validate refuses what no text could have set") {
  const auto check = [](auto member, const auto& value, const char* key) {
    Scene scene;
    scene.*member = value;
    check_refusal([&] { validate(scene); }, key);
    check_refusal([&] { to_toml(scene); }, key);
  };
  check(&Scene::re, "1\"\nflip = true", "re");
  check(&Scene::zoom, "", "zoom");
  check(&Scene::width, 0U, "width");
  check(&Scene::rotate, std::numeric_limits<double>::quiet_NaN(), "rotate");
  check(&Scene::color_density, std::numeric_limits<double>::infinity(), "color_density");
  check(&Scene::palette, Palette{}, "palette");
  check(&Scene::palette, Palette(4097), "palette");
  check(&Scene::recipe, 2U, "recipe");
}

// The text is part of every PNG, whose bytes are promised to be the same everywhere.
TEST_CASE("a scene is written in one fixed form") {
  const std::string text = R"(recipe = 1
re = "-0.7500"
im = "+1E-30"
zoom = "1.00e014"
width = 3
height = 2
iterations = 1000000000000000000
samples = 4
rotate = -8.44477
flip = true
escape_radius = 1000000000
method = "direct"
precision = "single"
orbit_bits = 512
shading = "distance"
color_scale = "linear"
color_density = 1e-07
color_offset = 0.30000000000000004
interior_color = "#0a0b0c"
palette = [
  "#000000", "#ff8000",
]
)";
  CHECK(to_toml(parse(text)) == text);
  Scene negative_zero;
  negative_zero.rotate = -0.0;
  CHECK(to_toml(negative_zero) == to_toml(Scene{}));
}

TEST_CASE("random scenes read back as they were written") {
  std::mt19937_64 random(1);
  const auto real = [&] {
    const auto mantissa = static_cast<double>((random() >> 11U) + 1);
    return std::ldexp(mantissa, -34 - static_cast<int>(random() % 100));
  };
  for (int trial = 0; trial < 100; ++trial) {
    Scene scene;
    scene.re = "-0." + std::to_string(random()) + std::to_string(random()) + "0";
    scene.iterations = random() % 1'000'000'000'000'000'000 + 1;
    scene.rotate = -real();
    scene.escape_radius = 2 + real();
    scene.color_density = real();
    scene.color_offset = real();
    scene.palette.resize(trial == 0 ? 4096 : random() % 20 + 1);
    for (Rgb& color : scene.palette) color.g = static_cast<std::uint8_t>(random());
    CHECK(parse(to_toml(scene)) == scene);
  }
}

TEST_CASE("a zoom keeps its digits when saved and loaded") {
  for (const std::string zoom : {"0.25", "1.23456789012E50", "1E400"}) {
    for (const std::string& text : {"zoom = \"" + zoom + '"', "zoom = " + zoom, "Zoom: " + zoom}) {
      CHECK(parse(to_toml(parse(text))).zoom == zoom);
    }
  }
}

TEST_CASE("a bare number does not pass through a double") {
  const std::string digits = "-0." + std::string(300, '7');
  CHECK(parse("re = " + digits + " # comment").re == digits);
  CHECK(parse("iterations = 1_000_000").iterations == 1'000'000);
  CHECK(parse("iterations = 9.007199254740993e15").iterations == 9'007'199'254'740'993);
}

TEST_CASE("a bare value need not be one that TOML allows") {
  CHECK(parse("re = -.5\nzoom = 5.\nsize = 0640x360\npalette = ember") ==
        parse("re = '-.5'\nzoom = '5.'\nsize = '640x360'\npalette = 'ember'"));
  const std::string beyond_64_bits = "1" + std::string(30, '0');
  CHECK(parse("zoom = " + beyond_64_bits).zoom == beyond_64_bits);
}

TEST_CASE("iterations and sizes beyond 32 bits survive") {
  CHECK(parse(to_toml(parse("Iterations: 3000000000"))).iterations == 3'000'000'000);
  CHECK(parse(to_toml(parse("iterations = 1e10"))).iterations == 10'000'000'000);
  const Scene poster = parse(to_toml(with("size", "134816x93537")));
  CHECK(poster.width == 134816);
  CHECK(poster.height == 93537);
}

TEST_CASE("marks, line ends, case and spaces change nothing") {
  const Scene plain = parse("re = '0.25'\nflip = true\nmethod = 'direct'");
  CHECK(parse("\xEF\xBB\xBF\r\n  RE\xC2\xA0=\" 0.25 \"\r\n\r\nFlip = TRUE \r\nmethod='Direct' # "
              "\xE9") == plain);
  CHECK(parse("re = '0.25'\rflip = true\rmethod = 'direct'\r") == plain);
  std::string little = "\xFF\xFE";
  std::string big = "\xFE\xFF";
  for (const char letter : to_toml(plain)) {
    little += {letter, '\0'};
    big += {'\0', letter};
  }
  CHECK(parse(little) == plain);
  CHECK(parse(big) == plain);
  CHECK(normalize_text(std::string("\xFE\xFF\x00\xE9\x20\xAC\xD8\x3D\xDE\x00", 10)) ==
        "\xC3\xA9\xE2\x82\xAC\xF0\x9F\x98\x80");
}

TEST_CASE("half a UTF-16 character in a comment changes nothing") {
  const std::string start("\xFE\xFF\0i\0m\0=\0001\0#", 12);
  for (const char* rest :
       {"\xD8\x3D", "\xDE\x01", "\xD8\x3D\xD8\x3D\xD8\x3D", "\xD8\x3D\x20\xAC", "x"}) {
    CHECK(parse(start + rest).im == "1");
  }
}

TEST_CASE("an excerpt is valid UTF-8") {
  CHECK(excerpt("caf\xC3\xA9") == "'caf\xC3\xA9'");
  CHECK(excerpt("caf\xE9 noir") == "'caf? noir'");
  CHECK(excerpt(std::string(47, 'a') + "\xC3\xA9") == "'" + std::string(47, 'a') + "?...'");
}

TEST_CASE("an error names the file, the line and the key") {
  check_refused("re = '0'\nzom = '5'", "file:2: unknown key 'zom'");
  check_refused("re = '0'\nimag = '5'", "unknown key 'imag'");
  check_refused("zoom = '5'\n[image]\nwidth = 5", "unknown key 'image.width'");
  check_refused("\n\nwidth = 0", "file:3: width");
  check_refused("re = '0'\nzoom = \"5", "file:2: 'zoom = \"5'");
  check_refused("re = '0'\nre = '1'", "file:2");
  check_refused("a = []\na.b = 1", "file:2");
  check_refused("new_key = 1\nrecipe = 2", "recipe: '2'");
  check_refused("# nothing\n", "holds no scene");
  check_refused(std::string("GIF89a\0\0", 8), "neither");
}

TEST_CASE("text that would take much time, memory or stack is refused") {
  std::string dotted;
  std::string list = "palette = [";
  for (int part = 0; part < 100'000; ++part) {
    dotted += "a.";
    list += "1,";
  }
  check_refused(dotted + "a = 1", "dots");
  check_refused(list + "]", "values");
  check_refused("[" + std::string(1000, 'a') + "]\nb = 1", "too long");
  check_refused("a = " + std::string(1000, '['), "file");
}

TEST_CASE("files are read up to 16 MiB") {
  Scratch scratch;
  std::string text = "width = 7\n#";
  text.resize(max_text_file_bytes, '.');
  CHECK(load_scene(scratch.write("full.toml", text)).scene.width == 7);
  check_refusal([&] { load_scene(scratch.write("over.toml", text + '.')); }, "16 MiB");
  check_refusal([&] { load_scene(scratch.folder() / "absent.toml"); }, "absent.toml");
  check_refusal([&] { load_scene(scratch.folder()); }, "folder");
}

TEST_CASE("built-in palettes are distinct, and the first is the default") {
  std::set<std::string> seen;
  for (const std::string& name : palette_names()) {
    CHECK(seen.insert(to_toml(with("palette", name))).second);
  }
  CHECK(load_palette(palette_names().front()) == default_palette());
  CHECK(load_palette("MONO") == load_palette("mono"));
  check_refusal([] { load_palette("no-such-palette"); }, "tide, ember");
}

TEST_CASE("a Fractint map is read, beside the scene that names it") {
  Scratch scratch;
  scratch.write("maps/f\xC3\xBCr.map",
                "\xEF\xBB\xBF  0 1  2  text 9 9\r\n\r\n255\t128\t64;x\r\n7 8 9 10\r\n\x1A");
  const auto file = scratch.write("scene.toml", "palette = 'maps/f\xC3\xBCr.map'");
  std::vector<std::filesystem::path> files_read;
  CHECK(load_scene(file, files_read).scene.palette ==
        Palette{{0, 1, 2}, {255, 128, 64}, {7, 8, 9}});
  CHECK(files_read == std::vector{file, scratch.folder() / path_from_utf8("maps/f\xC3\xBCr.map")});

  const auto check = [&](std::string_view text, std::string_view part) {
    check_refusal([&] { load_palette(path_to_utf8(scratch.write("bad.map", text))); }, part);
  };
  check("0 0 0\n0 257 0", "bad.map:2: '257'");
  check("0 0 0\n\n1 2", "bad.map:3");
  check("0 0 0.5", "whole");
  check("0 -1 0", "'-1'");
  check("\n", "from 1 to 4096");
}

TEST_CASE("a map's 256 is full brightness, and notes may follow its 256 colours") {
  CHECK(parse_fractint_map("256 0 256", "map") == Palette{{255, 0, 255}});
  std::string map;
  for (int line = 0; line < 256; ++line) map += std::to_string(line) + " 1 2\n";
  const Palette colors = parse_fractint_map(map, "map");
  REQUIRE(colors.size() == 256);
  for (const char* notes :
       {"Made by hand\n3 4 5 were tried", "\n1995 edition", "12-05-1995", "-----"}) {
    CHECK(parse_fractint_map(map + notes, "map") == colors);
  }
  CHECK(parse_fractint_map(map + map, "map").size() == 512);
  check_refusal([&] { parse_fractint_map(map + "1 2 3\n1 2\n" + map, "map"); }, "map:258");
}

}  // namespace
}  // namespace samebrot::test
