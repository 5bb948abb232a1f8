// png_benchmark PICTURE.png...
// Writes each picture's pixels to memory with PngWriter and with libpng's defaults on one thread.
#include <fmt/format.h>
#include <png.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <exception>
#include <limits>
#include <thread>

#include "support/png_files.hpp"

namespace samebrot {
namespace {

void write_with_libpng(const test::RgbImage& image, Bytes& file) {
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp self, png_bytep data, std::size_t size) {
    Bytes& bytes = *static_cast<Bytes*>(png_get_io_ptr(self));
    bytes.insert(bytes.end(), data, data + size);
  };
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, image.width, image.height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(png, info);
  for (std::size_t y = 0; y < image.height; ++y)
    png_write_row(png, &image.rgb[y * image.width * 3]);
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
}

void write_with_samebrot(const test::RgbImage& image, Bytes& file) {
  PngWriter writer(append_to(file), {image.width, image.height, ""});
  writer.write(image.rgb);
  writer.finish();
}

struct Measure {
  double seconds = std::numeric_limits<double>::infinity();
  double megabytes = 0;
};

Measure best_of_three(void (*write)(const test::RgbImage&, Bytes&), const test::RgbImage& image) {
  Measure best;
  Bytes file;
  for (int run = 0; run < 3; ++run) {
    file.clear();
    const auto start = std::chrono::steady_clock::now();
    write(image, file);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    best = {std::min(best.seconds, taken.count()), static_cast<double>(file.size()) / 1e6};
  }
  return best;
}

}  // namespace
}  // namespace samebrot

int main(int argc, char** argv) try {
  if (argc < 2) {
    std::fputs("usage: png_benchmark PICTURE.png...\n", stderr);
    return 2;
  }
  fmt::print("{:<22}{:>20}{:>20}{:>8}{:>8}\n", "", "libpng, 1 thread",
             fmt::format("ours, {} threads", std::thread::hardware_concurrency()), "speed", "size");
  for (int i = 1; i < argc; ++i) {
    const samebrot::test::RgbImage image = samebrot::test::read_png(argv[i]);
    const auto base = samebrot::best_of_three(samebrot::write_with_libpng, image);
    const auto ours = samebrot::best_of_three(samebrot::write_with_samebrot, image);
    fmt::print("{:<22}{:8.3f} s{:7.2f} MB{:8.3f} s{:7.2f} MB{:7.1f}x{:+7.1f}%\n", argv[i],
               base.seconds, base.megabytes, ours.seconds, ours.megabytes,
               base.seconds / ours.seconds, 100 * (ours.megabytes / base.megabytes - 1));
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "png_benchmark: {}\n", error.what());
  return 2;
}
