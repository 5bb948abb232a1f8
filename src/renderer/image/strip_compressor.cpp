// StripCompressor: the choice of PNG filter.
//
// libpng picks the filter with the smallest residuals, which suits photographs. A fractal's colours
// come from a palette, so where detail is fine they recur exactly, and filtering only hides that.
// A trial on a sample of each strip tells which kind it is.
// tests/renderer/image/png_benchmark.cpp measures the result.
#include "image/strip_compressor.hpp"

#include <zlib.h>

#include <algorithm>
#include <cstring>

namespace samebrot {
namespace {

constexpr std::size_t pixel_bytes = 3;

/// The sample has the middle rows, and of each the start of every stretch.
constexpr std::size_t rows_per_sampled_row = 7;
constexpr std::size_t piece_bytes = 64 * pixel_bytes;
constexpr std::size_t stretch_bytes = 4 * piece_bytes;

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

/// `rows` begins with the row above.
void apply_filter(RowFilter filter, ByteSpan rows, std::size_t row_bytes, FilteredRows& result) {
  const std::size_t count = rows.size() / row_bytes - 1;
  result.filter = filter;
  result.row_bytes = 1 + row_bytes;
  result.bytes.resize(count * result.row_bytes + FilteredRows::padding);
  std::ranges::fill(std::span(result.bytes).last(FilteredRows::padding), std::uint8_t{0});
  for (std::size_t y = 0; y < count; ++y) {
    const ByteSpan above = rows.subspan(y * row_bytes, row_bytes);
    const ByteSpan row = rows.subspan((y + 1) * row_bytes, row_bytes);
    std::uint8_t* out = &result.bytes[y * result.row_bytes];
    *out++ = static_cast<std::uint8_t>(filter);
    if (filter == RowFilter::none) {
      std::memcpy(out, row.data(), row_bytes);
      continue;
    }
    for (std::size_t i = 0; i < pixel_bytes; ++i) {
      out[i] = static_cast<std::uint8_t>(row[i] - above[i]);
    }
    paeth_residuals(row.subspan(pixel_bytes), row_bytes, out + pixel_bytes);
  }
}

/// The first has nothing to copy from, which would weigh far more in a sample than in a strip.
std::span<const Token> past_first_row(std::span<const Token> tokens) {
  const auto second =
      std::ranges::find(tokens.begin() + 1, tokens.end(), tokens[0].fields, &Token::fields);
  return second == tokens.end() ? tokens : std::span(second, tokens.end());
}

}  // namespace

RowFilter StripCompressor::choose_filter(ByteSpan rows) {
  const std::size_t count = rows.size() / row_bytes_;
  const std::size_t sampled = 2 + (count - 2) / rows_per_sampled_row;
  sample_.clear();
  for (std::size_t y = 0; y < sampled; ++y) {
    const ByteSpan row = rows.subspan(((count - sampled) / 2 + y) * row_bytes_, row_bytes_);
    for (std::size_t at = 0; at < row_bytes_; at += stretch_bytes) {
      append_to(sample_)(row.subspan(at, std::min(piece_bytes, row_bytes_ - at)));
    }
  }
  const auto bits_with = [&](RowFilter filter) {
    apply_filter(filter, sample_, sample_.size() / sampled, filtered_);
    return deflated_bits(past_first_row(matcher_.match(filtered_)));
  };
  // A whole strip has more colours behind it to copy from than the sample has.
  constexpr std::uint64_t allowed_percent = 105;
  const std::uint64_t plain = bits_with(RowFilter::none);
  const std::uint64_t filtered = bits_with(RowFilter::paeth);
  return 100 * plain <= allowed_percent * filtered ? RowFilter::none : RowFilter::paeth;
}

CompressedStrip StripCompressor::compress(ByteSpan rows) {
  apply_filter(choose_filter(rows), rows, row_bytes_, filtered_);
  return {deflate_block(matcher_.match(filtered_)),
          static_cast<std::uint32_t>(adler32_z(1, filtered_.bytes.data(), filtered_.size())),
          filtered_.size()};
}

}  // namespace samebrot
