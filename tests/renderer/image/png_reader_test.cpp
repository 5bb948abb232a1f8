// Reading a PNG's rows and texts, from a file or from a stream.
#include "image/png_reader.hpp"

#include <memory>
#include <sstream>
#include <string>

#include "renderer/scene/support.hpp"
#include "support/png_files.hpp"

namespace samebrot::test {
namespace {

InputFile stream_of(const std::string& bytes) {
  return {std::make_unique<std::istringstream>(bytes), "stream"};
}

TEST_CASE("interlaced files of every small size give their rows in order") {
  Scratch scratch;
  PngSample png;
  png.interlaced = true;
  for (png.width = 1; png.width <= 10; ++png.width) {
    for (png.height = 1; png.height <= 10; ++png.height) {
      Bytes expected;
      for (unsigned index = 0; index < 3 * png.width * png.height; ++index) {
        expected.push_back(static_cast<std::uint8_t>(
            png.sample(index / 3 % png.width, index / 3 / png.width, index % 3)));
      }
      CHECK(read_png(scratch.write("a.png", png.encode())).rgb == expected);
      CHECK(read_png(stream_of(png.encode())).rgb == expected);
    }
  }
}

TEST_CASE("sides are read up to 1,000,000") {
  Scratch scratch;
  PngSample png;
  png.color_type = 0;
  png.height = 1;
  png.width = 1'000'000;
  CHECK(read_png(scratch.write("a.png", png.encode())).rgb.back() == png.sample(999'999, 0, 0));
  png.width += 1;
  check_refusal([&] { read_png(scratch.write("a.png", png.encode())); }, "limit");
}

TEST_CASE("16-bit samples round to the nearest of 8 bits") {
  PngSample png;
  png.color_type = 0;
  png.bit_depth = 16;
  png.width = png.height = 256;
  png.sample = [](unsigned x, unsigned y, unsigned) { return 256 * y + x; };
  Bytes expected;
  for (unsigned value = 0; value < 65536; ++value) {
    // libpng's png_set_scale_16, on which stored digests depend.
    expected.insert(expected.end(), 3, static_cast<std::uint8_t>((value * 255 + 32895) >> 16U));
  }
  CHECK(read_png(stream_of(png.encode())).rgb == expected);
}

TEST_CASE("a stream gives its size and its text, wherever and however that is stored") {
  PngSample png;
  png.keyword = "Comment";
  png.text = "a text";
  for (unsigned form = 0; form < 8; ++form) {
    CAPTURE(form);
    png.interlaced = (form & 1U) != 0;
    png.text_compressed = (form & 2U) != 0;
    png.text_after_pixels = (form & 4U) != 0;
    InputFile file = stream_of(png.encode());
    REQUIRE(is_png(file));
    const PngNotes notes = read_png_notes(std::move(file));
    CHECK(notes.size == FrameSize{5, 4});
    CHECK(notes.texts.find("COMMENT").value_or("") == png.text);
    CHECK_FALSE(notes.texts.find(scene_keyword).has_value());
  }
}

}  // namespace
}  // namespace samebrot::test
