// Small PNG files, whole in memory.
#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "image/png_reader.hpp"
#include "image/png_writer.hpp"
#include "support/output_file.hpp"

namespace samebrot::test {

/// Three bytes a pixel.
struct RgbImage {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  Bytes rgb;
};

inline RgbImage read_png(InputFile file) {
  PngReader reader(std::move(file));
  RgbImage image{reader.size().width, reader.size().height, {}};
  Bytes room;
  for (std::uint32_t y = 0; y < image.height; ++y) {
    append_to(image.rgb)(reader.next_row().to_rgb8(room));
  }
  reader.next_frame();
  return image;
}

inline RgbImage read_png(const std::filesystem::path& file) { return read_png(InputFile(file)); }

inline void write_png(const std::filesystem::path& path, const PngDescription& description,
                      ByteSpan rgb) {
  OutputFile file(path);
  PngWriter png(file.sink(), description);
  png.write(rgb);
  png.finish();
  file.commit();
}

}  // namespace samebrot::test
