// Compares two PNGs, or two folders of them, at tolerance zero and a row at a time.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <vector>

#include "image/frame_reader.hpp"
#include "support/byte_sink.hpp"

namespace samebrot {

/// Told the finished fraction after each row. It may throw, to stop the comparison.
using Progress = std::function<void(double)>;

struct ImageComparison {
  FrameSize a, b;
  /// The rest is measured only if the sizes agree.
  std::uint64_t differing_pixels = 0;
  /// The first differing pixel, in reading order.
  std::uint32_t first_x = 0, first_y = 0;
  /// A pixel's difference is that of its furthest channel, alpha included, in steps of 1/255. These
  /// are the largest, and the mean over the differing pixels; 16-bit files give fractions.
  double largest_difference = 0;
  double mean_difference = 0;

  [[nodiscard]] bool same_size() const { return a.width == b.width && a.height == b.height; }
  [[nodiscard]] bool same() const { return same_size() && differing_pixels == 0; }
};

/// Compares pixels, however the files store them. If the sizes agree, a `difference_png` that is
/// not empty receives a PNG: `a` in dim grey, and differing pixels from red (little) to yellow.
ImageComparison compare_images(const std::filesystem::path& a, const std::filesystem::path& b,
                               const ByteSink& difference_png = {}, const Progress& progress = {});

struct FolderComparison {
  struct Pair {
    std::filesystem::path name;
    ImageComparison result;
  };
  /// Names are relative to the folders, and sorted.
  std::vector<Pair> pairs;
  std::vector<std::filesystem::path> only_in_a, only_in_b;

  [[nodiscard]] bool same() const;
};

/// Pairs the .png files of two folders and their subfolders by name. Throws InputError if neither
/// has any, since that would prove nothing.
FolderComparison compare_folders(const std::filesystem::path& a, const std::filesystem::path& b,
                                 const Progress& progress = {});

}  // namespace samebrot
