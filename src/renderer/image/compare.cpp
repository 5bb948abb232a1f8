// Compares two pictures at tolerance zero, a row at a time.
#include "image/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <utility>

#include "image/picture_file.hpp"
#include "image/png_writer.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

int pixel_difference(const Row& a, const Row& b, std::size_t x) {
  int furthest = 0;
  for (std::size_t channel = 0; channel <= alpha_channel; ++channel) {
    furthest = std::max(furthest, std::abs(a.sample(x, channel) - b.sample(x, channel)));
  }
  return furthest;
}

void draw_difference(const Row& a, const Row& b, Bytes& rgb) {
  for (std::size_t x = 0; x < rgb.size() / 3; ++x) {
    std::uint8_t* const pixel = &rgb[3 * x];
    if (const int difference = pixel_difference(a, b, x); difference != 0) {
      pixel[0] = 255;
      pixel[1] = static_cast<std::uint8_t>(difference / sample_step);
      pixel[2] = 0;
    } else {
      const int luma = (a.sample(x, 0) + 2 * a.sample(x, 1) + a.sample(x, 2)) / (4 * sample_step);
      std::fill_n(pixel, 3, static_cast<std::uint8_t>(luma / 3));
    }
  }
}

/// Adds one row's differences to `result`, with their sum in 16-bit steps to `total`.
void measure_row(const Row& a, const Row& b, std::uint64_t frame, std::uint32_t y,
                 ImageComparison& result, std::uint64_t& total) {
  const std::size_t width = a.width();
  result.pixels += width;
  if (a.format == b.format && std::equal(a.bytes.begin(), a.bytes.end(), b.bytes.begin())) return;
  int largest = 0;
  for (std::uint32_t x = 0; x < width; ++x) {
    const int difference = pixel_difference(a, b, x);
    if (difference == 0) continue;
    if (result.differing_pixels++ == 0) {
      result.first_frame = frame;
      result.first_x = x;
      result.first_y = y;
    }
    largest = std::max(largest, difference);
    total += static_cast<std::uint64_t>(difference);
  }
  result.largest_difference =
      std::max(result.largest_difference, static_cast<double>(largest) / sample_step);
}

void compare_frame(FrameReader& a, FrameReader& b, std::uint64_t frame, const ByteSink& drawing,
                   const Progress& progress, ImageComparison& result, std::uint64_t& total) {
  const FrameSize size = a.size();
  std::optional<PngWriter> writer;
  if (drawing) writer.emplace(drawing, PngDescription{size.width, size.height, {}});
  Bytes drawn(writer ? std::size_t{3} * size.width : 0);
  for (std::uint32_t y = 0; y < size.height; ++y) {
    const Row row_a = a.next_row();
    const Row row_b = b.next_row();
    measure_row(row_a, row_b, frame, y, result, total);
    if (writer) {
      draw_difference(row_a, row_b, drawn);
      writer->write(drawn);
    }
    if (progress) progress((y + 1.0) / size.height);
  }
  if (writer) writer->finish();
}

/// Counts the frame at which `picture` stands, too.
std::uint64_t count_remaining_frames(FrameReader& picture, const Progress& progress) {
  std::uint64_t frames = 0;
  do {
    for (std::uint32_t y = 0; y < picture.size().height; ++y) {
      picture.next_row();
      if (progress) progress(1);
    }
    ++frames;
  } while (picture.next_frame());
  return frames;
}

}  // namespace

ImageComparison compare_images(const std::filesystem::path& a, const std::filesystem::path& b,
                               const ByteSink& difference_png, const Progress& progress) {
  PictureFile file_a{InputFile(a)};
  PictureFile file_b{InputFile(b)};
  FrameReader& frames_a = file_a.frames();
  FrameReader& frames_b = file_b.frames();
  // Among several frames, the one to show is known only after it has been drawn.
  const bool holds_drawing =
      difference_png && frames_a.may_have_several_frames() && frames_b.may_have_several_frames();
  Bytes held;

  ImageComparison result{frames_a.size(), frames_b.size()};
  std::uint64_t total = 0;
  std::uint64_t frame = 0;
  bool more_a = true;
  bool more_b = true;
  for (; more_a && more_b; ++frame) {
    if (frames_a.size() != frames_b.size()) return {frames_a.size(), frames_b.size(), frame};
    Bytes drawn;
    ByteSink drawing;
    if (result.differing_pixels == 0) drawing = holds_drawing ? append_to(drawn) : difference_png;
    compare_frame(frames_a, frames_b, frame, drawing, progress, result, total);
    if (frame == result.first_frame) held = std::move(drawn);
    more_a = frames_a.next_frame();
    more_b = frames_b.next_frame();
  }
  result.frames_a = frame + (more_a ? count_remaining_frames(frames_a, progress) : 0);
  result.frames_b = frame + (more_b ? count_remaining_frames(frames_b, progress) : 0);
  const Surplus surplus_a = frames_a.surplus();
  const Surplus surplus_b = frames_b.surplus();
  result.surplus_a = surplus_a.bytes;
  result.surplus_b = surplus_b.bytes;
  // Under a wrong header, these are pixels too.
  if (result.same() && surplus_a.bytes != 0 && surplus_b.bytes != 0 &&
      surplus_a.hash != surplus_b.hash) {
    throw InputError(
        fmt::format("{} and {} differ only after the pixels that their headers give: were they "
                    "written in text mode, or with four bytes a pixel?",
                    path_to_utf8(a), path_to_utf8(b)));
  }
  if (holds_drawing) difference_png(held);
  if (result.differing_pixels != 0) {
    result.mean_difference =
        static_cast<double>(total) / sample_step / static_cast<double>(result.differing_pixels);
  }
  return result;
}

}  // namespace samebrot
