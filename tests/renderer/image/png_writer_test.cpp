// PngWriter and Digest. libpng reads back whatever is written.
#include "image/png_writer.hpp"

#include <doctest/doctest.h>
#include <png.h>

#include <algorithm>
#include <random>
#include <stdexcept>
#include <string>

#include "image/digest.hpp"
#include "samebrot/error.hpp"

namespace samebrot {
namespace {

/// Stretches of noise, of a few colours, of a slope and of one colour, which suit unlike filters.
Bytes varied_pixels(const PngDescription& image) {
  std::mt19937 random(image.width);
  Bytes rgb(std::size_t{3} * image.width * image.height);
  std::uint32_t color = 0;
  for (std::size_t i = 0; i < rgb.size(); ++i) {
    if (i % 3 == 0) color = static_cast<std::uint32_t>(random() % 16) * 0x9e3779b9U;
    const std::size_t kinds[] = {random(), color >> 8 * (i % 3), i / 7, 200};
    rgb[i] = static_cast<std::uint8_t>(kinds[i / 300'000 % 4]);
  }
  return rgb;
}

Bytes encode(const PngDescription& image, ByteSpan rgb, unsigned threads, std::size_t band_rows) {
  Bytes file;
  PngWriter writer(append_to(file), image, threads);
  Digest digest;
  digest.update(rgb);
  while (!rgb.empty()) {
    const std::size_t size = std::min(rgb.size(), band_rows * 3 * image.width);
    writer.write(rgb.first(size));
    rgb = rgb.subspan(size);
  }
  CHECK(writer.finish() == digest.hex());
  return file;
}

Bytes decode(const Bytes& file) {
  png_image image{};
  image.version = PNG_IMAGE_VERSION;
  REQUIRE(png_image_begin_read_from_memory(&image, file.data(), file.size()) != 0);
  REQUIRE(image.format == PNG_FORMAT_RGB);
  Bytes rgb(std::size_t{3} * image.width * image.height);
  REQUIRE(png_image_finish_read(&image, nullptr, rgb.data(), 0, nullptr) != 0);
  // A wrong Adler-32 is only a warning.
  CHECK(image.warning_or_error == 0);
  return rgb;
}

TEST_CASE("pixels come back, from bytes that ignore threads and bands") {
  for (const PngDescription& image :
       {PngDescription{1, 1, ""}, PngDescription{1, 200'000, ""},
        PngDescription{641, 700, "zoom = \"2\"\n"}, PngDescription{1'000'000, 2, ""}}) {
    CAPTURE(image.width);
    const Bytes rgb = varied_pixels(image);
    const Bytes file = encode(image, rgb, 1, image.height);
    CHECK((decode(file) == rgb));
    CHECK((encode(image, rgb, 2, 1) == file));
    CHECK((encode(image, rgb, 7, 53) == file));
  }
}

TEST_CASE("a failure of the sink reaches the caller, wherever it comes") {
  const PngDescription image{500, 600, "scene"};
  const Bytes rgb = varied_pixels(image);
  const std::size_t whole = encode(image, rgb, 1, image.height).size();
  for (std::size_t room : {std::size_t{0}, std::size_t{40}, whole / 2, whole - 1}) {
    const ByteSink small_disk = [&](ByteSpan bytes) {
      if (bytes.size() > room) throw MachineError("full");
      room -= bytes.size();
    };
    const auto write = [&] {
      PngWriter writer(small_disk, image, 3);
      writer.write(rgb);
      writer.finish();
    };
    CHECK_THROWS_WITH_AS(write(), "full", MachineError);
  }
}

TEST_CASE("too few or too many rows never end a file") {
  Bytes file;
  PngWriter writer(append_to(file), {2, 2, ""});
  writer.write(Bytes(6));
  CHECK_THROWS_AS(writer.finish(), std::logic_error);
  CHECK_THROWS_AS(writer.write(Bytes(12)), std::logic_error);
}

TEST_CASE("the digest is XXH3-128, high half first") {
  CHECK(Digest().hex() == "99aa06d3014798d86001c324468d497f");
}

}  // namespace
}  // namespace samebrot
