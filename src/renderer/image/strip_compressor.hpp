// Filters and deflates one strip of a PNG's rows, knowing nothing of the other strips.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "image/deflater.hpp"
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
  explicit StripCompressor(std::size_t row_bytes);

  /// `rows` begins with the row above the strip, which is all zeros at the top of the image.
  void compress(ByteSpan rows, CompressedStrip& result);

 private:
  enum class Texture : std::uint8_t { speckled, banded, sloping };

  Texture judge(ByteSpan rows);
  void filter(ByteSpan rows, bool paeth);

  std::size_t row_bytes_;
  Deflater plain_trial_, paeth_trial_;
  /// One for each texture.
  std::array<Deflater, 3> deflaters_;
  Bytes plain_sample_, paeth_sample_, filtered_, deflated_;
};

}  // namespace samebrot
