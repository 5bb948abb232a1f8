// Reads any PNG through libpng, a row at a time. Every fault in the file is an InputError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "samebrot/error.hpp"

namespace samebrot {

/// The keyword of the text chunk that holds a picture's scene.
inline constexpr std::string_view scene_keyword = "samebrot";

/// What load_scene() throws for a sound PNG that is only a picture.
class PngWithoutScene : public InputError {
 public:
  using InputError::InputError;
};

/// Stored samples are widened or narrowed to this, with no gamma or colour profile applied.
enum class PixelFormat : std::uint8_t {
  /// Three bytes a pixel. Drops alpha, and rounds 16-bit samples.
  rgb8,
  /// Eight bytes a pixel, high byte first. Holds any PNG's pixels without loss.
  rgba16,
};

struct PngHeader {
  std::uint32_t width = 0;
  std::uint32_t height = 0;
  bool interlaced = false;
  /// Whether PixelFormat::rgb8 loses nothing.
  bool fits_rgb8 = true;
};

/// Whether this is a regular file that starts as a PNG does.
bool is_png(const std::filesystem::path& file);

PngHeader read_png_header(const std::filesystem::path& file);

/// The text stored under `keyword`, before or after the pixels. Checks the whole file, unless it
/// has over 2^28 pixels and the text comes before them.
std::optional<std::string> read_png_text(const std::filesystem::path& file,
                                         std::string_view keyword);

class PngDecoder;

/// Memory does not grow with the height, even for an interlaced file.
class PngReader {
 public:
  explicit PngReader(const std::filesystem::path& file, PixelFormat format = PixelFormat::rgb8);
  PngReader(PngReader&&) noexcept;
  PngReader& operator=(PngReader&&) noexcept;
  ~PngReader();

  [[nodiscard]] const PngHeader& header() const { return header_; }

  /// The next row from the top, valid until the next call. The last row's call also checks the
  /// rest of the file.
  std::span<const std::uint8_t> next_row();

 private:
  void gather_interlaced_row();

  PngHeader header_;
  /// One decoder; or, for an interlaced file, one that stands at each pass that has pixels.
  std::vector<std::unique_ptr<PngDecoder>> decoders_;
  std::vector<int> passes_;
  std::vector<std::uint8_t> row_, pass_row_;
  std::uint32_t rows_read_ = 0;
};

}  // namespace samebrot
