// What the scene tests share: scratch files, PNGs of every kind, and checks on messages.
#include "support.hpp"

#include <png.h>

#include <fstream>
#include <random>

#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot::test {
namespace {

/// One byte a sample, or two with the high byte first.
std::vector<png_byte> make_row(const PngSample& png, unsigned y, unsigned channels) {
  std::vector<png_byte> row;
  for (unsigned x = 0; x < png.width; ++x) {
    for (unsigned channel = 0; channel < channels; ++channel) {
      const unsigned value = png.sample(x, y, channel);
      if (png.bit_depth == 16) row.push_back(static_cast<png_byte>(value >> 8U));
      row.push_back(static_cast<png_byte>(value));
    }
  }
  return row;
}

}  // namespace

Scratch::Scratch()
    : folder_(std::filesystem::temp_directory_path() /
              path_from_utf8("sc\xC3\xA8ne-" + std::to_string(std::random_device()()))) {
  std::filesystem::create_directories(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::filesystem::path Scratch::write(std::string_view name, std::string_view bytes) {
  std::filesystem::path file = folder_ / path_from_utf8(name);
  std::filesystem::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

std::string PngSample::encode() const {
  std::string bytes;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  png_set_write_fn(
      png, &bytes,
      [](png_structp writer, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
      },
      [](png_structp) {});
  png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
  png_set_IHDR(png, info, width, height, bit_depth, color_type,
               interlaced ? PNG_INTERLACE_ADAM7 : PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT,
               PNG_FILTER_TYPE_DEFAULT);
  std::vector<png_color> table;
  table.reserve(colors.size());
  for (const Rgb color : colors) table.push_back({color.r, color.g, color.b});
  if (!table.empty()) png_set_PLTE(png, info, table.data(), static_cast<int>(table.size()));
  if (!alphas.empty()) {
    png_set_tRNS(png, info, alphas.data(), static_cast<int>(alphas.size()), nullptr);
  }
  const auto add_text = [&] {
    std::string key = keyword;
    std::string value = text;
    png_text chunk{};
    chunk.compression = text_compressed ? PNG_TEXT_COMPRESSION_zTXt : PNG_TEXT_COMPRESSION_NONE;
    chunk.key = key.data();
    chunk.text = value.data();
    if (!keyword.empty()) png_set_text(png, info, &chunk, 1);
  };

  if (!text_after_pixels) add_text();
  png_write_info(png, info);
  png_set_packing(png);
  for (int pass = png_set_interlace_handling(png); pass > 0; --pass) {
    for (unsigned y = 0; y < height; ++y) {
      png_write_row(png, make_row(*this, y, png_get_channels(png, info)).data());
    }
  }
  if (text_after_pixels) add_text();
  png_write_end(png, info);
  png_destroy_write_struct(&png, &info);
  return bytes;
}

void check_refusal(const std::function<void()>& action, std::string_view part) {
  const std::string wanted(part);
  CAPTURE(wanted);
  try {
    action();
    FAIL_CHECK("it was accepted");
  } catch (const InputError& error) {
    const std::string message = error.what();
    CAPTURE(message);
    CHECK(message.find(wanted) != std::string::npos);
    CHECK(message.find('\n') == std::string::npos);
    CHECK(message.size() < 500);
  }
}

void check_refused(std::string_view text, std::string_view part) {
  check_refusal([&] { parse_scene(text, "file"); }, part);
}

Scene parse(std::string_view text) {
  const LoadedScene loaded = parse_scene(text, "file");
  CHECK(loaded.warnings.empty());
  return loaded.scene;
}

}  // namespace samebrot::test
