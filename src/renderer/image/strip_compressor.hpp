// Filters and deflates one strip of a PNG's rows, knowing nothing of the other strips.
#pragma once

#include <cstddef>
#include <cstdint>

#include "image/pixel_matcher.hpp"
#include "support/byte_sink.hpp"

namespace samebrot {

struct CompressedStrip {
  /// Deflate blocks, none of them final, that end on a byte boundary: strips can be concatenated.
  Bytes deflated;
  /// The Adler-32 and the length of what they inflate to.
  std::uint32_t adler = 0;
  std::size_t filtered_size = 0;
};

/// Keeps its buffers between strips. The result depends on the strip alone.
class StripCompressor {
 public:
  explicit StripCompressor(std::size_t row_bytes) : row_bytes_(row_bytes) {}

  /// `rows` begins with the row above the strip, which is all zeros at the top of the image.
  CompressedStrip compress(ByteSpan rows);

 private:
  RowFilter choose_filter(ByteSpan rows);

  std::size_t row_bytes_;
  Bytes sample_;
  FilteredRows filtered_;
  PixelMatcher matcher_;
};

}  // namespace samebrot
