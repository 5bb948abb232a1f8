// Compares two PNGs, or two folders of them, at tolerance zero and a row at a time.
#include "image/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <iterator>
#include <optional>
#include <set>

#include "image/png_reader.hpp"
#include "image/png_writer.hpp"
#include "samebrot/error.hpp"
#include "support/text.hpp"

namespace samebrot {
namespace {

namespace fs = std::filesystem;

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

std::set<fs::path> png_names(const fs::path& folder) {
  std::set<fs::path> names;
  try {
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
      if (lowercase(path_to_utf8(entry.path().extension())) == ".png" && !entry.is_directory()) {
        names.insert(entry.path().lexically_relative(folder));
      }
    }
  } catch (const fs::filesystem_error& error) {
    throw InputError(
        fmt::format("cannot read the folder {}: {}", path_to_utf8(folder), error.code().message()));
  }
  return names;
}

}  // namespace

ImageComparison compare_images(const fs::path& a, const fs::path& b, const ByteSink& difference_png,
                               const Progress& progress) {
  PngReader reader_a{InputFile(a)};
  PngReader reader_b{InputFile(b)};
  ImageComparison result{reader_a.size(), reader_b.size()};
  if (!result.same_size()) return result;

  const std::uint32_t width = result.a.width;
  std::optional<PngWriter> writer;
  if (difference_png) writer.emplace(difference_png, PngDescription{width, result.a.height, {}});
  Bytes drawn(writer ? std::size_t{3} * width : 0);

  int largest = 0;
  std::uint64_t total = 0;
  for (std::uint32_t y = 0; y < result.a.height; ++y) {
    const Row row_a = reader_a.next_row();
    const Row row_b = reader_b.next_row();
    if (writer) {
      draw_difference(row_a, row_b, drawn);
      writer->write(drawn);
    }
    if (progress) progress((y + 1.0) / result.a.height);
    if (std::equal(row_a.bytes.begin(), row_a.bytes.end(), row_b.bytes.begin(), row_b.bytes.end()))
      continue;
    for (std::uint32_t x = 0; x < width; ++x) {
      const int difference = pixel_difference(row_a, row_b, x);
      if (difference == 0) continue;
      if (result.differing_pixels++ == 0) {
        result.first_x = x;
        result.first_y = y;
      }
      largest = std::max(largest, difference);
      total += static_cast<std::uint64_t>(difference);
    }
  }
  reader_a.next_frame();
  reader_b.next_frame();
  if (writer) writer->finish();

  if (result.differing_pixels != 0) {
    result.largest_difference = static_cast<double>(largest) / sample_step;
    result.mean_difference =
        static_cast<double>(total) / sample_step / static_cast<double>(result.differing_pixels);
  }
  return result;
}

bool FolderComparison::same() const {
  return only_in_a.empty() && only_in_b.empty() &&
         std::all_of(pairs.begin(), pairs.end(),
                     [](const Pair& pair) { return pair.result.same(); });
}

FolderComparison compare_folders(const fs::path& a, const fs::path& b, const Progress& progress) {
  const std::set<fs::path> names_a = png_names(a);
  const std::set<fs::path> names_b = png_names(b);
  if (names_a.empty() && names_b.empty()) {
    throw InputError(
        fmt::format("neither {} nor {} holds a .png file", path_to_utf8(a), path_to_utf8(b)));
  }
  FolderComparison result;
  const Progress pair_progress = [&](double fraction) {
    const auto done = static_cast<double>(result.pairs.size() + result.only_in_a.size());
    if (progress) progress((done + fraction) / static_cast<double>(names_a.size()));
  };
  for (const fs::path& name : names_a) {
    if (names_b.contains(name)) {
      result.pairs.push_back({name, compare_images(a / name, b / name, {}, pair_progress)});
    } else {
      result.only_in_a.push_back(name);
    }
  }
  std::set_difference(names_b.begin(), names_b.end(), names_a.begin(), names_a.end(),
                      std::back_inserter(result.only_in_b));
  return result;
}

}  // namespace samebrot
