// Compares two pictures at tolerance zero, a row at a time.
#pragma once

#include <cstdint>
#include <filesystem>

#include "image/frame_reader.hpp"
#include "support/byte_sink.hpp"

namespace samebrot {

struct ImageComparison {
  /// Of the first frames; or of the first two whose sizes disagree, where the comparison stops.
  FrameSize a, b;
  /// The frame of those sizes, or of the first differing pixel, from 0.
  std::uint64_t first_frame = 0;

  /// The rest holds only if the sizes agree. Frames are compared as far as both files have them.
  std::uint64_t frames_a = 0, frames_b = 0;
  std::uint64_t pixels = 0;
  std::uint64_t differing_pixels = 0;
  /// The first differing pixel, in reading order.
  std::uint32_t first_x = 0, first_y = 0;
  /// A pixel's difference is that of its furthest channel, alpha included, in steps of 1/255. These
  /// are the largest, and the mean over the differing pixels; 16-bit files give fractions.
  double largest_difference = 0;
  double mean_difference = 0;
  /// The bytes after each file's last image.
  std::uint64_t surplus_a = 0, surplus_b = 0;

  [[nodiscard]] bool same_size() const { return a == b; }
  [[nodiscard]] bool same() const {
    return same_size() && frames_a == frames_b && differing_pixels == 0;
  }
};

/// Compares pixels, however the files store them. If the sizes agree, a `difference_png` that is
/// not empty receives a PNG of frame `first_frame`: `a` in dim grey, and differing pixels from red
/// (little) to yellow.
ImageComparison compare_images(const std::filesystem::path& a, const std::filesystem::path& b,
                               const ByteSink& difference_png = {}, const Progress& progress = {});

}  // namespace samebrot
