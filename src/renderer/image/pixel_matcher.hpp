// Finds where the pixels of a PNG's rows repeat earlier ones.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "image/deflate_block.hpp"

namespace samebrot {

/// The numbers are PNG's.
enum class RowFilter : std::uint8_t { none = 0, paeth = 4 };

/// Rows as a PNG deflates them: the filter's number, then three bytes a pixel.
struct FilteredRows {
  /// The matcher may read this far past the last row.
  static constexpr std::size_t padding = 24;

  RowFilter filter = RowFilter::none;
  std::size_t row_bytes = 0;
  /// With the padding, which is zeros.
  Bytes bytes;

  [[nodiscard]] std::size_t size() const { return bytes.size() - padding; }
};

/// Keeps its buffers between calls. The result depends on the rows alone.
class PixelMatcher {
 public:
  /// Valid until the next call.
  std::span<const Token> match(const FilteredRows& rows);

 private:
  std::vector<std::uint16_t> last_seen_;
  std::vector<Token> tokens_;
};

}  // namespace samebrot
