// A place among a PNG's chunks. libpng cannot walk them for us: it skips an animation's frames.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "image/input_file.hpp"

namespace samebrot {

inline constexpr std::string_view png_signature = "\x89PNG\r\n\x1A\n";

/// The number in the first four bytes, or in all if there are fewer.
std::uint32_t from_big_endian(std::string_view bytes);

/// Checks the CRC of every chunk that it leaves. A copy goes on from the same place.
class PngCursor {
 public:
  /// Stands at the first chunk. Throws InputError if the file is no PNG.
  explicit PngCursor(InputFile& file);

  [[nodiscard]] const std::string& type() const { return type_; }
  /// How much of the chunk's data is unread.
  [[nodiscard]] std::uint32_t left() const { return left_; }

  /// Valid until the file is read again.
  std::string_view read(std::size_t count);
  /// Skips the rest of the chunk, and checks it.
  void finish_chunk();
  void next_chunk();

  [[noreturn]] void refuse(std::string_view damage) const;

 private:
  std::string_view take(std::size_t count);
  void start_chunk();

  InputFile* file_;
  std::uint64_t offset_ = png_signature.size();
  std::string type_;
  std::uint32_t left_ = 0;
  std::uint32_t crc_ = 0;
};

}  // namespace samebrot
