// StripCompressor: the choice of PNG filter and zlib level.
//
// libpng picks the filter with the smallest residuals, which suits photographs. A fractal's colours
// come from a palette, so where detail is fine they recur exactly, and filtering only hides that:
// unfiltered rows deflate smaller, and several times faster. A quick trial on a sample of each
// strip tells which kind it is. tests/renderer/image/png_benchmark.cpp measures the result.
#include "image/strip_compressor.hpp"

#include <zlib.h>

#include <algorithm>

namespace samebrot {
namespace {

constexpr std::size_t pixel_bytes = 3;
constexpr std::uint8_t no_filter = 0;
constexpr std::uint8_t paeth_filter = 4;

constexpr std::size_t sample_pieces = 8;
constexpr std::size_t piece_bytes = 3000;

/// In 16 bits and without branches, so that the loop round it vectorises well.
std::int16_t paeth_prediction(std::int16_t left, std::int16_t above, std::int16_t corner) {
  const auto magnitude = [](int difference) {
    return std::max(static_cast<std::int16_t>(difference), static_cast<std::int16_t>(-difference));
  };
  const std::int16_t from_left = magnitude(above - corner);
  const std::int16_t from_above = magnitude(left - corner);
  const std::int16_t from_corner = magnitude(left + above - 2 * corner);
  const std::int16_t other = from_above <= from_corner ? above : corner;
  return from_left <= std::min(from_above, from_corner) ? left : other;
}

/// A pixel must precede `bytes`, and another the same place a row before.
void paeth_residuals(ByteSpan bytes, std::size_t row_bytes, std::uint8_t* residuals) {
  const std::uint8_t* left = bytes.data() - pixel_bytes;
  const std::uint8_t* above = bytes.data() - row_bytes;
  const std::uint8_t* corner = above - pixel_bytes;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    residuals[i] =
        static_cast<std::uint8_t>(bytes[i] - paeth_prediction(left[i], above[i], corner[i]));
  }
}

}  // namespace

StripCompressor::StripCompressor(std::size_t row_bytes)
    : row_bytes_(row_bytes),
      plain_trial_(1, Z_DEFAULT_STRATEGY),
      paeth_trial_(1, Z_RLE),
      deflaters_{Deflater(3, Z_DEFAULT_STRATEGY), Deflater(6, Z_DEFAULT_STRATEGY),
                 Deflater(6, Z_FILTERED)} {}

StripCompressor::Texture StripCompressor::judge(ByteSpan rows) {
  // The pieces lie end to end, unless they must spread out to cover one row.
  const std::size_t stride = std::max(piece_bytes, row_bytes_ / sample_pieces);
  const std::size_t start = row_bytes_ + pixel_bytes;
  const std::size_t end = std::min(rows.size(), start + sample_pieces * stride);
  plain_sample_.clear();
  for (std::size_t at = start; at < end; at += stride) {
    const ByteSpan piece = rows.subspan(at, std::min(piece_bytes, end - at));
    plain_sample_.insert(plain_sample_.end(), piece.begin(), piece.end());
    paeth_sample_.resize(plain_sample_.size());
    paeth_residuals(piece, row_bytes_, &paeth_sample_[paeth_sample_.size() - piece.size()]);
  }
  if (plain_sample_.empty()) return Texture::banded;

  plain_trial_.compress(plain_sample_, deflated_);
  const std::size_t plain = deflated_.size();
  paeth_trial_.compress(paeth_sample_, deflated_);
  const std::size_t paeth = deflated_.size();
  if (100 * plain > 125 * paeth) return Texture::sloping;
  // In noise, zlib's quick levels win: the slow ones pass over distant matches of a single pixel.
  const bool noise = 2 * plain > plain_sample_.size();
  const bool fine_detail = 4 * plain > plain_sample_.size() && 100 * plain <= 105 * paeth;
  return noise || fine_detail ? Texture::speckled : Texture::banded;
}

void StripCompressor::filter(ByteSpan rows, bool paeth) {
  const std::size_t count = rows.size() / row_bytes_ - 1;
  filtered_.resize(count * (1 + row_bytes_));
  for (std::size_t y = 0; y < count; ++y) {
    const ByteSpan above = rows.subspan(y * row_bytes_, row_bytes_);
    const ByteSpan row = rows.subspan((y + 1) * row_bytes_, row_bytes_);
    std::uint8_t* out = &filtered_[y * (1 + row_bytes_)];
    *out++ = paeth ? paeth_filter : no_filter;
    if (!paeth) {
      std::ranges::copy(row, out);
      continue;
    }
    for (std::size_t i = 0; i < pixel_bytes; ++i) {
      out[i] = static_cast<std::uint8_t>(row[i] - above[i]);
    }
    paeth_residuals(row.subspan(pixel_bytes), row_bytes_, out + pixel_bytes);
  }
}

void StripCompressor::compress(ByteSpan rows, CompressedStrip& result) {
  const Texture texture = judge(rows);
  filter(rows, texture == Texture::sloping);
  deflaters_[static_cast<std::size_t>(texture)].compress(filtered_, deflated_);
  // A copy, since the buffer has room for the worst case, and many strips wait at once.
  result.deflated = deflated_;
  result.adler = static_cast<std::uint32_t>(adler32_z(1, filtered_.data(), filtered_.size()));
  result.filtered_size = filtered_.size();
}

}  // namespace samebrot
